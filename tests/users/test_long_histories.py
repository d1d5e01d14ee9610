"""A user with many seats is merged and erased by several threads, with the same result."""

import threading
from unittest.mock import patch

import pytest

from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.infra.jobs.threads import in_parallel
from kings_corner.users import seat_walk
from tests.helpers.client import ok
from tests.helpers.faults import before_each_call
from tests.helpers.races import named_user
from tests.helpers.users import SECRET, SETTINGS, User

pytestmark = [pytest.mark.usefixtures("quick_erasures"), pytest.mark.settings(**SETTINGS)]


@pytest.fixture(autouse=True)
def many_threads(tuning):
    tuning.users.seats_per_thread = 2


def test_a_real_worker_merges_exports_and_erases_every_result(serve, start_redis):
    redis = start_redis()
    api = serve(redis_url=redis.url, jwt_secret=SECRET, rate_limit="off").api
    ada, guest, bo = User(api, "Adaline"), User(api), User(api)
    ok(guest.set_profile(name="Adaline"))
    played = [guest.beat(bo) for _ in range(60)]
    for match in played[::3]:
        ok(match.delete(0))
    ok(ada.merge(guest))
    assert [each["game_id"] for each in ada.export()["results"]] == [m.id for m in played[::-1]]
    assert guest.id not in str(values := redis.client.mget(redis.client.keys("*:ending")))
    assert "Adaline" in str(values)
    ok(ada.erase())
    assert "Adaline" not in str(bo.export())
    assert (ada.export()["seats"], len(bo.export()["results"])) == ([], 60)


def test_several_threads_share_the_seats(api, bo, everything):
    ada, threads = named_user(api, 0), set()
    for _ in range(9):
        ada.beat(bo)
    with before_each_call(lambda: threads.add(threading.current_thread())):
        ok(ada.erase())
    assert len(threads) > 1
    assert "Adaline" not in everything()


@pytest.mark.backends("single", "cluster")
def test_fewer_threads_work_where_each_needs_its_own_connection(api, bo, tuning):
    tuning.users.seats_per_thread = 1
    ada = User(api)
    for _ in range(17):
        ada.beat(bo)
    with patch.object(seat_walk, "in_parallel", wraps=in_parallel) as started:
        ok(ada.erase())
    is_cluster = api.service[GameService].database.is_cluster
    assert max(call.args[1] for call in started.call_args_list) == (16 if is_cluster else 18)


def test_one_game_that_fails_fails_the_erasure_but_the_rest_are_done(api, bo, redis, everything):
    ada = named_user(api, 0)
    key = state_key([ada.beat(bo) for _ in range(9)][4].id)
    state = redis.set(key, '{"format": 99}', get=True)
    assert ada.erase().json()["params"] == {"reason": "newer_format"}
    assert ["Adaline" in str(result) for result in bo.results()] == [n == 4 for n in range(9)]
    redis.set(key, state)
    ok(ada.erase())
    assert "Adaline" not in everything()


def test_each_thread_may_write_to_a_full_redis(api, bo, redis, everything):
    ada = named_user(api, 0)
    for _ in range(9):
        ada.beat(bo)
    redis.config_set("maxmemory", 1)
    try:
        ok(ada.erase())
    finally:
        redis.config_set("maxmemory", 0)
    assert "Adaline" not in everything()


@pytest.mark.parametrize("fails_here", [True, False])
def test_an_error_in_any_thread_is_raised_once_all_have_ended(fails_here):
    me, ended, failed = threading.current_thread(), [], threading.Event()

    def work():
        if (threading.current_thread() is me) == fails_here:
            failed.set()
            raise ValueError("failed")
        failed.wait()
        threading.Event().wait(0.05)
        ended.append(True)

    with pytest.raises(ValueError, match="failed"):
        in_parallel(work, 2)
    assert ended == [True]
