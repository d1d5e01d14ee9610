"""Rewriting a player's name in a game's log."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import msgspec

from kings_corner.games.store.game_store import log_key
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.scripts import Script

# ARGV holds pairs of an old entry and a new one. Entries are found by value rather than by index,
# because an outbox's first entries may have been removed since the list was read.
_REPLACE = Script("""
local list, missing = KEYS[1], 0
for i = 1, #ARGV, 2 do
  local old, new = ARGV[i], ARGV[i + 1]
  local place = redis.call('LPOS', list, old)
  if place then redis.call('LSET', list, place, new) else missing = 1 end
end
return missing
""")


def rename_in_log(database: Database, game_id: str, player_id: str, name: str) -> bool:
    """Put `name` in each event that names the player. False if the log has no such player."""
    log, rename = log_key(game_id), partial(with_name, player_id=player_id, named={"name": name})
    events = _events_of(database, game_id, player_id)
    replace_entries(database, log, ((event, edited(event, rename)) for event in events))
    return bool(events)


def names_in_log(database: Database, game_id: str, player_id: str) -> list[str]:
    """Each name that the log gives the player, oldest first."""
    events = (msgspec.json.decode(event)[1] for event in _events_of(database, game_id, player_id))
    return list(dict.fromkeys(event["name"] for event in events if "name" in event))


def _events_of(database: Database, game_id: str, player_id: str) -> list[bytes]:
    return [
        event
        for event in database.call("LRANGE", log_key(game_id), 0, -1)
        if player_id.encode() in event
        and msgspec.json.decode(event)[1].get("player_id") == player_id
    ]


def replace_entries(database: Database, key: str, pairs: Iterable[tuple[bytes, bytes]]) -> bool:
    """Replace each old entry of a list with its new one. False if any old entry was missing."""
    arguments = [entry for old, new in pairs if old != new for entry in (old, new)]
    return not (arguments and database.run(_REPLACE, [key], *arguments, durable=True))


def edited(data: bytes, edit: Callable[[Any], Any]) -> bytes:
    return msgspec.json.encode(edit(msgspec.json.decode(data)))


def with_name(value: Any, player_id: str, named: dict[str, Any]) -> Any:
    """Any JSON value, with the fields of `named` in each object that names the player."""
    if isinstance(value, list):
        return [with_name(item, player_id, named) for item in value]
    if not isinstance(value, dict):
        return value
    if "name" in value and player_id in (value.get("player_id"), value.get("id")):
        return {field: item for field, item in value.items() if field != "default_name"} | named
    return {field: with_name(item, player_id, named) for field, item in value.items()}
