"""The error codes that games add to the common ones in `http/codes.py`, by HTTP status."""

MEANINGS = {
    403: {
        "cannot_invite": "That user takes no invitation from this one.",
    },
    409: {
        "stale_version": "The version sent is not the current one, or a cursor is past it. Reload.",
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
    },
    503: {
        "too_many_listeners": "The worker, or this client, has too many streams and long polls.",
    },
}
