"""How other subjects take part when a user is shown, exported, banned, erased or merged."""

from collections.abc import Sequence

from kings_corner.games.store.table import Table
from kings_corner.http.replies import Json
from kings_corner.users.store.keys import UserHash
from kings_corner.users.store.records import Record


class UserData:
    """What one subject stores about users.

    The subject overrides the methods that apply to it, and appends an instance to `Users.data`.

    An erasure or a merge that fails is repeated from the start, so each method must be safe to call
    twice. A user may be given as their ID or as its `user_hash`, so keep data under that hash.
    A key that is listed in `Records.other_parts` expires and is erased with the record.
    """

    def shown_to_user(self, user: str) -> Json:
        """The fields that this subject adds to the user's own record, as in `getMe`."""
        return {}

    def shown_to_anyone(self, user: str) -> Json:
        """The fields that it adds both there and in `getUser`."""
        return {}

    def shown_in_results(self, user: str, endings: Sequence[Table]) -> dict[str, Json]:
        """The fields that it adds to the user's results, by the game's ID."""
        return {}

    def export(self, user: str) -> Json:
        """The fields that it adds to an export: all that an erasure would remove of its data.

        Leave out only what the user may not see. Raise if any of it cannot be read.
        """
        return {}

    def ban_changed(self, user: UserHash) -> None:
        """Called when the user has been banned or unbanned, but not when a ban runs out."""

    def erase(self, user: UserHash) -> None:
        """Delete what is kept under the user. It is also called for each guest they have merged.

        The user's record has been erased by now. A request that races with the erasure finds that
        out if it calls `Users.require_active` after its write, and must then undo the write.
        """

    def erase_from_game(self, user: str, game_id: str) -> None:
        """Take the user out of what is kept beside one of their games, which may have gone."""

    def begin_merge(self, guest: str, account: str, seen: Record) -> None:
        """Give the account what is kept under the guest. `seen` is the account's record."""

    def merge_in_game(self, guest: str, account: str, game_id: str) -> None:
        """Put the account in the guest's place in what is kept beside one of their games."""

    def end_merge(self, account: str) -> None:
        """Called once the account has all the guest's seats."""
