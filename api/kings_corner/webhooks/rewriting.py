"""Changing the webhooks that wait in an outbox, when a player is renamed, erased or merged."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from kings_corner.games.present import named
from kings_corner.games.store.game_store import key_beside_game
from kings_corner.games.store.names import edited, replace_entries, with_name
from kings_corner.games.store.outbox import parse_message
from kings_corner.infra.redis.database import Database
from kings_corner.users.store.keys import user_hash
from kings_corner.users.user_data import UserData
from kings_corner.webhooks.delivery import MESSAGES


@dataclass
class Rewriting(UserData):
    database: Database

    def rename(self, game_id: str, player_id: str, name: str) -> None:
        self._rewrite(game_id, partial(with_name, player_id=player_id, named=named(name)))

    def erase_from_game(self, user: str, game_id: str) -> None:
        self._rewrite(game_id, partial(_with_user_replaced, user, None))

    def merge_in_game(self, guest: str, account: str, game_id: str) -> None:
        self._rewrite(game_id, partial(_with_user_replaced, guest, account))

    def _rewrite(self, game_id: str, edit: Callable[[Any], Any]) -> None:
        """Edit each waiting message, starting again if another edit or a delivery came first."""
        key, is_done = key_beside_game(game_id, MESSAGES), False
        while not is_done:
            messages = map(parse_message, self.database.call("LRANGE", key, 0, -1))
            pairs = ((bytes(each), each.label + edited(each.body, edit)) for each in messages)
            is_done = replace_entries(self.database, key, pairs)


def _with_user_replaced(user: str, account: str | None, message: Any) -> Any:
    """The message with the account's ID in place of the user's, or with no ID if there is none."""

    def is_theirs(holder: dict[str, Any]) -> bool:
        return user_hash(holder.get("user_id", "")) == user_hash(user)

    data = message["data"]
    if not account:
        data["notify"] = [entry for entry in data.get("notify", ()) if not is_theirs(entry)]
    for holder in filter(is_theirs, (data, *data["game"]["players"], *data.get("notify", ()))):
        del holder["user_id"]
        if account:
            holder["user_id"] = account
            continue
        holder.pop("avatar", None)
        # An erasure rewrites names first and IDs afterwards. A report's message belongs to no
        # commit, so it can be queued between the two, and would still have the name.
        if message["type"] == "player_reported" and "name" in holder:
            holder |= named("Player")
    return message
