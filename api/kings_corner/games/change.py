"""A change to a game, worked out in full before anything is written."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kings_corner.games.clocks.turns import deadline_after, with_banks
from kings_corner.games.identity import Caller
from kings_corner.games.store.game_store import ExtraWrite
from kings_corner.games.store.table import Logged, Table
from kings_corner.rules.step import Step


class Change(NamedTuple):
    caller: Caller
    before: Table | None  # as it was loaded; None if the change creates the game
    after: Table | None  # None if the change deletes the game
    events: Sequence[Logged]
    outbox_messages: dict[
        str, list[bytes]
    ]  # by outbox: the messages that follow-ups add to the commit
    kept: dict[str, ExtraWrite]  # by key: what else effects add to it
    channels: list[str]  # on which effects have the commit publish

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
