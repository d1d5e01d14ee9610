"""Tells the players of a game that was deleted before its end why it is gone.

The deletion leaves a small notice in Redis. A player who then asks for the game gets a 404 that
gives the cause, and anyone else gets a plain 404.
"""

from typing import Literal

import msgspec

from kings_corner.games.store.game_store import ExtraWrite, key_beside_game
from kings_corner.games.store.table import Table, encode
from kings_corner.http.caller import Caller
from kings_corner.infra.ids import digest
from kings_corner.infra.redis.database import Database
from kings_corner.refusal import Refusal
from kings_corner.rules.terms import LeaveReason

Cause = LeaveReason | Literal["no_opponent", "deleted"]

SENTENCES: dict[Cause, str] = {
    "declined": "an invited player declined",
    "left": "a player left",
    "removed": "a player was removed",
    "no_answer": "the offer was not answered in time",
    "no_opponent": "no opponent came",
    "deleted": "it was deleted",
}


class _Notice(msgspec.Struct):
    cause: Cause
    players: list[str]  # a hash of each player's token or user ID, so that it names nobody


def notice(table: Table, caller: Caller, cause: Cause) -> dict[str, ExtraWrite]:
    """The notice for a deletion to write. It expires when the game would have.

    None is needed if the game had finished, or if the caller was its only human.
    """
    users = (table.users[p.id] for p in table.game.players if p.id in table.users)
    players = [*table.tokens, *(_user_hash(table.id, user) for user in users)]
    if table.ended_at or set(players) <= {_hash_of(caller, table.id)}:
        return {}
    return {_key(table.id): ExtraWrite(encode(_Notice(cause, players)).decode(), table.expires_at)}


def called_off(database: Database, caller: Caller) -> Refusal | None:
    """The refusal that gives the cause, if the caller sat in a game that was called off."""
    if caller.is_id_chosen_by_service or not (own := _hash_of(caller, caller.game_id)):
        return None
    stored = database.call("GET", _key(caller.game_id))
    if not stored or own not in (found := msgspec.json.decode(stored, type=_Notice)).players:
        return None
    detail = f"This game was called off: {SENTENCES[found.cause]}."
    return Refusal("game_not_found", detail, reason="called_off", cause=found.cause)


def _hash_of(caller: Caller, game_id: str) -> str | None:
    if caller.user:
        return _user_hash(game_id, caller.user)
    return caller.token and digest(caller.token)


def _user_hash(game_id: str, user: str) -> str:
    return digest(f"{game_id}\n{user}")


def _key(game_id: str) -> str:
    return key_beside_game(game_id, "called-off")
