"""The exceptions that any layer raises to turn a request down. `http/problems.py` answers them.

Each has an English sentence, and `params` that hold every fact in it, so that an app can say the
same in another language. `docs/errors.md` lists them all, and the tests hold them to that page.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

Param = str | int | Sequence[str] | Sequence[int]  # codes, numbers and names, never English words


class Refusal(Exception):
    """Has a stable `code` for programs, and a `detail` that an app can show to a player.

    Where one code has several causes, the param `reason` tells a program which it was.
    """

    def __init__(self, code: str, detail: str, /, **params: Param) -> None:
        super().__init__(detail)
        self.code = code
        self.detail, self.params = detail, params
        self.move_index: int | None = None  # which move of a list was refused


class WrongField(ValueError):
    """What is wrong with one field of a request. `field` is a dotted path."""

    def __init__(self, field: str, code: str, message: str, /, **params: Param) -> None:
        super().__init__(message)
        self.field, self.code, self.message, self.params = field, code, message, params

    def within(self, *path: str) -> "WrongField":
        """The same fault, as seen from an object that holds this one at `path`."""
        return WrongField(self.field_within(*path), self.code, self.message, **self.params)

    def field_within(self, *path: str) -> str:
        return ".".join(filter(None, (*path, self.field)))


@contextmanager
def unless_refused(*codes: str) -> Iterator[None]:
    """Like `contextlib.suppress`, for refusals that have one of these codes."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code not in codes:
            raise
