"""The values that describe a change to a game, which is worked out before its table is written.

A use case makes a `Decision`. The service turns it into a `Change`, shows that to each
`CommitHook`, commits it, and returns an `Outcome`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kings_corner.frozen import replace
from kings_corner.games.called_off import Cause
from kings_corner.games.clocks.turns import deadline_after, with_banks
from kings_corner.games.store.game_store import Extras
from kings_corner.games.store.table import Logged, Table
from kings_corner.http.caller import Caller
from kings_corner.rules.cards import Card
from kings_corner.rules.step import EventType, Step


class Newcomer(NamedTuple):
    """A human whom a change seats or invites, or a user who accepts an invitation."""

    player_id: str
    user: str | None  # None for a player who has a seat token
    is_invited: bool


class Change(NamedTuple):
    """A game before and after one commit, as the hooks see it."""

    caller: Caller
    before: Table | None  # as it was loaded; None if the change creates the game
    after: Table | None  # None if the change deletes the game
    events: Sequence[Logged]
    extras: Extras  # hooks add to this whatever must be written together with the game

    @property
    def game_id(self) -> str:
        return next(table.id for table in (self.before, self.after) if table)

    @property
    def ends_game(self) -> bool:
        return bool(self.after and self.after.ended_at) and not (
            self.before and self.before.ended_at
        )

    @property
    def seats_a_user(self) -> bool:
        known = self.before.users if self.before else {}
        return self.after is not None and not self.after.users.items() <= known.items()

    @property
    def newcomers(self) -> list[Newcomer]:
        before, after = self.before, self.after
        if after is None or (before and before.game.status != "waiting"):
            return []
        was_ready = {player.id: player.ready for player in (before.game.players if before else ())}
        return [
            Newcomer(player.id, after.users.get(player.id), not player.ready)
            for player in after.game.players
            if not player.bot and was_ready.get(player.id) != player.ready
            if player.id not in was_ready or player.id in after.users
        ]


class CommitHook:
    """Work that goes with a change but lies outside its game, such as updating an index."""

    def prepare(self, change: Change) -> None:
        """Called before the commit, which may still lose a race. An exception stops the change."""

    def finish(self, change: Change) -> None:
        """Called after the commit, unless the worker dies first. An exception stops nothing."""

    def cancel(self, change: Change) -> None:
        """Called instead of `finish` when the change is known not to have been written."""


def table_after(table: Table, step: Step, now: int, game_ttl: int) -> Table:
    """The table after `step`. Only a step with events counts as activity and delays the expiry."""
    if table.bank_seconds:
        table, step = with_banks(table, step, now)
    deadline = deadline_after(table, step, now)
    expires_at = now + game_ttl * 1000 if step.events else table.expires_at
    # A time bank can be longer than a game's lifetime, and the game must not expire during a turn.
    if table.bank_seconds and deadline and step.game.round:
        expires_at = max(expires_at, deadline + 1000 * (game_ttl - (table.turn_seconds or 0)))
    return replace(
        table,
        game=step.game,
        version=table.version + len(step.events),
        expires_at=expires_at,
        deadline=deadline,
        ended_at=table.ended_at or (now if step.game.status == "finished" else None),
        state_hash="",
    )


class Outcome(NamedTuple):
    """A game as it stands after a request, the caller's seat, and what the request caused."""

    table: Table
    seat: int | None = None
    events: Sequence[Logged] = ()
    drawn: Card | None = None
    replayed: bool = False  # the request was a repeat, and these are its first attempt's events


@dataclass(frozen=True)
class Deletion:
    """The decision to delete a game."""

    cause: Cause = "deleted"


# What a use case decides. Usually it is a table and a step: the step holds the new game and its
# events, and the table holds any other change, such as a new token.
Decision = tuple[Table, Step] | Deletion

MOVE_EVENTS: set[EventType] = {
    "card_drawn",
    "card_played",
    "card_tucked",
    "pile_shifted",
    "turn_ended",
}
