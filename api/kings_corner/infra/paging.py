"""Paging through an index whose entries are only hints, so that some of them lead to nothing."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeVar

BATCHES = 3  # reads of the index for one page, however many of its entries are stale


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

    `read` gives up to so many entries that are older than a cursor. `resolve` gives the item of
    each entry that is still true. Entries that share a cursor are one item.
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
