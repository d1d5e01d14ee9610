"""Taking a player's names out of a game's past: its log, and the webhooks that it owes."""

from collections.abc import Iterable
from typing import Any

import msgspec

from kings_corner.store.database import Database, Script
from kings_corner.store.games import log_key, outbox_key
from kings_corner.store.outbox import parse_message

# By value and not by place, because the outbox may have moved up meanwhile.
_REPLACE = Script("""
for i = 1, #ARGV, 2 do
  local place = redis.call('LPOS', KEYS[1], ARGV[i])
  if place then redis.call('LSET', KEYS[1], place, ARGV[i + 1]) end
end
""")


def rewrite_names(database: Database, game_id: str, player_id: str, name: str) -> bool:
    """Give the player `name` wherever they had one. False if the log has never heard of them."""

    def mentions(key: str) -> list[bytes]:
        return [
            entry for entry in database.call("LRANGE", key, 0, -1) if player_id.encode() in entry
        ]

    def renamed(data: bytes) -> bytes:
        return msgspec.json.encode(_renamed(msgspec.json.decode(data), player_id, name))

    def replace(key: str, pairs: Iterable[tuple[bytes, bytes]]) -> None:
        if arguments := [entry for pair in pairs for entry in pair]:
            database.run(_REPLACE, [key], *arguments)

    log, outbox = log_key(game_id), outbox_key(game_id)
    events = [e for e in mentions(log) if msgspec.json.decode(e)[1].get("player_id") == player_id]
    replace(log, ((event, renamed(event)) for event in events))
    messages = map(parse_message, mentions(outbox))
    replace(outbox, ((bytes(m), m.label + renamed(m.body)) for m in messages))
    return bool(events)


def _renamed(value: Any, player_id: str, name: str) -> Any:
    if isinstance(value, list):
        return [_renamed(item, player_id, name) for item in value]
    if not isinstance(value, dict):
        return value
    if "name" in value and player_id in (value.get("player_id"), value.get("id")):
        return value | {"name": name}
    return {field: _renamed(item, player_id, name) for field, item in value.items()}
