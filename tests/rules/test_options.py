from random import Random

import pytest

from kings_corner.frozen import replace
from kings_corner.rules.cards import RANK
from kings_corner.rules.dealing import deal, next_dealer
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.moves import DRAW, END_TURN, play, shift, tuck
from kings_corner.rules.options import house_rules
from kings_corner.rules.scoring import outcome
from tests.helpers.positions import (
    HANDS,
    after,
    dealt,
    hand,
    happenings,
    pile,
    position,
    refusal,
    step,
)

SHIFTABLE = {"north": "5H", "east": "6C"}
SHIFT = shift("north", "east")


def test_an_option_overrides_its_preset():
    rules = house_rules("pagat", must_play="kings")
    assert (rules.draw, rules.must_play, rules.drawn_king) == ("end", "kings", "hand")
    assert rules.kings_on_sides


def test_max_rounds_follows_the_scoring():
    mixes = [{}, {"target_score": 25}, {"scoring": "chips"}, {"scoring": "chips", "max_rounds": 2}]
    assert [house_rules(**mix).max_rounds for mix in mixes] == [1, 100, 10, 2]


def test_the_highest_cut_starts_and_ties_cut_again():
    recuts = 0
    for seed in range(60):
        made = dealt(4, seed=seed, first_player="high_card")
        cuts = [event for event in made.events if event["type"] == "card_cut"]
        recuts += len(cuts) > 4
        contenders = [0, 1, 2, 3]
        while cuts:
            cut, cuts = cuts[: len(contenders)], cuts[len(contenders) :]
            assert [event["seat"] for event in cut] == contenders
            best = max(RANK[event["card"]] for event in cut)
            contenders = [event["seat"] for event in cut if RANK[event["card"]] == best]
        assert contenders == [made.game.on_turn] == [(made.game.round.dealer + 1) % 4]
    assert recuts


def test_the_deal_moves_left_and_only_round_one_is_cut_for():
    game = dealt(3, first_player="high_card", max_rounds=2).game
    made = deal(replace(game, status="between_rounds"), Random(1))
    assert (made.game.round.number, made.game.round.dealer) == (2, (game.round.dealer + 1) % 3)
    assert "card_cut" not in happenings(made)


@pytest.mark.parametrize(("points", "dealer"), [((1, 9, 3), 1), ((0, 5, 5), 1), ((1, 1, 5), 2)])
def test_the_loser_deals_and_the_last_dealer_comes_last_among_ties(points, dealer):
    game = position("2C", others=["3C", "4C"], next_dealer="loser")
    for seat, total in enumerate(points):
        game = game.with_player(seat, points=total)
    assert next_dealer(game) == dealer


def test_with_chips_the_loser_has_the_fewest():
    game = position("2C", others=["3C", "4C"], chips=(30, 20, 28), next_dealer="loser")
    assert next_dealer(game.with_player(0, points=50)) == 1


def test_a_tuck_needs_the_option_and_a_shift():
    move = tuck("7D", "east")
    assert refusal(position("7D 2C", **SHIFTABLE), SHIFT, move) == "tuck_not_allowed"
    game = position("7D 2C", tuck=True, **SHIFTABLE)
    assert refusal(game, move) == "shift_first"
    assert pile(after(game, SHIFT, move), "east") == "7D 6C 5H"


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (tuck("7S", "east"), "does_not_fit"),
        (tuck("7H", "east"), "card_not_in_hand"),
        (tuck("7S", "north"), "pile_empty"),
        (tuck("7S", "northeast"), "does_not_fit"),
        (tuck("KS", "south"), "king_belongs_in_corner"),
    ],
)
def test_tucks_that_are_refused(move, reason):
    game = position("7S KS", tuck=True, south="QH", northeast="KD", **SHIFTABLE)
    assert refusal(game, SHIFT, move) == reason


def test_a_tuck_is_never_forced_and_the_right_ends_with_the_turn():
    game = position("7D 9C", others=["7H"], stock="", tuck=True, **SHIFTABLE)
    game = after(game, SHIFT, play("9C", "north"))
    assert legal_moves(game.view()) == [tuck("7D", "east"), END_TURN]
    assert refusal(after(game, END_TURN), tuck("7H", "east")) == "shift_first"


def test_a_tucked_king_can_complete_a_pile():
    run = "QH JS 10H 9S 8H 7S 6H 5S 4H 3S 2H AS"
    game = position("KS 2C", tuck=True, kings_on_sides=True, west=run, **SHIFTABLE)
    assert happenings(step(game, SHIFT, tuck("KS", "west")))[-2:] == ["card_tucked", "pile_cleared"]


@pytest.mark.parametrize("move", [play("8S", "north"), play("QD", "south"), END_TURN])
@pytest.mark.parametrize(("rule", "held"), [("lose_turn", "8S 2C"), ("penalty_card", "8S 2C 6C")])
def test_a_missed_draw_loses_the_turn_whatever_the_move(move, rule, held):
    game = position("8S 2C", north="9H", drawn=False, missed_draw=rule)
    assert legal_moves(game.view()) == [DRAW]
    made = step(game, move, END_TURN)
    assert (hand(made.game), pile(made.game, "north"), made.game.on_turn) == (held, "9H", 1)
    assert made.events[-2] == {"type": "turn_ended", "seat": 0, "reason": "missed_draw"}


def test_drawing_at_the_end_is_done_by_ending_the_turn():
    game = position("2C", draw="end")
    assert refusal(game, DRAW) == "draw_not_allowed"
    made = step(game, END_TURN)
    assert (hand(made.game), made.drawn, made.game.on_turn) == ("2C 6C", "6C", 1)


def test_must_play_can_cover_only_kings_or_nothing():
    assert after(position("8S", north="9H", must_play="kings"), END_TURN).on_turn == 1
    assert refusal(position("KS 8S", must_play="kings"), END_TURN) == "must_play"
    assert after(position("KS 8S", must_play="none"), END_TURN).on_turn == 1


def test_a_drawn_king_can_join_the_hand():
    assert hand(after(position("2C", stock="KH", drawn=False, drawn_king="hand"), DRAW)) == "2C KH"


def test_kings_on_sides_are_dealt_played_and_shifted_there():
    assert pile(dealt(2, f"{HANDS} KD", kings_on_sides=True).game, "north") == "KD"
    game = position("KS QH 2C", north="", kings_on_sides=True)
    game = after(game, play("KS", "north"), play("QH", "north"), shift("north", "southwest"))
    assert (pile(game, "north"), pile(game, "southwest")) == ("", "KS QH")


@pytest.mark.parametrize(("points", "status"), [(22, "between_rounds"), (23, "finished")])
def test_the_game_ends_when_a_total_reaches_the_target(points, status):
    game = position("KS", target_score=25).with_player(1, points=points)
    assert after(game, play("KS")).status == status


@pytest.mark.parametrize(("count", "share"), [(2, 40), (3, 26), (4, 20)])
def test_eighty_chips_are_shared_and_the_ante_paid(count, share):
    game = dealt(count, scoring="chips", chip_ante=2).game
    assert ([player.chips for player in game.players], game.pot) == ([share - 2] * count, 2 * count)


def test_chip_options_do_nothing_under_points():
    made = dealt(chip_ante=5, chip_payout="per_card")
    assert (made.game.pot, made.game.players[0].chips) == (None, None)
    assert "chips_paid" not in happenings(made)


@pytest.mark.parametrize(
    ("options", "moves", "pot"),
    [
        ({}, [END_TURN], 1),
        ({"north": "9H", "must_play": "none"}, [END_TURN], 1),
        ({"north": "9H"}, [play("8S"), END_TURN], 0),
        ({**SHIFTABLE, "must_play": "none"}, [SHIFT, END_TURN], 0),
        ({"stock": "KH", "drawn": False}, [DRAW, END_TURN], 0),
        ({"stock": "KH", "draw": "end"}, [END_TURN], 1),
        ({"stock": "KH", "drawn": False, "missed_draw": "penalty_card"}, [END_TURN], 1),
        ({"drawn": False, "missed_draw": "lose_turn"}, [play("8S")], 1),
    ],
)
def test_a_turn_without_a_play_costs_a_chip(options, moves, pot):
    game = after(position("8S 2C", chips=(40, 40), **options), *moves)
    assert (game.pot, game.players[0].chips, game.on_turn) == (pot, 40 - pot, 1)


@pytest.mark.parametrize(
    ("payout", "chips"), [("per_player", [26, 19, 9]), ("per_card", [29, 17, 8])]
)
def test_going_out_takes_the_pot_and_a_payment_from_each(payout, chips):
    others = ["2C 3C 4C", "KD 5C"]
    game = position("KS", others=others, chips=(20, 20, 10), pot=4, chip_payout=payout)
    made = step(game, play("KS"))
    assert [final.chips for final in made.result.hands] == chips
    assert ([player.points for player in made.game.players], made.game.pot) == ([0, 3, 11], 0)


def test_nobody_pays_more_than_they_have_and_going_broke_ends_the_game():
    game = after(position("KS", chips=(79, 1), chip_payout="per_card"), play("KS"))
    assert ([player.chips for player in game.players], outcome(game)) == ([80, 0], ([0], [1]))


def test_after_a_blocked_round_the_pot_carries_over():
    game = after(position("9C", stock="", drawn=False, chips=(40, 40)), *[END_TURN] * 4)
    assert (game.status, game.pot) == ("between_rounds", 4)
    assert deal(game, Random(0)).game.pot == 4


def test_the_most_chips_win_whatever_the_points():
    game = after(position("KS", chips=(10, 70), max_rounds=1), play("KS"))
    assert outcome(game) == ([1], [0])
