"""Who is on the leaderboard, in what order, and paging through it."""

from functools import partial

import pytest

from kings_corner.ratings.leaderboard import Leaderboard
from kings_corner.ratings.store.board import KEY
from kings_corner.users.store.keys import user_hash, user_key
from tests.helpers.client import code, ok, wrong_fields
from tests.helpers.faults import interleaved
from tests.helpers.meetings import ban
from tests.helpers.ratings import board, rated_win, settled
from tests.helpers.tools import eventually
from tests.helpers.users import SETTINGS, User

pytestmark = [pytest.mark.settings(**SETTINGS), pytest.mark.usefixtures("quick_erasures")]
on_both = pytest.mark.backends("single", "cluster")

PATH = "/v1/leaderboard"


@pytest.fixture
def listed(api):
    """Lists a user for each value, and calls them P0, P1 and so on."""

    def users(*values):
        made = [settled(User(api, f"user-{n}"), value) for n, value in enumerate(values)]
        for number, user in enumerate(made):
            ok(user.set_profile(name=f"P{number}"))
        return made

    return users


@pytest.fixture
def run_jobs(api):
    runner = api.service[Leaderboard].runner
    return lambda: (runner.start_due(), runner.join())


def all_pages(user, **params):
    entries, cursor = [], {}
    while True:
        page = ok(user.get(PATH, **params, **cursor))
        entries += page["entries"]
        if "next_cursor" not in page:
            return entries
        cursor = {"cursor": page["next_cursor"]}


def test_it_lists_settled_players_best_first_with_no_user_id(api, listed):
    ada, bo = listed(1490, 1520)
    ok(bo.set_profile(name="<b>Bo</b>", avatar="owl"))
    nameless, new = settled(User(api, "cy"), 1400, games=31), settled(User(api), 1600, games=9)
    assert ok(ada.get(PATH)) == {
        "entries": [
            {"rank": 1, "name": "<b>Bo</b>", "avatar": "owl", "rating": 1520, "games": 10}
            | {"is_you": False},
            {"rank": 2, "name": "P0", "rating": 1490, "games": 10, "is_you": True},
            {"rank": 3, "name": "Player", "rating": 1400, "games": 31, "is_you": False}
            | {"default_name": True},
        ]
    }
    assert board(new) == board(nameless)
    assert code(api.get(PATH)) == "token_required"


def test_a_name_that_has_been_forbidden_since_is_not_shown(make_api, listed):
    (user,) = listed(1500)
    ok(user.set_profile(name="Rotter"))
    stricter = make_api(**SETTINGS, forbidden_words=("rotter",))
    assert board(user.via(stricter)) == [(1, "Player", 1500)]


@on_both
@pytest.mark.parametrize("limit", [1, 2, 3, 7, 8])
def test_ties_share_a_rank_and_no_page_repeats_or_skips_one(listed, limit):
    users = listed(1500, 1510, 1500, 1500, 1499, 1500, 1510)
    entries = all_pages(users[0], limit=limit)
    assert [entry["rank"] for entry in entries] == [1, 1, 3, 3, 3, 3, 7]
    assert sorted(entry["name"] for entry in entries) == [f"P{n}" for n in range(7)]


def test_a_page_goes_on_from_its_cursor_even_if_that_player_has_gone(listed):
    users = listed(1500, 1500, 1500, 1500)
    first = ok(users[0].get(PATH, limit=2))
    names = [entry["name"] for entry in first["entries"]]
    ok(users[int(names[1][1])].erase())
    names += [name for _, name, _ in board(users[0], cursor=first["next_cursor"] + "\n")]
    assert sorted(names) == ["P0", "P1", "P2", "P3"]


def test_around_me_puts_me_in_the_middle_or_where_i_would_be(api, listed):
    users = listed(*range(1540, 1460, -10))

    def ranks(user, **params):
        return [rank for rank, *_ in board(user, view="around_me", limit=3, **params)]

    assert [ranks(users[n]) for n in (0, 1, 2, 7)] == [[1, 2, 3], [1, 2, 3], [2, 3, 4], [7, 8]]
    assert (ranks(User(api)), ranks(settled(User(api), 1525, 3))) == ([5, 6, 7], [2, 3, 4])
    entries = all_pages(users[4], view="around_me", limit=3)
    assert [entry["rank"] for entry in entries] == [4, 5, 6, 7, 8]


def test_around_me_always_shows_me_among_many_who_tie(listed):
    for user in listed(*[1500] * 6):
        (entry,) = ok(user.get(PATH, view="around_me", limit=1))["entries"]
        assert entry["is_you"]


def test_played_with_has_me_and_my_opponents_with_their_ranks_on_the_whole_board(api, listed):
    _, bo, ada, _, cy = listed(1700, 1600, 1500, 1400, 1300)
    for other in (bo, bo, cy, User(api)):
        ada.beat(other)
    entries = all_pages(ada, view="played_with", limit=2)
    assert [(entry["rank"], entry["name"]) for entry in entries] == [
        (2, "P1"),
        (3, "P2"),
        (5, "P4"),
    ]
    assert board(User(api), view="played_with") == []


@pytest.mark.parametrize("query", [{"view": "best"}, {"limit": 101}, {"cursor": "1e3"}])
def test_a_bad_query_names_its_field(ada, query):
    assert wrong_fields(ada.get(PATH, **query)) == list(query)


@on_both
@pytest.mark.parametrize("remove", [User.erase, ban])
def test_an_erased_or_banned_user_is_gone_from_the_ranks_at_once(api, listed, redis, remove):
    gone, _, cy = listed(1520, 1510, 1500)
    ok(remove(gone))
    assert board(cy, view="around_me", limit=1) == [(2, "P2", 1500)]
    assert (redis.zcard(KEY), api.service[Leaderboard].queue.size()) == (2, 2)


def test_a_user_is_back_when_their_ban_is_lifted_or_runs_out(listed, run_jobs, redis):
    ada, bo = listed(1520, 1510)
    ok(ban(ada))
    ok(ban(ada, "DELETE"))
    assert len(board(bo)) == 2
    ok(ban(ada, seconds=60))
    run_jobs()
    assert len(board(bo)) == 1
    redis.pexpire(user_key(ada.id, "banned"), 200)
    ada.api.service[Leaderboard].refresh(ada.id)
    eventually(lambda: run_jobs() and len(board(bo)) == 2)


def test_a_user_who_has_not_played_for_long_leaves_the_ranks_until_they_do(
    api, listed, tuning, run_jobs, redis
):
    ada, bo = listed(1520, 1510)
    tuning.ratings.listed_ms = 300
    settled(ada, 1520)
    eventually(lambda: run_jobs() and redis.zcard(KEY) == 1)
    assert api.service[Leaderboard].queue.size() == 1
    tuning.ratings.listed_ms = 3600_000
    redis.hset(user_key(ada.id, "rating"), "played_at", 1)
    rated_win(ada, bo)
    assert board(bo) == [(1, "P0", 1524), (2, "P1", 1506)]


def test_a_row_that_was_left_behind_is_never_shown_and_goes_when_it_is_met(listed, redis):
    gone, bo, _ = listed(1520, 1520, 1500)
    redis.delete(user_key(gone.id, "rating"))
    assert board(bo) == [(1, "P1", 1520), (2, "P2", 1500)]
    assert redis.zscore(KEY, user_hash(gone.id)) is None


@pytest.mark.parametrize("seed", range(12))
def test_a_ban_that_meets_a_refresh_leaves_no_row(api, listed, redis, seed):
    (ada,) = listed(1500)
    interleaved(seed, partial(api.service[Leaderboard].refresh, ada.id), partial(ban, ada))
    assert redis.zcard(KEY) == 0
