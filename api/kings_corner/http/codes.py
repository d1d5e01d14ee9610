"""What each error code means, and its HTTP status."""

from kings_corner.refusal import ErrorCode

MEANINGS: dict[int, dict[ErrorCode, str]] = {
    400: {
        "malformed_json": "The body is not JSON that can be read.",
        "malformed_request": "The request is not valid HTTP, or its line or headers are too long.",
    },
    401: {
        "token_required": "This needs a player's or a user's token, and none was sent.",
        "invalid_token": "The token is not valid, or belongs to no player in this game.",
        "invalid_api_key": "This service needs a valid `X-API-Key` to create games.",
        "token_expired": "The JWT has expired. Get a new one and repeat the request.",
    },
    403: {
        "forbidden": "This player may not do that, or has resigned or left.",
        "cannot_invite": "That user takes no invitation from this one.",
        "banned": "The user may take no seat and not change their profile.",
    },
    404: {
        "game_not_found": "No game has that ID. It may have expired or been deleted.",
        "not_found": "There is no such path, player, card or report.",
    },
    405: {
        "method_not_allowed": "The path does not take that method. See `Allow`.",
    },
    409: {
        "stale_version": "`if_version` is not the game's version, or a cursor is past it. Reload.",
        "wrong_status": "The game's status does not allow this.",
        "not_your_turn": "Another player is on turn.",
        "draw_first": "The draw is due before any other move.",
        "already_drawn": "There is one draw in a turn.",
        "stock_empty": "There is nothing to draw. Play goes on without it.",
        "draw_not_allowed": "Under `draw: end`, ending the turn draws the card.",
        "tuck_not_allowed": "The `tuck` option is off.",
        "shift_first": "A tuck needs a shift earlier in the turn.",
        "card_not_in_hand": "The player does not hold that card.",
        "pile_empty": "There is no pile there to shift or to tuck under.",
        "corner_cannot_move": "Corner piles are never shifted.",
        "shift_to_empty_side": "An empty side is filled from the hand.",
        "corner_needs_king": "Only a king starts a corner.",
        "king_belongs_in_corner": "Kings go on sides only under `kings_on_sides`.",
        "does_not_fit": "A card fits on one that is a rank higher and of the other colour.",
        "must_play": "The turn cannot end while a card that must be played can be.",
        "undo_not_allowed": "The `undo` option is off.",
        "nothing_to_undo": "There is no move to take back, or the turn has had its 20 undos.",
        "hints_off": "The `hints` option is off, and another human is playing.",
        "game_full": "No seat is free, or the game has had too many joins or rematches.",
        "not_enough_players": "A deal needs two players.",
        "not_ready": "An invited player has not accepted yet.",
        "too_many_games": "A user may have 100 unfinished games and 100 invitations, 20 from each.",
        "too_many_blocks": "A user may block 1,000 others.",
        "no_seat_token": "A bot's seat, or a user's, has no token to replace.",
    },
    413: {
        "body_too_large": "The body is over 16 KiB.",
    },
    416: {"range_not_satisfiable": "The `Range` lies outside the file."},
    422: {
        "invalid_request": "A field, parameter or header is wrong. `errors` names each.",
        "idempotency_key_reused": "The key was first used with another operation or body.",
    },
    429: {
        "rate_limited": "Too many requests of this kind. See `Retry-After`.",
    },
    500: {
        "internal_error": "The service failed. Repeat the request with the same key.",
    },
    503: {
        "store_unavailable": "Redis cannot be used just now. Repeat the request with the same key.",
        "too_many_listeners": "The worker, or this client, has too many streams and long polls.",
        "overloaded": "The worker was too busy to start. Nothing changed. See `Retry-After`.",
        "sign_in_unavailable": "The sign-in service's keys cannot be fetched just now.",
    },
}
