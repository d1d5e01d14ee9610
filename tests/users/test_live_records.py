"""Results, merges and erasure on two real instances. TRIES=300 makes the races a long run."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from uuid import uuid4

import pytest

from kings_corner.users.store.seat_index import inbox_channel, index_key
from kings_corner.users.tuning import UserTuning
from tests.helpers.client import ok
from tests.helpers.ports import free_port
from tests.helpers.races import RACES, named_user
from tests.helpers.receiver import SECRETS
from tests.helpers.redis_servers import Cluster, all_data, frozen
from tests.helpers.tools import at_once, eventually
from tests.helpers.users import SECRET, User

TRIES = int(os.environ.get("TRIES", 3))


@pytest.fixture
def start_two(serve):
    """Two instances on a Redis, whose webhooks nobody takes."""
    hooks = {"webhook_url": f"http://127.0.0.1:{free_port()}/", "webhook_secret": SECRETS[0]}
    chosen = {"jwt_secret": SECRET, "rate_limit": "off", **hooks}
    return lambda redis: at_once(2, lambda _: serve(redis_url=redis.url, **chosen))


def test_requests_on_two_instances_race_an_ending_a_merge_and_an_erasure(either, start_two):
    here, there = (instance.api for instance in start_two(either))
    for number in range(TRIES):
        account, guest, key = User(here, f"account-{number}"), User(here), str(uuid4())
        match = guest.against(other := User(here))
        requests = [
            *(partial(match.via(api).post, 1, "resign", key=key) for api in (here, there)),
            *(partial(account.via(api).merge, guest) for api in (here, there)),
        ]
        assert all(at_once(4, lambda n, requests=requests: requests[n]().is_success))
        eventually(lambda a=account, o=other: a.tally() == (1, 1) and o.tally() == (1, 0), 10)

    def race(number):
        """Whether the other request may have begun only when the erasure was over."""
        ada = named_user(here, number)
        both = list(RACES.values())[number % len(RACES)](here, ada), ada.via(there).erase
        start = time.monotonic()

        def send(n):
            time.sleep(number % 7 * n / 1000)  # varies the erasure's start by up to 6 ms
            return both[n]().status_code, time.monotonic() - start

        (status, seconds), (erased, _) = at_once(2, send)
        assert (status < 500, erased) == (True, 204)
        if is_late := seconds > UserTuning().erasure_margin_ms / 1000:
            ok(ada.erase())
        return is_late

    with ThreadPoolExecutor(3) as pool:
        late = sum(pool.map(race, range(TRIES * len(RACES))))
    print(f"{late} of {TRIES * len(RACES)} were too far apart to be judged")
    assert "Adaline" not in all_data(either)


def test_a_game_ends_and_counts_although_a_users_shard_is_away_and_the_worker_dies(
    tmp_path, owned, start_two
):
    cluster = owned(Cluster(tmp_path / "cluster", cluster_require_full_coverage="no"))
    dying, living = start_two(cluster)
    away = cluster.owner(index_key("ada"))
    subs = (sub for sub in map(str, count()) if cluster.owner(index_key(sub)) is not away)
    ada, bo = User(living.api, "ada"), User(living.api, *islice(subs, 1))
    match = eventually(lambda: cluster.holder(made := ada.against(bo)) is not away and made)
    lost = eventually(lambda: cluster.holder(made := bo.create()) is away and made)
    home = cluster.owner(channel := inbox_channel(bo.id))
    pool = ThreadPoolExecutor()
    with frozen(away):
        ok(match.via(dying.api).post(1, "resign"))
        dying.stop(signal.SIGKILL)
        eventually(lambda: bo.tally() == (1, 0))
        assert [result["game_id"] for result in bo.results()] == [match.id]
        inbox = bo.inbox()
        assert lost.id not in str(inbox)
        poll = pool.submit(bo.inbox, cursor=inbox["cursor"], wait=30)
        eventually(lambda: home.client.pubsub_shardnumsub(channel)[0][1])
    assert lost.id in str(poll.result(20))
    eventually(lambda: ada.get("/v1/me").is_success and ada.tally() == (1, 1), 40)
    assert (bo.tally(), ada.games(finished=True)) == ((1, 0), [match.id])
