"""A turn that begins with its draw already made."""

from random import Random

import pytest
from hypothesis import given, settings

from kings_corner.refusal import WrongField
from kings_corner.rules.dealing import deal
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.moves import DRAW, END_TURN, play
from kings_corner.rules.options import house_rules
from kings_corner.rules.step import Step
from kings_corner.rules.timeouts import time_out
from kings_corner.rules.turns import make_move
from kings_corner.rules.undo import undo
from tests.helpers.positions import (
    after,
    hand,
    happenings,
    option_mixes,
    pile,
    position,
    refusal,
    refused,
    seated,
    step,
)
from tests.helpers.random_games import chances


@settings(max_examples=30)
@given(option_mixes(), chances)
def test_it_is_the_same_game_as_with_the_draws_made_by_hand(options, chance):
    options |= {"draw": "start", "missed_draw": "refuse"}
    count = chance.randint(2, 6)
    automatic, manual = (seated(count, **options | {"auto_draw": auto}) for auto in (True, False))
    while automatic.status != "finished":
        if automatic.status != "playing":
            seed = chance.random()
            one, other = (deal(game, Random(seed)) for game in (automatic, manual))
        elif chance.random() < 0.1 and automatic.players[automatic.on_turn].timeouts < 2:
            one, other = time_out(automatic), time_out(manual)
        else:
            move = chance.choice(legal_moves(automatic.view()))
            one, other = step(automatic, move), step(manual, move)
        if other.game.status == "playing" and other.game.view().must_draw:
            other = Step(other.game, other.events).then(make_move, DRAW)
            assert one.game.round.turn.card == other.drawn
        automatic, manual = one.game, other.game
        assert (one.events, one.drawn, automatic.players) == (other.events, None, manual.players)
        assert (automatic.round.hands, manual.round.turn.card) == (manual.round.hands, "")


def test_the_draw_is_made_and_cannot_be_made_again_or_taken_back():
    game = position("2C", others=["8S 5D"], north="9H", stock="6C 6S", auto_draw=True, undo=True)
    game = after(game, END_TURN)
    assert (hand(game, 1), refusal(game, DRAW)) == ("8S 5D 6C", "already_drawn")
    game = undo(after(game, play("8S")), 1).game
    assert (game.round.turn.card, refused(undo, game, 1).code) == ("6C", "nothing_to_undo")


def test_a_drawn_king_goes_to_its_corner_and_an_empty_stock_gives_nothing():
    made = step(position("2C", stock="KS", auto_draw=True, must_play="none"), END_TURN)
    assert happenings(made) == ["turn_ended", "turn_started", "card_drawn", "card_played"]
    assert (made.game.round.turn.card, pile(made.game, "northeast")) == ("KS", "KS")
    made = step(made.game, END_TURN)
    assert (happenings(made), made.game.round.turn.card) == (["turn_ended", "turn_started"], "")


@pytest.mark.parametrize(
    "other", [{"draw": "end"}, {"preset": "pagat"}, {"missed_draw": "lose_turn"}]
)
def test_it_needs_a_draw_at_the_start_that_cannot_be_missed(other):
    with pytest.raises(WrongField) as caught:
        house_rules(auto_draw=True, **other)
    assert caught.value.field == "auto_draw"
