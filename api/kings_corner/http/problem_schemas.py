"""The body of an error, with every param that any subject's errors have."""

from typing import Any

from marshmallow.fields import Integer, List, String

from kings_corner.http.fields import about, many, one, optional
from kings_corner.http.schemas import Reply


def _text(description: str, example: str) -> String:
    return String(**optional(description, example))


def _number(description: str, example: int) -> Integer:
    return Integer(**optional(description, example))


def _texts(description: str, *example: str) -> List[Any]:
    return List(String(), **optional(description, list(example)))


class ProblemParams(Reply):
    """The facts in an error's sentence. The manual's page of errors lists each code's params."""

    reason = _text("Which of a code's causes it was.", "wrong_top")
    cause = _text("Why a game was called off.", "declined")
    action = _text("What only the host may do.", "deal")
    card = _text("The card that was played or named.", "6D")
    cards = _texts("Cards that must be played, or that were named twice.", "KS")
    top = _text("The card that it was to go on.", "7H")
    base = _text("The card that it was to go under.", "9S")
    from_pile = _text("The pile that was to be shifted.", "east")
    to_pile = _text("The pile that it was to go to.", "north")
    pile = _text("A pile of a chosen position.", "northeast")
    needs_rank = _number("The rank that would fit, from 1 for an ace to 13 for a king.", 6)
    needs_color = _text("The colour that would fit: `red` or `black`.", "black")
    move = _text("A move's `type`.", "play")
    status = _text("The game's `status`.", "waiting")
    version = _number("The current version.", 12)
    round = _number("A round's number.", 1)
    frame = _number("A frame's number.", 40)
    seat = _number("A player's seat.", 1)
    seats = List(Integer(), **optional("Several players' seats.", [1]))
    name = _text("That player's name: show it as text, never as markup.", "Ada")
    names = _texts("Those players' names: show them as text, never as markup.", "Ada")
    min = _number("The least that is allowed.", 2)
    max = _number("The most that is allowed.", 6)
    count = _number("How many there are, or must be.", 13)
    seconds = _number("A length of time.", 30)
    date = _text("A calendar date.", "2026-12-25")
    level = _text("A puzzle's level.", "hard")
    allowed = _texts("The values that would be taken.", "points", "chips")
    expected = _text("The JSON type that would be taken.", "integer")
    field = _text("Another field, or a claim of a JWT.", "position")
    found = _text("Text from the request: show it as text, never as markup.", "}")
    line = _number("A line of the body, from 1.", 1)
    column = _number("A column of that line, from 1.", 9)
    prefixes = _texts("What a JWT's `sub` must not start with.", "guest_")
    commands = _texts("Redis commands.", "EVAL")


class FieldError(Reply):
    """What is wrong with one field."""

    field = String(**about("A dotted path into the body, a parameter or a header.", "moves.0.card"))
    message = String(**about("What it must be.", "Must be a card, such as AS, 10H or QD."))
    code = _text("For programs, such as `required`, `too_long` or `forbidden_word`.", "not_a_card")
    params = one(ProblemParams, "The facts in `message`. It is `{}` if there are none.")


class Problem(Reply):
    """An error (RFC 9457). After a 4xx nothing has changed."""

    type = String(**about("Leads to the code's explanation.", "/problems/does_not_fit"))
    title = String(**about("The code in words.", "Does not fit"))
    status = Integer(**about("The HTTP status.", 409))
    detail = String(**about("For the player.", "6D does not fit on 7H: it needs a black 6."))
    code = String(**about("For programs.", "does_not_fit"))
    errors = many(FieldError, "With `invalid_request`.", required=False)
    move_index = Integer(**optional("For `makeMoves`: the move refused, counting from 0.", 0))
    params = one(ProblemParams, "The facts in `detail`. It is `{}` if there are none.")
    request_id = _text("As in `X-Request-ID`. It finds the request in the log.", "9f2c4e0b7a1d83c6")
