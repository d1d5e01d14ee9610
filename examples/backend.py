"""An app's back end: it signs its users in, says whom to notify, and counts their wins.

docs/apps.md says how to run this.
"""

import os
import time
from collections import Counter

import jwt
from flask import Flask, request
from standardwebhooks import Webhook, WebhookVerificationError

app = Flask(__name__)
webhook = Webhook(os.environ["KINGS_WEBHOOK_SECRET"])
# A real back end keeps these two in its database, and changes them in one transaction.
handled: set[str] = set()
wins: Counter[str] = Counter()


@app.post("/sign-in/<user_id>")
def sign_in(user_id: str) -> dict[str, str]:
    """A real back end checks a password or a session first."""
    claims = {"sub": user_id, "exp": int(time.time()) + 3600}
    return {"token": jwt.encode(claims, os.environ["KINGS_JWT_SECRET"], "HS256")}


@app.post("/webhooks")
def receive() -> tuple[str, int]:
    try:
        message = webhook.verify(request.get_data(), dict(request.headers))
    except WebhookVerificationError:
        return "", 401
    if (message_id := request.headers["webhook-id"]) in handled:  # a message can come twice
        return "", 204

    event, game = message["data"]["event"], message["data"]["game"]
    users = [player.get("user_id") for player in game["players"]]
    if message["type"] == "turn_started":
        notify(users[event["seat"]], f"Your turn in game {game['id']}")
    elif message["type"] == "player_joined" and not event.get("ready", True):
        notify(users[event["seat"]], f"You are invited to game {game['id']}")
    elif message["type"] == "game_ended":
        wins.update(filter(None, (users[seat] for seat in event["winners"])))
    handled.add(message_id)
    return "", 204


@app.get("/wins")
def get_wins() -> dict[str, int]:
    return wins


def notify(user_id: str | None, text: str) -> None:
    """This is where a push notification would be sent."""
    if user_id:
        print(f"Notify {user_id!r}: {text}", flush=True)
