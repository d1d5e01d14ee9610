"""Who may look at a game, and from which seat."""

from kings_corner.games.identity import seat_of_caller, token_required
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller, no_such_game
from kings_corner.infra.rate_limiter import RateLimiter
from kings_corner.refusal import Refusal


def admit(rate_limiter: RateLimiter, caller: Caller, table: Table) -> int | None:
    """The caller's seat, or None for a spectator. Refuses a wrong or a missing token."""
    seat = seat_of_caller(table, caller)
    if seat is None and not caller.is_admin:
        # A client that has guessed too many IDs is refused for real games too, or the answer would
        # still tell it which IDs exist. Seated players skip this check and its round trip.
        if _may_be_guessing(caller):
            rate_limiter.check("guess", caller.client)
        if caller.token is not None:
            raise Refusal(
                "invalid_token", "That token belongs to no player in this game.", reason="no_player"
            )
        if caller.needs_token and caller.user:
            raise Refusal("forbidden", "You have no seat in this game.", reason="no_seat")
        if caller.needs_token:
            raise token_required()
    return seat


def game_not_found(rate_limiter: RateLimiter, caller: Caller) -> Refusal:
    """The refusal for a game that does not exist. The request counts as a guess at an ID."""
    if _may_be_guessing(caller):
        rate_limiter.spend("guess", caller.client)
    return no_such_game()


def _may_be_guessing(caller: Caller) -> bool:
    return not (caller.has_api_key or caller.is_admin or caller.is_id_chosen_by_service)
