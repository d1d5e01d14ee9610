from random import Random

import pytest

from kings_corner.rules.cards import DECK, parse_card
from kings_corner.rules.dealing import deal
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.moves import DRAW, END_TURN, play, shift
from kings_corner.rules.piles import CORNERS, parse_pile
from kings_corner.rules.scoring import outcome
from kings_corner.rules.turns import make_moves
from tests.helpers.positions import (
    HANDS,
    after,
    dealt,
    hand,
    happenings,
    pile,
    position,
    refusal,
    refused,
    seated,
    step,
)

KING_TO_TWO = "KS QH JS 10H 9S 8H 7S 6H 5S 4H 3S 2H"


@pytest.mark.parametrize("text", ["10H", "10h", " th ", "0H", "10♥", "T♥\ufe0f", "10♡"])
def test_a_card_has_many_spellings(text):
    assert parse_card(text) == "10H"


@pytest.mark.parametrize("text", ["", "1H", "11S", "H10", "AS AS", "10"])
def test_what_is_not_a_card(text):
    assert parse_card(text) is None


@pytest.mark.parametrize("text", ["northeast", "NE", "ne", "North-East", " north_east "])
def test_a_pile_has_many_spellings(text):
    assert parse_pile(text) == "northeast"


def test_the_last_seat_deals_one_card_at_a_time_and_the_first_starts():
    game = dealt(2, f"{HANDS} 5C 5D 5H 5S QC").game
    assert (hand(game, 0), hand(game, 1)) == ("2C 3C 4C 6C 7C 8C 9C", "2D 3D 4D 6D 7D 8D 9D")
    assert [pile(game, s) for s in ("north", "east", "south", "west")] == ["5C", "5D", "5H", "5S"]
    assert (game.round.dealer, game.on_turn, game.round.stock[0]) == (1, 0, "QC")


def test_a_king_in_the_layout_goes_to_the_first_corner():
    game = dealt(2, f"{HANDS} KD 5C").game
    assert (pile(game, "northeast"), pile(game, "north")) == ("KD", "5C")


def test_the_first_draw_leaves_hands_of_eight_and_seven():
    game = after(dealt(2, f"{HANDS} 5C 5D 5H 5S QC").game, DRAW)
    assert (*map(len, game.round.hands), len(game.round.stock)) == (8, 7, 33)


def test_a_deal_needs_two_players_and_no_running_round():
    assert refused(deal, seated(1), Random(0)).code == "not_enough_players"
    assert refused(deal, dealt().game, Random(0)).code == "wrong_status"


def test_only_the_player_on_turn_moves():
    assert refused(make_moves, position("2C"), 1, [END_TURN]).code == "not_your_turn"


@pytest.mark.parametrize("move", [play("8S", "north"), shift("east", "west"), END_TURN])
def test_the_draw_comes_first(move):
    assert refusal(position("8S 2C", north="9H", drawn=False), move) == "draw_first"


def test_there_is_one_draw_a_turn_even_if_it_took_the_last_card():
    assert refusal(after(position("2C", stock="6C", drawn=False), DRAW), DRAW) == "already_drawn"


def test_with_an_empty_stock_play_goes_on_without_a_draw():
    game = position("8S 2C", north="9H", stock="", drawn=False)
    assert refusal(game, DRAW) == "stock_empty"
    assert pile(after(game, play("8S", "north")), "north") == "9H 8S"


def test_a_drawn_king_goes_straight_to_the_first_empty_corner():
    made = step(position("2C", northeast="KS", stock="KH", drawn=False), DRAW)
    assert (pile(made.game, "southeast"), hand(made.game), made.drawn) == ("KH", "2C", "KH")
    assert happenings(made) == ["card_drawn", "card_played"]


@pytest.mark.parametrize("card", ["6D", "5S", "8S", "7S", "KS"])
def test_a_card_fits_only_one_rank_lower_and_in_the_other_colour(card):
    reason = refused(step, position(f"{card} 2C", north="7H"), play(card, "north"))
    assert reason.code == "does_not_fit"
    assert reason.detail == f"{card} does not fit on 7H: it needs a black 6."


def test_ranks_do_not_wrap_around():
    assert refusal(position("KH 2C", north="AS"), play("KH", "north")) == "does_not_fit"


def test_only_a_card_in_the_hand_can_be_played():
    assert refusal(position("2C", north="7H"), play("6S", "north")) == "card_not_in_hand"


def test_an_empty_side_takes_any_card_but_a_king():
    game = position("KS 4D", north="")
    assert refusal(game, play("KS", "north")) == "king_belongs_in_corner"
    assert pile(after(game, play("4D", "north")), "north") == "4D"


@pytest.mark.parametrize("corner", CORNERS)
def test_an_empty_corner_takes_only_a_king(corner):
    game = position("QH KS")
    assert refusal(game, play("QH", corner)) == "corner_needs_king"
    assert pile(after(game, play("KS", corner)), corner) == "KS"


def test_a_play_without_a_pile_takes_the_first_and_empty_sides_last():
    game = position("QH 4D 2C", north="", southeast="KS", southwest="KC")
    assert pile(after(game, play("QH")), "southeast") == "KS QH"
    assert pile(after(game, play("4D")), "north") == "4D"
    assert refusal(position("4D"), play("4D")) == "does_not_fit"


def test_a_shift_moves_a_side_onto_a_pile_that_its_base_fits():
    game = after(position("9C", north="2H AS", east="3C", west="AC"), shift("north", "east"))
    assert (pile(game, "east"), pile(game, "north")) == ("3C 2H AS", "")


def test_a_side_can_be_shifted_onto_a_corner():
    game = after(position("9C", north="QH JS", northwest="KS"), shift("north", "northwest"))
    assert pile(game, "northwest") == "KS QH JS"


@pytest.mark.parametrize(
    ("piles", "source", "target", "reason"),
    [
        ({"north": "9S 8H 7C", "east": "8D"}, "north", "east", "does_not_fit"),
        ({"north": "9S"}, "north", "north", "does_not_fit"),
        ({"northeast": "KS"}, "northeast", "northwest", "corner_cannot_move"),
        ({"north": "9S", "east": ""}, "north", "east", "shift_to_empty_side"),
        ({"north": "QS"}, "north", "northeast", "corner_needs_king"),
        ({"north": ""}, "north", "east", "pile_empty"),
    ],
)
def test_shifts_that_are_refused(piles, source, target, reason):
    assert refusal(position("2C", **piles), shift(source, target)) == reason


def test_no_card_may_be_held_back():
    reason = refused(step, position("6H 2C", north="7S"), END_TURN)
    assert reason.code == "must_play"
    assert "6H" in reason.detail
    assert "2C" not in reason.detail


def test_kings_must_be_played_and_empty_sides_filled():
    assert refusal(position("KS 9C"), END_TURN) == "must_play"
    assert refusal(position("9C", north=""), END_TURN) == "must_play"


def test_a_shift_is_never_forced_though_it_would_free_a_card():
    game = position("JD 9C", north="5H", east="6C")
    assert after(game, END_TURN).on_turn == 1
    assert pile(after(game, shift("north", "east"), play("JD", "north")), "north") == "JD"


def test_legal_moves_come_as_plays_then_shifts_then_the_end():
    game = position("JD 4C", north="5H", east="6C", south="5D")
    plays = [play("4C", "north"), play("4C", "south")]
    shifts = [shift("north", "east"), shift("south", "east")]
    assert legal_moves(game.view()) == plays + shifts
    assert legal_moves(position("JD", north="5H", east="6C").view()) == [shifts[0], END_TURN]


@pytest.mark.parametrize("move", [play("AS", "northeast"), shift("north", "northeast")])
def test_a_complete_pile_leaves_the_table(move):
    made = step(position("AS 9C", northeast=KING_TO_TWO, west="9D"), move)
    assert (pile(made.game, "northeast"), len(made.game.round.cleared)) == ("", 13)
    assert made.events[-1] == {"type": "pile_cleared", "from_pile": "northeast"}


def test_going_out_wins_at_once_and_a_king_costs_ten():
    game = position("KS 3D", others=["8S"], north="9H", stock="", must_play="none")
    made = step(after(game, END_TURN), play("8S", "north"), END_TURN)
    assert happenings(made) == ["card_played", "round_ended", "game_ended"]
    assert [player.points for player in made.game.players] == [11, 0]
    assert (made.result.reason, outcome(made.game)) == ("went_out", ([1], [0]))


def test_two_idle_turns_each_block_the_round_and_the_lowest_penalty_wins():
    game = position("9C", others=["9D 9H", "9S"], stock="", drawn=False)
    game = after(game, *[END_TURN] * 5)
    assert game.status == "playing"
    result = step(game, END_TURN).result
    assert (result.reason, result.winners, result.losers) == ("blocked", [0, 2], [1])


def test_a_draw_moves_a_card_and_so_is_not_idle():
    game = after(position("9C", stock="6C", drawn=False), DRAW, *[END_TURN] * 4)
    assert (game.status, after(game, END_TURN).status) == ("playing", "finished")


def test_when_all_tie_all_win_and_nobody_loses():
    game = after(position("9C", others=["9D"], stock="", drawn=False), *[END_TURN] * 4)
    assert outcome(game) == ([0, 1], [])


def test_a_batch_is_refused_at_its_first_illegal_move():
    game = position("8S 2C", north="9H")
    assert refused(step, game, play("8S", "north"), play("2C", "north")).move_index == 1


def test_shuffles_are_uniform():
    """Chi-squared over card by position, with 51 x 51 degrees of freedom."""
    deals, chance, game = 5200, Random(2026), seated()
    counts = {(card, place): 0 for card in DECK for place in range(52)}
    for _ in range(deals):
        for place, card in enumerate(deal(game, chance).game.round.deck.split(",")):
            counts[card, place] += 1
    expected = deals / 52
    statistic = sum((count - expected) ** 2 / expected for count in counts.values()) * 51 / 52
    assert abs(statistic - 51**2) < 4 * (2 * 51**2) ** 0.5
