"""The one way in which a request is turned down."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

ErrorCode = Literal[
    "malformed_json", "malformed_request", "token_required", "invalid_token", "invalid_api_key",
    "forbidden", "game_not_found", "not_found", "method_not_allowed", "stale_version",
    "wrong_status", "not_your_turn", "draw_first", "already_drawn", "stock_empty",
    "draw_not_allowed", "tuck_not_allowed", "shift_first", "card_not_in_hand", "pile_empty",
    "corner_cannot_move", "shift_to_empty_side", "corner_needs_king", "king_belongs_in_corner",
    "does_not_fit", "must_play", "game_full", "not_enough_players", "body_too_large",
    "invalid_request", "idempotency_key_reused", "rate_limited", "internal_error",
    "store_unavailable", "too_many_listeners",
    "overloaded", "range_not_satisfiable", "token_expired", "sign_in_unavailable", "not_ready",
    "too_many_games", "no_seat_token", "undo_not_allowed", "nothing_to_undo", "cannot_invite",
    "banned", "too_many_blocks", "hints_off",
]  # fmt: skip


class Refusal(Exception):
    """A stable `code` for programs and a `detail` that an app can show a player.

    `params` tell programs more, where one code has several causes.
    """

    def __init__(self, code: ErrorCode, detail: str, **params: str) -> None:
        super().__init__(detail)
        self.code: ErrorCode = code
        self.detail, self.params = detail, params
        self.move_index: int | None = None


@contextmanager
def unless_refused(*codes: ErrorCode) -> Iterator[None]:
    """Go on after the block if it ends in a refusal with one of these codes."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code not in codes:
            raise
