"""The places where other subjects plug into games, so that this folder need not import them.

A subject fills the slots that it needs in its `install`. Games work without any other subject.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

from kings_corner.games.change import Change, CommitHook, Decision
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.rules.step import Step
from kings_corner.rules.terms import LeaveReason


class TableKind(ABC):
    """A kind of table that waits for its players until a deadline, such as a rematch."""

    @abstractmethod
    def includes(self, table: Table) -> bool: ...

    @abstractmethod
    def wait_began(self, table: Table) -> int:
        """The time at which the table began to wait for its current deadline."""

    @abstractmethod
    def stop_waiting(self, table: Table) -> Decision:
        """Decide what happens when the deadline comes before the first deal."""

    @abstractmethod
    def after_leaving(self, table: Table, seat: int, step: Step, reason: LeaveReason) -> Decision:
        """Decide what happens when `step` takes the player at `seat` out of the waiting game."""

    @abstractmethod
    def is_no_show(self, table: Table, seat: int) -> bool:
        """Whether a player whose clock has run out never came to the game at all."""


class UserDirectory:
    """Looks up what is known about a user. This default knows nothing, and `users/` replaces it."""

    def name_of(self, user: str) -> str:
        """The name that the user has chosen for all their seats, or an empty string."""
        return ""

    def current_id(self, user: str) -> str:
        """The user's current ID. For a guest who has since signed in, it is their account's."""
        return user

    def recent_guests(self, account: str) -> list[str]:
        """The IDs of the guests whom the account has merged in the last day."""
        return []


@dataclass
class Slots:
    """Each list is worked through in the order in which the subjects were installed."""

    # Each is called with a change that has `newcomers`, before the commit hooks, and may refuse it.
    seat_checks: list[Callable[[Change], None]] = field(default_factory=list)
    # Each may add to the table that is about to be committed with a step, whoever caused it. It is
    # called again if the commit loses a race.
    table_edits: list[Callable[[Caller, Table, Step], Table]] = field(default_factory=list)
    commit_hooks: list[CommitHook] = field(default_factory=list)
    table_kinds: list[TableKind] = field(default_factory=list)
    users: UserDirectory = field(default_factory=UserDirectory)
    # Each says whether a name is forbidden.
    name_filters: list[Callable[[str], bool]] = field(default_factory=list)
    # Each takes a game's ID, a player's ID and a new name, and rewrites its copies of the old name.
    rename_hooks: list[Callable[[str, str, str], None]] = field(default_factory=list)

    def kind_of(self, table: Table) -> TableKind | None:
        """None for an ordinary table, which waits for as long as its host likes."""
        return next((kind for kind in self.table_kinds if kind.includes(table)), None)

    def forbids_name(self, name: str) -> bool:
        return any(is_forbidden(name) for is_forbidden in self.name_filters)
