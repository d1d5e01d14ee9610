"""A user's record of puzzles: what counts, the streak, and merging and erasing it."""

from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from kings_corner.puzzles.catalog import all_puzzles
from kings_corner.users.store.keys import user_key
from tests.helpers.client import code, ok
from tests.helpers.faults import deaths, interleaved
from tests.helpers.puzzles import daily, record, reveal, solution, solve
from tests.helpers.users import SETTINGS, User

pytestmark = [pytest.mark.settings(**SETTINGS), pytest.mark.usefixtures("quick_erasures")]
on_both = pytest.mark.backends("single", "cluster")

ONE, TWO, THREE = ({"id": puzzle.id} for puzzle in all_puzzles()[-3:])  # never the daily one


@pytest.fixture
def at(tuning):
    """Sets the time, in UTC, to a day and an hour of March 2027."""

    def set_time(day, hour=12, minute=0):
        moment = datetime(2027, 3, 1, hour, minute, tzinfo=UTC) + timedelta(days=day - 1)
        tuning.puzzles.now = lambda: moment

    return set_time


@pytest.fixture
def solve_daily(api):
    return lambda user, day: ok(solve(user, daily(api, f"2027-03-{day:02}")))


@on_both
def test_a_puzzle_counts_once_and_only_when_it_is_solved(api, ada, bo):
    moves = solution(api, ONE)["moves"]
    ok(ada.post(f"/v1/puzzles/{ONE['id']}/try", {"moves": moves[:-1]}))
    assert record(ada) == (0, 0, 0)
    for puzzle in (ONE, ONE, TWO):
        assert ok(solve(ada, puzzle))["status"] == "solved"
    assert (record(ada), record(bo)) == ((2, 0, 0), (0, 0, 0))
    assert ok(ada.set_profile(name="Ada"))["puzzles"]["solved"] == 2
    assert "puzzles" not in ok(bo.get("/v1/users/ada"))


def test_a_puzzle_that_was_revealed_first_does_not_count(api, ada, at):
    at(1)
    for first, then, puzzle in ((reveal, solve, daily(api)), (solve, reveal, ONE)):
        ok(first(ada, puzzle)), ok(then(ada, puzzle))
    assert record(ada) == (1, 0, 0)


@pytest.mark.parametrize("seed", range(5))
def test_a_double_tap_counts_once(api, ada, at, seed):
    at(1)
    tap = partial(ada.post, f"/v1/puzzles/{daily(api)['id']}/try", solution(api, daily(api)))
    assert [ok(answer)["status"] for answer in interleaved(seed, tap, tap)] == ["solved"] * 2
    assert record(ada) == (1, 1, 1)


def test_a_token_that_is_no_longer_good_is_refused_so_that_no_solve_is_lost(api, ada, bo):
    ok(ada.merge(bo))
    assert code(solve(bo, ONE)) == code(reveal(bo, ONE)) == "invalid_token"
    ada.token += "x"
    assert code(solve(ada, ONE)) == "invalid_token"


def test_so_is_a_token_that_is_no_users(api, ada):
    for token in (f'"{ada.token}"', "undefined", api.create().tokens[0]):
        ada.token = token
        answers = solve(ada, ONE), reveal(ada, ONE), ada.get("/v1/puzzles/next")
        assert [code(answer) for answer in answers] == ["invalid_token"] * 3


def test_the_streak_grows_and_is_0_only_once_a_date_has_ended_everywhere(ada, at, solve_daily):
    for day in (1, 2, 3):
        at(day)
        solve_daily(ada, day)
    at(5, 11, 59)  # when it is still the 4th at UTC-12
    assert record(ada) == (3, 3, 3)
    at(5, 12)
    assert record(ada) == (3, 0, 3)
    solve_daily(ada, 4)  # which is open, and counts as solved, but is too late for the streak
    solve_daily(ada, 5)
    assert record(ada) == (5, 1, 3)


def test_a_traveller_keeps_their_streak_across_the_date_line_and_in_any_order(ada, at, solve_daily):
    at(1, 10)  # the first minute of the 2nd at UTC+14
    solve_daily(ada, 2)
    at(4, 11, 59)  # the last minute of the 3rd at UTC-12, and the 5th at UTC+14
    solve_daily(ada, 5)
    assert record(ada) == (2, 1, 1)
    solve_daily(ada, 3)
    assert record(ada) == (3, 2, 2)
    solve_daily(ada, 4)
    assert record(ada) == (4, 4, 4)


@pytest.mark.parametrize(("earlier", "solved"), [(solve, 1), (reveal, 0)])
def test_a_puzzle_met_long_before_its_date_keeps_the_streak(api, ada, at, earlier, solved):
    at(20)
    puzzle = daily(api)
    at(1)
    ok(earlier(ada, puzzle))
    at(20)
    assert record(ada) == (solved, 0, 0)
    ok(solve(ada, puzzle))
    assert record(ada) == (solved, 1, 1)


def test_next_gives_new_puzzles_first_then_the_daily_then_revealed_ones(api, ada, at, redis):
    at(7, 13)  # a Sunday, and already Monday somewhere
    hard = [{"id": puzzle.id} for puzzle in all_puzzles() if puzzle.level == "hard"]
    today, new, revealed = {"id": daily(api)["id"]}, *hard[-2:]
    others = {p["id"]: "solved" for p in hard if p not in (today, new, revealed)}
    redis.hset(user_key(ada.id, "puzzles"), mapping=others)
    ok(reveal(ada, revealed))
    for expected in (new, today):
        given = {ok(ada.get("/v1/puzzles/next", level="hard"))["id"] for _ in range(20)}
        assert given == {expected["id"]}
        ok(solve(ada, expected))
    assert ok(ada.get("/v1/puzzles/next", level="hard"))["id"] == revealed["id"]
    redis.hset(user_key(ada.id, "puzzles"), revealed["id"], "solved")
    assert "every hard puzzle" in ada.get("/v1/puzzles/next", level="hard").json()["detail"]
    assert ok(ada.get("/v1/puzzles/next"))["level"] != "hard"


def test_only_something_new_counts_towards_the_daily_limit(make_api):
    ada = User(make_api(daily_limit=2))
    assert [solve(ada, p).status_code for p in (ONE, ONE, TWO, THREE, TWO)] == [
        *(200, 200, 200, 429, 200)
    ]


def test_it_expires_with_the_record(api, ada, redis):
    puzzles, profile = user_key(ada.id, "puzzles"), user_key(ada.id, "record")
    ok(solve(ada, ONE)), ok(ada.set_profile(name="Ada"))
    for request in (partial(solve, ada, TWO), partial(ada.set_profile, name="Ada L.")):
        redis.expire(puzzles, 100), redis.expire(profile, 100)
        ok(request())
        assert min(redis.ttl(puzzles), redis.ttl(profile)) > api.service.settings.user_ttl - 60


@on_both
def test_a_merge_joins_both_records_whenever_its_worker_dies(api, at, solve_daily, keys):
    for number, dying in enumerate(deaths()):
        account, guest = User(api, f"account {number}"), User(api)
        for day, user in enumerate((account, guest, account), 1):
            at(day)
            solve_daily(user, day)
        ok(solve(account, ONE)), ok(reveal(guest, ONE))
        ok(reveal(account, TWO)), ok(solve(guest, TWO))
        ok(reveal(guest, THREE))
        dying(partial(account.merge, guest))
        assert tuple(ok(account.merge(guest))["puzzles"].values()) == (5, 3, 3)
        ok(solve(account, THREE))
        assert record(account) == (5, 3, 3)
        assert len(keys("*:puzzles")) == number + 1


@pytest.mark.parametrize("seed", range(8))
def test_a_solve_that_meets_a_merge_is_kept_or_refused(api, ada, bo, keys, seed):
    solved, merged = interleaved(seed, partial(solve, bo, ONE), partial(ada.merge, bo))
    ok(merged)
    assert record(ada)[0] == len(keys("*:puzzles")) == solved.is_success


@on_both
def test_an_erasure_takes_it_all(api, ada, bo, keys):
    ok(solve(ada, ONE)), ok(solve(bo, TWO)), ok(ada.merge(bo)), ok(ada.erase())
    assert (keys("*:puzzles"), record(ada)) == ([], (0, 0, 0))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("merging", [False, True])
def test_no_request_that_meets_an_erasure_brings_it_back(api, ada, bo, tuning, keys, seed, merging):
    tuning.users.erasure_margin_ms = 100
    ok(solve(bo, TWO))
    request = partial(ada.post, f"/v1/puzzles/{ONE['id']}/try", solution(api, ONE))
    request, begun = partial(ada.merge, bo) if merging else request, []

    def erase():  # a request that begins after the erasure may start a new record
        while not begun:
            api.service.database.ping()  # which gives way
        return ada.erase()

    _, erased = interleaved(seed, lambda: begun.append(True) or request(), erase)
    ok(erased)
    assert user_key(ada.id, "puzzles") not in keys("*:puzzles")


def test_a_guest_whose_puzzles_are_half_merged_cannot_be_erased(api):
    for dying in deaths():
        guest = User(api)
        ok(solve(guest, ONE))
        account = User(api, guest.id[-8:])
        dying(partial(account.merge, guest))
        path = f"/v1/admin/users/{guest.id}"
        erased = api.send("DELETE", path, token=SETTINGS["admin_keys"][0])
        is_begun = not guest.get("/v1/me").is_success
        ok(account.merge(guest))
        assert record(account)[0] == is_begun, erased.text
