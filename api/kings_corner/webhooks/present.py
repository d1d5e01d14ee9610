"""Turning an event and its game into the body of a webhook."""

from kings_corner.games.present import event, game, timestamp
from kings_corner.games.store.table import Logged, Table
from kings_corner.http.replies import Json


def webhook_message(table: Table, logged: Logged) -> Json:
    data = {"event": event(logged), "game": game(table, None, trusted=True)}
    return {"type": logged.event["type"], "timestamp": timestamp(logged.at), "data": data}
