"""The bodies of a request for an analysis, and of its answer."""

from typing import Any, NamedTuple

from marshmallow import ValidationError, post_load
from marshmallow.fields import Boolean, Float, List, String

from kings_corner.games.schemas.position import (
    GivenPiles,
    cards_by,
    cards_field,
    stock_count_field,
)
from kings_corner.games.schemas.requests import MAX_MOVES, Move, RuleOptions
from kings_corner.games.schemas.responses import LookaheadPosition, Pile
from kings_corner.http.fields import (
    Integer,
    Items,
    Length,
    about,
    between,
    invalid,
    many,
    one,
    optional,
)
from kings_corner.http.schemas import Body, Reply
from kings_corner.refusal import Param, WrongField
from kings_corner.rules import moves
from kings_corner.rules.arrangement import check_cards, check_hand, check_stock
from kings_corner.rules.cards import DECK
from kings_corner.rules.dealing import HAND_SIZE
from kings_corner.rules.game import MAX_PLAYERS
from kings_corner.rules.options import Rules
from kings_corner.rules.trying import drawn_view
from kings_corner.rules.view import View

_CLASSIC = Rules()


class Question(NamedTuple):
    view: View
    first: list[moves.Move]  # the moves to make before it is judged


class SeenPosition(Body):
    """A turn whose draw is made, as its player sees it."""

    rules = one(RuleOptions, "The classic game by default.", required=False)
    hand = cards_field(**about("The player's cards, at least one.", ["8S", "7H", "2C"]))
    piles = GivenPiles()
    other_card_counts = Items(
        Integer(validate=between(1, len(DECK) - 1)),
        validate=Length(max=MAX_PLAYERS - 1),
        **optional("The others' cards, going left from the player; `[7]` by default.", [7]),
    )
    stock_count = stock_count_field("By default every card that is left.")
    moves = many(
        Move,
        "Plays, shifts and tucks to make first. They are refused as in `makeMoves`.",
        required=False,
        validate=Length(max=MAX_MOVES),
    )

    @post_load
    def _question(self, data: dict[str, Any], **_: Any) -> Question:
        first = data.get("moves", [])
        if moves.END_TURN in first:
            message = "Must not be end_turn: only a turn that is still open can be analysed."
            raise invalid("end_not_allowed", message, f"moves.{first.index(moves.END_TURN)}.type")
        try:
            return Question(_view(data), first)
        except WrongField as error:
            raise ValidationError([error]) from None


def _view(data: dict[str, Any]) -> View:
    rules, hand = data.get("rules", _CLASSIC), tuple(data["hand"])
    piles = cards_by("name", data.get("piles", ()), "piles")
    check_hand("hand", hand)
    check_cards(rules, {"hand": hand}, piles)
    unseen = len(DECK) - len(hand) - sum(map(len, piles.values()))
    others = data.get("other_card_counts", [HAND_SIZE])
    if sum(others) > unseen:
        message = f"Must add up to at most {unseen}, the number of cards left, not {sum(others)}."
        facts: dict[str, Param] = {"reason": "hands", "max": unseen, "count": sum(others)}
        raise WrongField("other_card_counts", "too_few_cards", message, **facts)
    left = unseen - sum(others)
    check_stock(data.get("stock_count"), left)
    return drawn_view(rules, hand, piles, others, data.get("stock_count", left))


class Analysis(Reply):
    """The position after the request's `moves`, and what the hard bot makes of it."""

    hand = List(String(), **about("The player's cards. It is empty if they have gone out.", ["2C"]))
    piles = many(Pile, "All eight, as in a Round.")
    legal_moves = many(Move, "What a game would list in `you.legal_moves`.")
    lookahead = many(LookaheadPosition, "The rest of the turn, as in a game. The first is now.")
    best_moves = many(Move, "The rest of the turn, as `getHint` would give it.")
    win_chance = Float(**about("Of winning the round after `best_moves`, from 0 to 1.", 0.62))
    can_go_out = Boolean(**about("Whether the hand can be emptied. It is no estimate.", False))
