"""A change to a game, worked out in full before anything is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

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
    user: str | None  # None for a seat token's holder
    is_invited: bool


class Change(NamedTuple):
    caller: Caller
    before: Table | None  # as it was loaded; None if the change creates the game
    after: Table | None  # None if the change deletes the game
    events: Sequence[Logged]
    extras: Extras  # to which hooks add what must be written together with the game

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
    """Something that a change brings about beyond its own game."""

    def prepare(self, change: Change) -> None:
        """Before a commit that may yet lose its race. An exception stops the change."""

    def finish(self, change: Change) -> None:
        """After the commit. It may never run, and an exception stops nothing."""

    def cancel(self, change: Change) -> None:
        """Like `finish`, for a change that is known not to have been written."""


def advanced(table: Table, step: Step, now: int, game_ttl: int) -> Table:
    """The table after `step`. Only a step with events counts as activity and renews the game."""
    if table.bank_seconds:
        table, step = with_banks(table, step, now)
    deadline = deadline_after(table, step, now)
    expires_at = now + game_ttl * 1000 if step.events else table.expires_at
    if table.bank_seconds and deadline and step.game.round:  # a bank can outlast the lifetime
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
    """A game as it now stands, the seat of whoever asked, and what their request caused."""

    table: Table
    seat: int | None = None
    events: Sequence[Logged] = ()
    drawn: Card | None = None
    replayed: bool = False


@dataclass(frozen=True)
class Deletion:
    cause: Cause = "deleted"


# Usually the table, altered in anything but its game, and the step that the game takes.
Decision = tuple[Table, Step] | Deletion

MOVE_EVENTS: set[EventType] = {
    "card_drawn",
    "card_played",
    "card_tucked",
    "pile_shifted",
    "turn_ended",
}
