import pytest

from kings_corner.rules.moves import DRAW, END_TURN, play, shift, tuck
from kings_corner.rules.undo import can_undo, undo
from tests.helpers.positions import (
    TO_THE_TWO,
    after,
    hand,
    pile,
    position,
    refusal,
    refused,
    undone_game,
)


def test_the_card_returns_to_its_place_in_the_hand():
    game = position("2C 8S 3C", north="9H", undo=True)
    undone = undo(after(game, play("8S")), 0)
    assert (undone_game(undone), hand(undone.game)) == (game, "2C 8S 3C")
    assert undone.events == (
        {"type": "move_undone", "seat": 0, "move": "play", "card": "8S", "to_pile": "north"},
    )


@pytest.mark.parametrize("move", [play("AS", "northeast"), shift("west", "northeast")])
def test_a_cleared_pile_comes_back(move):
    game = position("AS 9C", northeast=TO_THE_TWO, undo=True)
    undone = undo(after(game, move), 0)
    assert (undone_game(undone), pile(undone.game, "northeast")) == (game, TO_THE_TWO)
    assert undone.events[0]["cards"] == [*TO_THE_TWO.split(), "AS"]


def test_the_right_to_tuck_and_the_saved_chip_go_with_the_shift():
    game = position("7D 9C", north="5H", east="6C", tuck=True, undo=True, chips=(5, 5))
    game = after(game, shift("north", "east"), tuck("7D", "east"))
    game = undo(game, 0).game
    assert after(game, tuck("7D", "east"))
    game = undo(game, 0).game
    assert (refusal(game, tuck("7D", "east")), after(game, END_TURN).pot) == ("shift_first", 1)


def test_it_stops_at_a_drawn_king_which_still_saves_the_chip():
    game = position("QH 2C", stock="KS", drawn=False, undo=True, must_play="none", chips=(5, 5))
    game = undo(after(game, DRAW, play("QH")), 0).game
    assert (refused(undo, game, 0).code, pile(game, "northeast")) == ("nothing_to_undo", "KS")
    assert after(game, END_TURN).pot == 0


def test_it_reaches_no_ended_turn_no_going_out_and_nobody_elses_move():
    played = after(position("8S 2C", north="9H", undo=True), play("8S"))
    out = after(position("8S", north="9H", undo=True, max_rounds=2), play("8S"))
    for game, seat in (
        (played, 1),
        (after(played, END_TURN), 0),
        (after(played, END_TURN), 1),
        (out, 0),
    ):
        assert (can_undo(game, seat), refused(undo, game, seat).code) == (False, "nothing_to_undo")
    assert (
        refused(undo, after(position("8S 2C", north="9H"), play("8S")), 0).code
        == "undo_not_allowed"
    )


def test_a_turn_has_twenty_undos():
    game = position("8S 2C", north="9H", undo=True)
    for _ in range(20):
        game = undo(after(game, play("8S")), 0).game
    game = after(game, play("8S"))
    assert (can_undo(game, 0), refused(undo, game, 0).code) == (False, "nothing_to_undo")
    assert after(game, END_TURN).round.turn.undos == 0


def test_undoing_the_second_cleared_pile_leaves_the_first_cleared():
    other = "KH QS JH 10S 9H 8S 7H 6S 5H 4S 3H 2S"
    game = position("AS AH 9C", northeast=TO_THE_TWO, southeast=other, undo=True)
    first = after(game, play("AS", "northeast"))
    assert undone_game(undo(after(first, play("AH", "southeast")), 0)) == first
