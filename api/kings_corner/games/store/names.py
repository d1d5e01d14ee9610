"""Taking names and users' IDs out of a game's past: its log, and the webhooks that it owes."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import msgspec

from kings_corner.games.store.game_store import log_key, outbox_key
from kings_corner.games.store.outbox import parse_message
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script
from kings_corner.users.store.seat_index import user_hash

# By value and not by place, because the outbox may have moved up meanwhile.
_REPLACE = Script("""
local missing = 0
for i = 1, #ARGV, 2 do
  local place = redis.call('LPOS', KEYS[1], ARGV[i])
  if place then redis.call('LSET', KEYS[1], place, ARGV[i + 1]) else missing = 1 end
end
return missing
""")


def rewrite_names(database: Database, game_id: str, player_id: str, name: str) -> bool:
    """Give the player `name` wherever they had one. False if the log has never heard of them."""
    log, rename = log_key(game_id), partial(_renamed, player_id=player_id, name=name)
    events = [
        event
        for event in database.call("LRANGE", log, 0, -1)
        if player_id.encode() in event
        and msgspec.json.decode(event)[1].get("player_id") == player_id
    ]
    _replace(database, log, ((event, _edited(event, rename)) for event in events))
    _rewrite_webhooks(database, game_id, rename)
    return bool(events)


def rewrite_user(database: Database, game_id: str, user: str, heir: str | None) -> None:
    """In the webhooks that a game owes, put `heir` in the user's place, or else nobody."""

    def is_theirs(holder: dict[str, Any]) -> bool:
        return user_hash(holder.get("user_id", "")) == user_hash(user)

    def edit(message: Any) -> Any:
        data = message["data"]
        if not heir:
            data["notify"] = [entry for entry in data.get("notify", ()) if not is_theirs(entry)]
        for holder in filter(is_theirs, (data, *data["game"]["players"], *data.get("notify", ()))):
            del holder["user_id"]
            holder.update({"user_id": heir} if heir else {})
            # No commit writes this message, so it can come just after the names were rewritten.
            if message["type"] == "player_reported" and "name" in holder and not heir:
                holder["name"] = "Player"
        return message

    _rewrite_webhooks(database, game_id, edit)


def _rewrite_webhooks(database: Database, game_id: str, edit: Callable[[Any], Any]) -> None:
    """Again, if another rewriting got to a message first."""
    key = outbox_key(game_id)
    while not _replace(
        database,
        key,
        (
            (bytes(message), message.label + _edited(message.body, edit))
            for message in map(parse_message, database.call("LRANGE", key, 0, -1))
        ),
    ):
        pass


def _replace(database: Database, key: str, pairs: Iterable[tuple[bytes, bytes]]) -> bool:
    """Whether every entry was still there."""
    arguments = [entry for old, new in pairs if old != new for entry in (old, new)]
    return not (arguments and database.run(_REPLACE, [key], *arguments, durable=True))


def _edited(data: bytes, edit: Callable[[Any], Any]) -> bytes:
    return msgspec.json.encode(edit(msgspec.json.decode(data)))


def _renamed(value: Any, player_id: str, name: str) -> Any:
    if isinstance(value, list):
        return [_renamed(item, player_id, name) for item in value]
    if not isinstance(value, dict):
        return value
    if "name" in value and player_id in (value.get("player_id"), value.get("id")):
        return value | {"name": name}
    return {field: _renamed(item, player_id, name) for field, item in value.items()}
