"""Positions in one line, for tests of the rules."""

from random import Random

import pytest
from hypothesis import strategies as st

from kings_corner.frozen import replace
from kings_corner.refusal import Refusal
from kings_corner.rules.dealing import deal
from kings_corner.rules.game import Game, Player, Round, Turn
from kings_corner.rules.options import CHOICES, house_rules
from kings_corner.rules.piles import CORNERS
from kings_corner.rules.turns import make_moves

HANDS = "2C 2D 3C 3D 4C 4D 6C 6D 7C 7D 8C 8D 9C 9D"
TO_THE_TWO = "KS QH JS 10H 9S 8H 7S 6H 5S 4H 3S 2H"
_DEAD_SIDES = {"north": "AC", "east": "AD", "south": "AH", "west": "AS"}


def seated(count=2, **options):
    players = tuple(Player(f"id{seat}", f"P{seat}") for seat in range(count))
    return Game(house_rules(**options), max(count, 4), players)


def dealt(count=2, deck="", seed=0, **options):
    return deal(seated(count, **options), Random(seed), deck.split())


def position(hand, *, others=("5D 5H",), stock="6C 6S", drawn=True, chips=None, pot=0, **named):
    """Seat 0 is on turn and has drawn. Sides not named hold aces, which take nothing."""
    piles = {
        name: tuple(named.pop(name, default).split())
        for name, default in (_DEAD_SIDES | dict.fromkeys(CORNERS, "")).items()
    }
    hands = tuple(tuple(cards.split()) for cards in (hand, *others))
    game = seated(len(hands), **named, **({"scoring": "chips"} if chips else {}))
    turn = Turn(0, drawn=drawn and game.rules.draw == "start")
    round_ = Round(1, len(hands) - 1, hands, piles, tuple(stock.split()), turn, "", "", "")
    for seat, count in enumerate(chips or ()):
        game = replace(game.with_player(seat, chips=count), pot=pot)
    return replace(game, status="playing", round=round_)


def step(game, *moves):
    return make_moves(game, game.on_turn, moves)


def after(game, *moves):
    """The game after these moves, each made by whoever is then on turn."""
    for move in moves:
        game = step(game, move).game
    return game


def refused(action, *args):
    with pytest.raises(Refusal) as caught:
        action(*args)
    return caught.value


def refusal(game, *moves):
    return refused(step, game, *moves).code


def pile(game, name):
    return " ".join(game.round.piles[name])


def hand(game, seat=0):
    return " ".join(game.round.hands[seat])


def undone_game(made):
    """The game after an undo, without the count of undos, which only limits requests."""
    round_ = made.game.round
    return replace(made.game, round=replace(round_, turn=replace(round_.turn, undos=0)))


def happenings(made):
    return [event["type"] for event in made.events]


def hidden_cards_rearranged(game, viewer, chance):
    """The same game as far as `viewer` can know. None is a spectator."""
    round_ = game.round
    hidden = [*round_.stock, *(c for s, h in enumerate(round_.hands) if s != viewer for c in h)]
    chance.shuffle(hidden)
    hands = tuple(
        cards if seat == viewer else tuple(hidden.pop() for _ in cards)
        for seat, cards in enumerate(round_.hands)
    )
    round_ = replace(round_, hands=hands, stock=tuple(hidden), deck="other", salt="other")
    return replace(game, round=round_)


@st.composite
def option_mixes(draw):
    options = draw(
        st.fixed_dictionaries(
            {"max_rounds": st.integers(1, 3), "chip_ante": st.integers(0, 5)},
            optional={
                **{name: st.sampled_from(values) for name, values in CHOICES.items()},
                "tuck": st.booleans(),
                "undo": st.booleans(),
                "auto_draw": st.booleans(),
                "penalties": st.lists(st.integers(1, 100), min_size=13, max_size=13),
                "kings_on_sides": st.booleans(),
                "target_score": st.integers(1, 30),
            },
        )
    )
    if options.get("scoring") == "chips":
        options.pop("target_score", None)
    if options.get("auto_draw"):
        options.pop("missed_draw", None)
    if options.get("auto_draw") or options.get("missed_draw", "refuse") != "refuse":
        options["draw"] = "start"
    return options
