"""Joining, resigning, timeouts and rematches."""

from kings_corner.frozen import replace
from kings_corner.rules.game import Player
from kings_corner.rules.moves import DRAW, END_TURN, play
from kings_corner.rules.scoring import outcome, standings
from kings_corner.rules.seating import join_all, rematch, resign
from kings_corner.rules.timeouts import time_out
from tests.helpers.positions import after, hand, happenings, pile, position, refused, seated


def test_default_names_are_unused_ones():
    players = [Player("a", ""), Player("b", "Player 1"), Player("c", "", "easy"), Player("d", "")]
    names = [player.name for player in join_all(seated(0), players).game.players]
    assert names == ["Player 2", "Player 1", "Bot 1", "Player 3"]


def test_the_last_unresigned_seat_wins_and_the_round_is_not_scored():
    made = resign(position("2C"), 0)
    assert (made.game.end_reason, outcome(made.game)) == ("last_player", ([1], [0]))
    assert (made.result, [player.points for player in made.game.players]) == (None, [0, 0])


def test_a_game_with_only_bots_left_is_abandoned():
    game = position("2C", others=["3C", "4C"]).with_player(1, bot="easy").with_player(2, bot="hard")
    game = resign(game, 0).game
    assert (game.end_reason, outcome(game)) == ("abandoned", ([], [0]))


def test_a_resigned_seat_can_win_a_round_but_loses_the_game():
    game = resign(position("KS", others=["3C", "4C 5C"]), 0).game
    game = after(game, play("KS"))
    assert (outcome(game), standings(game)) == (([1], [0, 2]), [1, 2, 0])


def test_nobody_resigns_before_the_deal():
    assert refused(resign, seated(), 0).code == "wrong_status"


def test_a_timeout_draws_makes_the_forced_plays_in_hand_order_and_never_shifts():
    game = position("7D 8S 8C JD", north="9H", east="4H", south="5C", stock="QC", drawn=False)
    made = time_out(game)
    assert (pile(made.game, "north"), hand(made.game)) == ("9H 8S 7D", "8C JD QC")
    assert pile(made.game, "east") == "4H"
    assert made.events[-2] == {"type": "turn_ended", "seat": 0, "reason": "timeout"}


def test_a_timeout_plays_no_more_than_the_rules_demand():
    assert hand(time_out(position("8S KS", north="9H", must_play="kings")).game) == "8S"


def test_a_timeout_can_go_out():
    assert happenings(time_out(position("KS"))) == ["card_played", "round_ended", "game_ended"]


def test_the_third_timeout_in_a_row_resigns_the_seat():
    game = position("9C", others=["9D", "9H"]).with_player(0, timeouts=1)
    assert not time_out(game).game.players[0].resigned
    assert time_out(game.with_player(0, timeouts=2)).game.players[0].resigned


def test_a_move_breaks_the_row_of_timeouts():
    game = position("9C", drawn=False).with_player(0, timeouts=2)
    assert after(game, DRAW, END_TURN).players[0].timeouts == 0


def test_a_rematch_seats_the_next_dealer_last():
    game = replace(position("2C", others=["3C", "4C", "5C"]), status="finished")
    assert [player.id for player in rematch(game).game.players] == ["id1", "id2", "id3", "id0"]
    again = rematch(game.with_player(0, resigned=True).with_player(2, points=9)).game
    assert [player.id for player in again.players] == ["id2", "id3", "id1"]
    assert (again.max_players, again.players[0].points, again.status) == (3, 0, "waiting")
