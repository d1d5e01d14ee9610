"""An app's back end, which verifies webhooks with the reference library."""

import select
import socket
import time
from base64 import b64encode
from collections import defaultdict

from standardwebhooks import Webhook

from tests.helpers import contract
from tests.helpers.users import LocalServer

SECRETS = [f"whsec_{b64encode(word * 8).decode()}" for word in (b"old!", b"new!")]
ALWAYS_SENT = {"player_joined", "player_ready", "player_left", "player_resigned"}
ALWAYS_SENT |= {"round_ended", "game_ended", "rematch_created"}


class Proxy(LocalServer):
    """Tunnels to one receiver, whatever it is asked for."""

    def __init__(self, receiver, secure=None):
        super().__init__(secure)
        self._address, self.asked = receiver.server_address, []

    def answer(self, request):
        self.asked.append((request.path, request.headers["Proxy-Authorization"]))
        request.reply(200)
        with socket.create_connection(self._address) as far:
            other = {far: request.connection, request.connection: far}
            while data := (end := select.select(list(other), [], [])[0][0]).recv(65536):
                other[end].sendall(data)


class Receiver(LocalServer):
    """`behave` is given each message, and returns the status to answer with."""

    def __init__(self, secure=None):
        super().__init__(secure)
        self.behave, self.headers = lambda message: 204, {"Location": "/elsewhere"}
        self.tries, self.taken = [], defaultdict(list)  # all, and by game
        self.settings = {
            "webhook_url": f"{self.url}hook?key=url-secret",
            "webhook_secret": ",".join(SECRETS),
        }

    def answer(self, request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        for secret in SECRETS:
            message = Webhook(secret).verify(body, dict(request.headers))
        contract.validator("#/components/schemas/WebhookMessage").validate(message)
        message |= {"id": request.headers["webhook-id"], "path": request.path, "at": time.time()}
        self.tries.append(message)
        status = self.behave(message)
        if status < 300:
            self.taken[message["data"]["game"]["id"]].append(message)
        request.reply(status, **self.headers)

    def events(self, game_id):
        """The logged events taken, in order. A message may be repeated at once, but never later."""
        messages = list(self.taken[game_id])
        earlier = [{"id": None}, *messages]
        return [
            m["data"]["event"]
            for m, last in zip(messages, earlier, strict=False)
            if m["id"] != last["id"] and m["type"] != "game_deleted"
        ]


def expected_webhooks(log, humans):
    """The events that should be sent, in a game that went on after no resignation."""
    return [
        event
        for event in log
        if event["type"] in ALWAYS_SENT
        or (event["type"] == "turn_started" and event["seat"] in humans)
    ]
