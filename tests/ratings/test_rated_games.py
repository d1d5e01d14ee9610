"""Asking for a rated game, and what its result does to the players' ratings."""

import json

import pytest

from kings_corner.games.store.game_store import state_key
from tests.helpers.client import Match, code, ok, wrong_fields
from tests.helpers.meetings import ban
from tests.helpers.ratings import changes, rated_game, rated_win, rating, settled
from tests.helpers.users import ADMIN, SECRET, User

pytestmark = pytest.mark.settings(rate_limit="off", admin_keys=(ADMIN,))


@pytest.fixture
def users(api):
    return [User(api) for _ in range(4)]


def test_a_rated_game_moves_both_ratings_and_says_so_everywhere(users):
    ada, bo, cy, _ = users
    match = rated_game(ada, bo)
    assert (match.game()["rated"], rating(ada), rating(cy)) == (True, None, None)
    winner, loser = (ada, bo) if match.play_out().game()["winners"] == [0] else (bo, ada)
    assert [player["rating"] for player in match.game()["players"]] == [1500, 1500]
    assert (changes(winner), changes(loser)) == ([4], [-4])
    assert ok(winner.get("/v1/me"))["rating"] == {"value": 1504, "games": 1, "provisional": True}
    assert ok(cy.get(f"/v1/users/{loser.id}"))["rating"]["value"] == 1496


def test_other_games_and_a_rematch_are_not_rated(users, redis):
    ada, bo, cy, _ = users
    waiting = ada.quick(rated=True)
    assert (waiting["rated"], "rating" in waiting["players"][0]) == (True, False)
    ordinary = bo.quick()
    assert (ordinary["rated"], ordinary["id"] == waiting["id"]) == (False, False)
    formats = [json.loads(redis.get(state_key(g["id"])))["format"] for g in (ordinary, waiting)]
    assert formats == [6, 8]
    first = rated_win(bo, cy)
    again = Match(bo.api, ok(first.post(0, "rematch"))["id"], first.tokens)
    assert ok(first.post(1, "rematch"))["rated"] is False
    ok(again.post(1, "resign"))
    assert (changes(bo), rating(bo)) == ([None, 4], (1504, 1))


@pytest.mark.parametrize(
    ("asked", "fields"),
    [
        ({"bot": "easy"}, ["bot"]),
        ({"rules": {"hints": True}}, ["rules.hints"]),
        ({"rules": {"preset": "pagat"}, "bot": "hard"}, ["rules.preset", "bot"]),
        ({"rules": {"tuck": True, "max_rounds": 2}}, ["rules.tuck", "rules.max_rounds"]),
    ],
)
def test_only_one_classic_round_between_humans_can_be_rated(users, asked, fields):
    assert wrong_fields(users[0].post("/v1/quick-match", {"rated": True, **asked})) == fields
    assert users[0].games() == []
    assert users[0].quick(**asked)["rated"] is False


def test_auto_draw_and_undo_may_differ(users):
    rules = {"auto_draw": True, "undo": True, "hints": False, "preset": "classic"}
    assert rated_game(*users[:2], rules=rules, bank_seconds=60).game()["rated"]


def test_where_there_is_a_sign_in_guests_play_only_unrated(make_api):
    api = make_api(jwt_secret=SECRET)
    assert code(User(api).post("/v1/quick-match", {"rated": True})) == "forbidden"
    assert User(api, "ada").quick(rated=True)["rated"]
    assert User(api).quick()["status"] == "waiting"


def test_a_banned_user_gets_no_seat_and_no_rating(users, keys):
    ok(ban(users[0]))
    assert code(users[0].post("/v1/quick-match", {"rated": True})) == "banned"
    assert keys("*:rating") == []


def test_a_players_rating_is_the_one_at_the_deal(users):
    ada, bo, cy, _ = users
    waiting = Match(ada.api, ada.quick(rated=True)["id"], {0: ada.token, 1: cy.token})
    rated_win(ada, bo)
    cy.quick(rated=True)
    rated_win(ada, bo)
    ok(waiting.post(1, "resign"))
    assert [player["rating"] for player in waiting.game()["players"]] == [1504, 1500]


def test_games_that_overlap_all_add_up(users):
    ada, *others = (settled(user, 1500 + 70 * n) for n, user in enumerate(users))
    matches = [rated_game(ada, other) for other in others]
    for match in matches:
        ok(match.post(1, "resign"))
    assert (changes(ada), rating(ada)) == ([6, 5, 5], (1516, 13))  # from 4.80, 5.53 and 6.16


def test_a_rating_is_provisional_for_ten_games_and_beating_it_earns_little(users):
    ada, bo = settled(users[0]), settled(users[1], games=8)
    for _ in range(2):
        assert ok(bo.get("/v1/me"))["rating"]["provisional"]
        rated_win(ada, bo)
    assert ok(bo.get("/v1/me"))["rating"]["provisional"] is False
    assert changes(ada) == [1, 1]


def test_a_second_win_in_a_row_over_one_opponent_changes_nothing_and_says_why(users):
    ada, bo = map(settled, users[:2])
    for pair in ((ada, bo), (ada, bo), (bo, ada)):
        rated_win(*pair)
    assert changes(ada) == [-4, (0, "opponent_limit"), 4]
    assert changes(bo) == [4, (0, "opponent_limit"), -4]


def test_fresh_guests_together_give_only_so_much(api, users):
    for _ in range(6):
        rated_win(users[0], User(api))
    assert rating(users[0]) == (1512, 6)


@pytest.mark.backends("single", "cluster")
def test_two_users_fourth_game_in_a_day_is_unrated_from_its_deal(users, tuning):
    ada, bo, *_ = users
    matches = [rated_game(ada, bo) for _ in range(3)] + [rated_game(bo, ada)]
    shown = [(game["rated"], game.get("unrated_reason")) for game in map(Match.game, matches)]
    assert shown == [(True, None)] * 3 + [(False, "played_too_often")]
    for match in matches:
        ok(match.post(1, "resign"))
    assert (changes(ada), rating(ada)) == ([(0, "played_too_often"), 4, 4, 4], (1512, 3))
    tuning.ratings.pair_window_ms = 1
    assert rated_game(ada, bo).game()["rated"]


def test_at_a_larger_table_only_the_pair_that_has_met_too_often_is_left_out(users):
    ada, bo, cy = map(settled, users[:3])
    for _ in range(3):
        rated_game(ada, bo)
    match = rated_game(ada, bo, cy)
    for seat in (1, 2):
        ok(match.post(seat, "resign"))
    assert match.game()["rated"]
    note = "played_too_often"
    assert [changes(user) for user in (ada, bo, cy)] == [[(2, note)], [(0, note)], [-2]]


def test_the_winner_is_first_one_who_resigns_is_last_and_the_others_tie(users):
    match = rated_game(*map(settled, users))
    ok(match.post(3, "resign"))
    winners = match.play_out().game()["winners"]
    ahead = [1 + 3 * (seat in winners) - len(winners) for seat in range(3)]
    assert [changes(user) for user in users] == [[round(4 * n / 3)] for n in (*ahead, -3)]


def test_a_no_show_loses_every_time_and_nobody_gains(users, time_out):
    ada, bo = map(settled, users[:2])
    for _ in range(2):
        match = rated_game(ada, bo)
        while match.game()["turn"]["seat"] == 0:
            match.step()
        time_out(match)
    assert (changes(bo), rating(bo)) == ([-4, -4], (1492, 12))
    assert (changes(ada), rating(ada)) == ([(0, "opponent_no_show")] * 2, (1500, 10))


@pytest.mark.parametrize("resigns", [False, True])
def test_a_player_who_came_and_then_ran_out_of_time_is_beaten(users, time_out, resigns):
    match = rated_game(*map(settled, users[:2]))
    late = match.game()["turn"]["seat"]
    ok(match.post(late, "draw"))
    while (game := match.game())["status"] == "playing":
        if resigns and game["players"][late]["timeouts"]:
            ok(match.post(late, "resign"))
        elif game["turn"]["seat"] == late:
            time_out(match)
        else:
            match.step()
    assert game["players"][late]["resigned"]
    assert (changes(users[late]), changes(users[1 - late])) == ([-4], [4])


def test_a_table_that_is_dealt_at_its_deadline_is_rated_for_those_who_stayed(users, time_out):
    ada, bo, cy, _ = users
    tables = [user.quick(rated=True, max_players=4) for user in (cy, ada, bo)]
    ok(cy.leave(tables[0]))
    match = Match(ada.api, tables[0]["id"], {0: ada.token, 1: bo.token})
    time_out(match)
    ok(match.post(1, "resign"))
    assert [rating(user) for user in (ada, bo, cy)] == [(1504, 1), (1496, 1), None]


@pytest.mark.usefixtures("quick_erasures")
def test_an_erasure_does_not_make_a_user_a_new_opponent(users):
    ada, bo = settled(users[0]), users[1]
    for _ in range(4):
        rated_win(ada, settled(bo))
        ok(bo.erase())
    assert changes(ada) == [(0, "played_too_often"), *[(0, "opponent_limit")] * 2, 4]


@pytest.mark.usefixtures("quick_erasures")
def test_opponents_who_lose_by_being_erased_together_give_only_so_much(api, users):
    ada = settled(users[0])
    for _ in range(6):
        rated_game(ada, bo := settled(User(api)))
        ok(bo.erase())
    assert rating(ada) == (1512, 16)


def test_a_void_result_changes_no_rating(users, time_out):
    match = rated_game(*map(settled, users[:3]))
    absent = match.game()["turn"]["seat"]
    leaving, left_alone = (absent + 1) % 3, users[(absent + 2) % 3]
    ok(match.post(leaving, "resign"))
    time_out(match)
    assert left_alone.results()[0]["outcome"] == "void"
    assert (changes(left_alone), rating(left_alone)) == ([(0, "opponent_no_show")], (1500, 10))
