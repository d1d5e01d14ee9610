"""Paging through an index in which some entries may be out of date and have to be skipped."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeVar

BATCHES = 3  # the most reads of the index for one page, however many entries are out of date


class Entry(Protocol):
    @property
    def cursor(self) -> str: ...


E = TypeVar("E", bound=Entry)
T = TypeVar("T")


def cursor_of(milliseconds: int, id_: str) -> str:
    """Cursors sort as text in the order of their times."""
    return f"{milliseconds:013}-{id_}"


def page(
    read: Callable[[str | None, int], Sequence[E]],
    resolve: Callable[[Sequence[E]], Mapping[E, T]],
    cursor: str | None,
    limit: int,
) -> tuple[list[T], str | None]:
    """Up to `limit` items, newest first, and the next page's cursor if there may be one.

    `read(cursor, count)` returns up to `count` entries that are older than the cursor. `resolve`
    maps entries to their items, and leaves out those that are out of date. Entries that share a
    cursor count as one item.
    """
    found: dict[str, T] = {}
    for _ in range(BATCHES):
        entries = read(cursor, limit + 1)
        items = resolve(entries)
        for entry in entries:
            if entry in items and entry.cursor not in found:
                if len(found) == limit:
                    return list(found.values()), cursor
                found[entry.cursor] = items[entry]
            cursor = entry.cursor
        if len(entries) <= limit:
            return list(found.values()), None
    return list(found.values()), cursor
