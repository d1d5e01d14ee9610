"""The exception that any layer raises to turn a request down. `http/problems.py` answers it."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """Has a stable `code` for programs, and a `detail` that an app can show to a player.

    Where one code has several causes, `params` tell a program which it was.
    """

    def __init__(self, code: str, detail: str, **params: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail, self.params = detail, params
        self.move_index: int | None = None  # which move of a list was refused


@contextmanager
def unless_refused(*codes: str) -> Iterator[None]:
    """Like `contextlib.suppress`, for refusals that have one of these codes."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code not in codes:
            raise
