"""The slots through which other subjects take part in a game, which so need not know them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

from kings_corner.games.change import Change, CommitHook, Decision
from kings_corner.games.store.table import Table
from kings_corner.rules.step import Step
from kings_corner.rules.terms import LeaveReason


class TableKind(ABC):
    """A kind of table that waits for its players until a deadline, such as a rematch."""

    @abstractmethod
    def includes(self, table: Table) -> bool: ...

    @abstractmethod
    def wait_began(self, table: Table) -> int:
        """When the wait for the table's present deadline began."""

    @abstractmethod
    def stop_waiting(self, table: Table) -> Decision:
        """What happens when the deadline comes before the deal."""

    @abstractmethod
    def after_leaving(self, table: Table, seat: int, step: Step, reason: LeaveReason) -> Decision:
        """What happens when `step` takes the player at `seat` from the waiting table."""

    @abstractmethod
    def is_no_show(self, table: Table, seat: int) -> bool:
        """Whether a player whose clock has run out never came to the game at all."""


class UserDirectory:
    """What is known of a user besides their ID. Until a subject replaces it, nothing is."""

    def name_of(self, user: str) -> str:
        """The name that the user has chosen for all their seats, or an empty string."""
        return ""

    def current_id(self, user: str) -> str:
        """The ID that the user has now, if they once had this one."""
        return user


@dataclass
class Slots:
    """Each list is worked through in the order in which the subjects were installed."""

    # Each is given a change that has `newcomers`, before any commit hook is, and may refuse it.
    seat_checks: list[Callable[[Change], None]] = field(default_factory=list)
    commit_hooks: list[CommitHook] = field(default_factory=list)
    table_kinds: list[TableKind] = field(default_factory=list)
    users: UserDirectory = field(default_factory=UserDirectory)
    # Each says whether a name is forbidden.
    name_filters: list[Callable[[str], bool]] = field(default_factory=list)
    # Each is given a game's ID, a player's ID and a new name, and rewrites its copies of the old.
    rename_hooks: list[Callable[[str, str, str], None]] = field(default_factory=list)

    def kind_of(self, table: Table) -> TableKind | None:
        """None for an ordinary table, which waits for as long as its host likes."""
        return next((kind for kind in self.table_kinds if kind.includes(table)), None)

    def forbids_name(self, name: str) -> bool:
        return any(is_forbidden(name) for is_forbidden in self.name_filters)
