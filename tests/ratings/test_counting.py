"""A change counts exactly once, whatever repeats, dies, merges or is erased meanwhile."""

from functools import partial

import pytest

from kings_corner.ratings.counting import Counting
from kings_corner.ratings.store.ratings import Ratings
from kings_corner.users.results import Results
from kings_corner.users.store.keys import user_hash
from tests.helpers.client import ok
from tests.helpers.faults import deaths, interleaved
from tests.helpers.ratings import board, changes, rated_game, rated_win, rating, settled
from tests.helpers.users import ADMIN, SETTINGS, User

pytestmark = [pytest.mark.settings(**SETTINGS), pytest.mark.usefixtures("quick_erasures")]
on_both = pytest.mark.backends("single", "cluster")


@pytest.fixture(autouse=True)
def guests_may_play(monkeypatch):
    """So it is for a guest who played rated games before the service was given a sign-in."""
    monkeypatch.setattr("kings_corner.ratings.providers_of", lambda settings: ())


@pytest.fixture
def count_late(api, catch_up):
    """Counts what a dead worker left uncounted, as another worker would."""
    runner = api.service[Counting].runner
    return lambda: (catch_up(), runner.start_due(), runner.join())


@pytest.fixture
def uncounted(api, monkeypatch):
    """A win whose worker dies just after the game's last commit."""

    def win(winner, loser):
        with monkeypatch.context() as patched:
            for kind in (Counting, Results):
                patched.setattr(api.service[kind], "finish", lambda change: None)
            return rated_win(winner, loser)

    return win


@on_both
def test_it_counts_once_wherever_the_worker_dies(api, count_late):
    for dying in deaths():
        ada, bo = settled(User(api), 1600), settled(User(api), 1600, games=9)
        match = rated_game(ada, bo)
        resign = partial(match.post, 1, "resign", key="one-key-for-both-attempts")
        dying(resign)
        ok(resign())
        count_late()
        assert (rating(ada), rating(bo), changes(bo)) == ((1601, 11), (1596, 10), [-4])
        assert [value for *_, value in board(ada, view="played_with")] == [1601, 1596]


@pytest.mark.parametrize("seed", range(6))
def test_games_that_end_at_once_all_count_and_pass_no_limit(api, seed):
    ada, bo, cy = (settled(User(api)) for _ in range(3))
    matches = [rated_game(ada, other) for other in (bo, bo, cy)]
    interleaved(seed, *(partial(match.post, 1, "resign") for match in matches))
    assert (rating(ada), rating(bo)) == ((1508, 13), (1496, 12))
    assert [value for *_, value in board(ada)] == [1508, 1496, 1496]


def test_a_merge_keeps_the_rating_with_more_games_and_only_its_changes(api, ada, bo):
    cy, fewer = User(api), User(api)
    for winner, loser in ((ada, cy), (cy, bo), (cy, bo), (fewer, User(api)), (fewer, cy)):
        rated_win(winner, loser)
    assert ok(ada.merge(bo))["rating"] == {"value": 1492, "games": 2, "provisional": True}
    ok(ada.merge(fewer))
    dropped = 0, "merged"
    assert (rating(ada), changes(ada)) == ((1492, 2), [dropped, dropped, -4, -4, dropped])


def test_a_rating_takes_its_balances_through_a_merge(api, ada, bo):
    cy, dee = settled(User(api)), settled(User(api))
    rated_win(settled(ada), dee)
    rated_win(settled(bo, games=20), cy)
    ok(ada.merge(bo))
    rated_win(ada, cy)
    rated_win(ada, dee)
    assert changes(ada)[:2] == [4, (0, "opponent_limit")]


def test_a_guests_game_cannot_be_merged_into_another_rating_just_before_it_is_won(api, ada, bo):
    match = rated_game(bo, cy := User(api))
    ok(settled(ada).merge(bo))
    ok(match.post(1, "resign"))
    assert (rating(ada), changes(ada), changes(cy)) == ((1500, 10), [(0, "merged")], [-4])


def test_a_game_that_is_counted_late_counts_once_wherever_a_merge_has_died(
    api, uncounted, count_late
):
    for number, dying in enumerate(deaths()):
        account, guest = User(api, f"account-{number}"), settled(User(api), 2000 + 10 * number)
        uncounted(guest, settled(User(api), 2000 + 10 * number))
        dying(partial(account.merge, guest))
        count_late()
        ok(account.merge(guest))
        assert (rating(account), changes(account)) == ((2004 + 10 * number, 11), [4])
        best = ok(account.get("/v1/leaderboard", limit=2))["entries"]
        assert [(entry["rank"], entry["is_you"]) for entry in best] == [(1, True), (2, False)]


@pytest.mark.parametrize("seed", range(10))
def test_a_game_that_ends_during_a_merge_counts_once(api, ada, bo, count_late, seed):
    match = rated_game(settled(bo), settled(User(api)))
    interleaved(seed, partial(ada.merge, bo), partial(match.post, 1, "resign"))
    count_late()
    assert (rating(ada), changes(ada)) == ((1504, 11), [4])
    assert [value for *_, value in board(ada)] == [1504, 1496]


def test_a_message_that_comes_again_after_a_merge_is_not_counted_again(
    api, ada, bo, count_late, monkeypatch
):
    with monkeypatch.context() as patched:
        outbox = api.service[Counting].outbox
        patched.setattr(outbox, "acknowledge", lambda *_: 1 / 0)
        rated_win(bo, User(api))
    ok(ada.merge(bo))
    count_late()
    assert rating(ada) == (1504, 1)


def test_a_result_shows_no_change_until_it_is_counted(
    api, ada, bo, uncounted, catch_up, count_late
):
    uncounted(ada, bo)
    catch_up()
    assert changes(ada) == [None]
    count_late()
    assert changes(ada) == [4]


@on_both
def test_an_erasure_takes_the_rating_and_a_late_count_does_not_bring_it_back(
    api, ada, bo, uncounted, count_late, keys, everything
):
    rated_win(settled(ada), settled(User(api)))
    uncounted(ada, settled(bo))
    running = rated_game(ada, cy := settled(User(api)))
    ok(ada.erase())
    rated_game(ada, User(api))  # which gives her a new rating
    count_late()
    assert (rating(ada), changes(ada), changes(bo), changes(cy)) == (None, [], [-4], [4])
    ok(ada.erase())
    parts = {key.rpartition(":")[2] for key in keys(f"kc:user:{user_hash(ada.id)}:*")}
    assert parts <= {"erased", "counted"}
    assert running.game()["winners"] == [1]
    assert len(board(bo)) == 3


@pytest.mark.parametrize("seed", range(10))
def test_sitting_down_during_an_erasure_leaves_no_rating(api, ada, tuning, seed):
    tuning.users.erasure_margin_ms, begun = 100, []

    def erase():
        while not begun:
            api.service.database.ping()  # which gives way
        return api.send("DELETE", f"/v1/admin/users/{ada.id}", token=ADMIN)

    sit = partial(ada.post, "/v1/quick-match", {"rated": True})
    sat, erased = interleaved(seed, lambda: begun.append(True) or sit(), erase)
    assert (sat.status_code in (201, 403, 404), erased.status_code) == (True, 204)
    assert api.service[Ratings].read(ada.id).rating is None
