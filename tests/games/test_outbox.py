"""What must happen after a commit does, whatever dies."""

from functools import partial

import pytest

from kings_corner.games.follow_ups import FollowUp
from kings_corner.games.service import GameService
from kings_corner.games.store.outbox import Outbox
from kings_corner.games.tuning import GameTuning
from kings_corner.http.caller import Caller
from kings_corner.rules import seating
from tests.helpers.client import ok
from tests.helpers.faults import deaths, interleaved
from tests.helpers.tools import eventually

pytestmark = pytest.mark.backends("single", "cluster")


class Noting(FollowUp):
    """Notes each event's seq. `pauses` are its first answers."""

    def __init__(self, api):
        super().__init__(
            Outbox(api.service.database, api.service[GameTuning], "notes", "notes", "noter"), 4
        )
        self.noted, self.pauses = [], []
        api.service[GameService].slots.commit_hooks.append(self)

    def outbox_messages(self, change):
        return [(logged.seq, b"note") for logged in change.events]

    def carry_out(self, game_id, message, status):
        return self.pauses.pop() if self.pauses else self.noted.append((game_id, message.seq))

    def work(self):
        """One look at the queue. How many jobs are left."""
        self.runner.join()
        self.runner.start_due()
        self.runner.join()
        return self.outbox.queue.size()


@pytest.fixture(autouse=True)
def quick_reminders(tuning):
    tuning.games.outbox_remind_ms = 10


def test_it_happens_exactly_if_the_commit_did_wherever_the_worker_died(
    make_api, monkeypatch, tuning
):
    dead, living = make_api(), Noting(make_api())
    monkeypatch.setattr(Noting(dead), "finish", lambda change: None)
    tuning.games.commit_grace_ms = 0
    for dying in deaths():
        match = dead.create(1)
        dying(partial(match.post, None, "players"))
        eventually(lambda: not living.work())
        assert living.noted == [(match.id, event["seq"]) for event in match.log()]
        living.noted.clear()


def test_a_job_waits_for_a_commit_that_is_on_its_way(api, tuning):
    noting = Noting(api)
    match = api.create(1)
    assert noting.work() == 0
    noting.outbox.queue.put_new(match.id, 0)
    assert noting.work() == 1
    tuning.games.commit_grace_ms = 0
    eventually(lambda: not noting.work())


def test_a_change_that_loses_its_race_leaves_no_job(make_api):
    apis = make_api(), make_api()
    notings = list(map(Noting, apis))
    for seed in range(6):
        match = apis[0].create(1)
        interleaved(seed, *(partial(match.via(api).post, None, "players") for api in apis))
        eventually(lambda: not sum(noting.work() for noting in notings), 5)


def test_a_change_that_is_known_to_have_failed_takes_its_job_back(api):
    match, noting, games = api.create(1), Noting(api), api.service[GameService]
    stale = games.store.load(match.id)
    ok(match.post(None, "players"))
    step = seating.rename(stale.table.game, 0, "Late")
    assert games._commit(Caller(), stale, stale.table, step) is None
    noting.runner.join()
    assert noting.outbox.queue.size() == 0


def test_a_failure_is_tried_again_when_its_pause_ends(api):
    noting = Noting(api)
    noting.pauses = [60_000]
    api.create(1)
    noting.runner.join()
    now, _, due = noting.outbox.queue.lease(1)
    assert 50_000 < due - now <= 60_000


def test_a_game_that_is_held_up_keeps_one_job_and_its_order(api):
    noting = Noting(api)
    noting.pauses = [500]
    match = api.create(1)
    noting.runner.join()
    for _ in range(2):
        ok(match.post(None, "players"))
    eventually(lambda: noting.work() <= 1)
    eventually(lambda: not noting.work())
    assert noting.noted == [(match.id, seq) for seq in (1, 2, 3)]


def test_a_claim_is_one_workers_until_it_lapses(api, monkeypatch, tuning):
    noting = Noting(api)
    monkeypatch.setattr(noting, "finish", lambda change: None)
    game_id = api.create(3).id
    claim = partial(noting.outbox.claim, game_id)
    acknowledge = partial(noting.outbox.acknowledge, game_id)
    tuning.games.outbox_claim_ms = 300
    first = claim("slow").message
    assert claim("other").message is None
    assert eventually(lambda: claim("other").message) == first
    tuning.games.outbox_claim_ms = 20_000
    assert acknowledge("other", first).message.seq == 2
    assert acknowledge("slow", first).message is None
    assert noting.outbox.retry(game_id, "slow", 60_000).retry_at == 0
    assert acknowledge("other", first).message.seq == 2
