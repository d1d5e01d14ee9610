"""Noticing an outage, and working out the time that it gives back."""

import pytest

from kings_corner.games.clocks import outages
from kings_corner.games.clocks.deadlines import alarm
from kings_corner.games.clocks.downtime import deadline_after_outages
from kings_corner.games.clocks.outages import Outage
from tests.helpers.client import ok
from tests.helpers.clocks import run_due_alarms

pytestmark = pytest.mark.backends("single", "cluster")


@pytest.mark.parametrize(
    ("gaps", "deadline"),
    [
        ([(10, 90)], 160),  # before the turn, which runs from 100 to 160
        ([(90, 110)], 170),
        ([(110, 115), (120, 130)], 175),
        ([(110, 400)], 450),
        ([(159, 163)], 167),  # a player needs time to reconnect
        ([(159, 400)], 430),
        ([(110, 120), (165, 169)], 174),  # within the time that the first gave back
        ([(161, 400)], 160),  # after the time was up
    ],
)
def test_the_time_that_comes_back(gaps, deadline):
    found = [Outage(1000 * began, 1000 * ended) for began, ended in gaps]
    assert deadline_after_outages(160_000, 100_000, 60_000, found) == 1000 * deadline


def test_nobody_gets_more_than_a_turn_to_reconnect():
    assert deadline_after_outages(5000, 0, 5000, [Outage(4000, 90_000)]) == 95_000


@pytest.fixture
def lose(games, redis, tuning):
    """Pretend that no worker has been heard from for so many seconds."""
    tuning.games.outage_gap_ms = 20_000

    def pretend(match, seconds):
        queue = games.deadlines.key_beside(match.id)
        redis.decrby(outages.keys_of(queue)[1], 1000 * seconds)
        games.deadlines.beat(queue)

    return pretend


@pytest.fixture
def stored_table(games):
    return lambda match: games.store.load(match.id).table


def test_an_outage_is_given_back_once(api, games, lose, stored_table, move_deadline):
    match = api.dealt(turn_seconds=600)
    move_deadline(match, ago=-100_000)
    before = stored_table(match)
    lose(match, 50)
    assert run_due_alarms(games) == 1
    after = stored_table(match)
    gained = after.deadline - before.deadline
    assert gained == after.expires_at - before.expires_at == pytest.approx(55_000, abs=5000)
    games.deadlines.postpone(alarm(after), 1)
    assert (run_due_alarms(games), stored_table(match), games.deadlines.lease(1).jobs) == (
        1,
        after,
        [],
    )
    assert games.deadlines.lease(1).next_due == after.deadline


def test_the_bank_pays_only_for_the_time_that_the_service_was_up(api, lose, move_deadline):
    match = api.dealt(turn_seconds=60, bank_seconds=300, rules={"preset": "pagat"})
    move_deadline(match, ago=-100_000)  # so 200 seconds of the bank have passed
    lose(match, 150)
    players = ok(match.post(0, "end-turn"))["game"]["players"]
    assert players[0]["bank_seconds"] == pytest.approx(250, abs=10)


def test_a_time_without_clocks_is_no_outage(api, games, redis, tuning):
    tuning.games.outage_gap_ms = 20_000
    match = api.dealt(turn_seconds=60)
    ok(match.post(0, "resign"))
    redis.set(outages.keys_of(games.deadlines.key_beside(match.id))[1], 1)  # left by a moved slot
    later = next(
        m
        for m in iter(lambda: api.dealt(turn_seconds=60), None)
        if games.deadlines.key_beside(m.id) == games.deadlines.key_beside(match.id)
    )
    assert games.deadlines.outages(later.id) == []


def test_a_worker_stops_noting_its_uptime_when_the_last_clock_has_gone(api, games):
    match, deadlines = api.dealt(turn_seconds=60), games.deadlines
    queue = deadlines.key_beside(match.id)
    assert queue in deadlines.occupied  # at once, or the first gap would pass for an outage
    deadlines.beat(queue)
    assert queue in deadlines.occupied
    ok(match.post(0, "resign"))
    deadlines.beat(queue)
    assert queue not in deadlines.occupied
