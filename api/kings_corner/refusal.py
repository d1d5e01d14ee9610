"""The one way in which a request is turned down."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """A stable `code` for programs and a `detail` that an app can show a player.

    `params` tell programs more, where one code has several causes.
    """

    def __init__(self, code: str, detail: str, **params: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail, self.params = detail, params
        self.move_index: int | None = None


@contextmanager
def unless_refused(*codes: str) -> Iterator[None]:
    """Go on after the block if it ends in a refusal with one of these codes."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code not in codes:
            raise
