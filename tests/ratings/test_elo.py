"""What a game is worth, and the limits that stop farming."""

from random import Random
from statistics import mean, quantiles

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import farming
from benchmarks.rating_pool import RatingPool
from kings_corner.games.store.table import SeatRating
from kings_corner.ratings import elo
from kings_corner.rules.game import Game, Player
from kings_corner.rules.options import Rules


def finisher(id_, place, value=1500, is_provisional=False, **fields):
    return elo.Finisher(id_, SeatRating("", value, is_provisional, **fields), place)


@pytest.mark.parametrize(
    ("own", "other", "won"),
    [
        (finisher("a", 0), finisher("b", 5), {"b": 400}),
        (finisher("a", 5), finisher("b", 0), {"b": -400}),
        (finisher("a", 5), finisher("b", 5), {"b": 0}),
        (finisher("a", 0, 1900), finisher("b", 5), {"b": 73}),
        (finisher("a", 0), finisher("b", 5, 1900), {"b": 727}),
        (finisher("a", 0), finisher("b", 5, is_provisional=True), {"provisional": 100}),
        (finisher("a", 0, is_provisional=True), finisher("b", 5), {"b": 400}),
        (finisher("a", 0, 1500, True), finisher("b", 5, 1500, True), {"provisional": 400}),
        (finisher("a", 0), finisher("b", 5, is_no_show=True), {}),
        (finisher("a", 0, is_no_show=True), finisher("b", 0, is_no_show=True), {"no-shows": -400}),
    ],
)
def test_what_a_game_of_two_is_worth(own, other, won):
    assert elo.stakes(own, [other], 2) == won


@pytest.mark.parametrize(
    ("source", "balance", "amount", "counted"),
    [
        ("b", 0, 700, 700),
        ("b", 100, 400, 300),
        ("b", 700, 400, 0),
        ("b", 700, -400, -400),
        ("b", -100, -400, -300),
        ("b", -700, -400, 0),
        ("provisional", 1000, 400, 200),
        ("no-shows", -40_000, -400, -400),
    ],
)
def test_a_balance_passes_no_limit(source, balance, amount, counted):
    assert elo.within_limits({source: amount}, {source: balance}) == {source: counted}


@given(st.lists(st.lists(st.integers(0, 5), min_size=2, max_size=6, unique=True), max_size=60))
def test_games_between_settled_players_make_and_destroy_no_points(games):
    pool = RatingPool()
    pool.games.update(dict.fromkeys(range(6), elo.PROVISIONAL_GAMES))
    for order in games:
        pool.count({player: place for place, player in enumerate(order)})
    assert sum(pool.hundredths[player] for player in range(6)) == 6 * elo.START


def test_only_the_limits_keep_a_farmer_out_of_the_top_tenth():
    for is_limited in (True, False):
        honest = farming.honest_values(RatingPool(is_limited), farming.DAYS, Random(0))
        assert mean(honest) == pytest.approx(1500, abs=3)
        for how in farming.FARMERS.values():
            farmed = farming.farmed_value(RatingPool(is_limited), *how)
            assert (farmed < quantiles(honest, n=10)[-1]) == is_limited


def test_penalty_points_do_not_order_those_who_did_not_win():
    players = (
        *(Player("", "", points=points) for points in (3, 0, 9)),
        Player("", "", resigned=True),
    )
    game = Game(Rules(), 4, players, status="finished", end_reason="completed")
    assert [elo.place_of(game, seat) for seat in range(4)] == [1, 0, 1, 2]
