"""When a listener is woken, and what it may take from a publish."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from unittest.mock import patch

import pytest

from kings_corner.games.events.feed import Feed
from kings_corner.games.events.watching import Stream
from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import Commit, Extras, state_key
from kings_corner.http.caller import Caller
from kings_corner.infra.redis.errors import StoreUnavailable
from tests.helpers.client import QUICK_WIN, batches_of, code, ok, types, won
from tests.helpers.tools import eventually

pytestmark = pytest.mark.backends("single", "cluster")


@pytest.fixture
def feed(api):
    return api.service[Feed]


@pytest.fixture
def match(api):
    return api.dealt(deck=QUICK_WIN)


@pytest.fixture
def listener(feed, match, owned):
    """Subscribed, and up to date."""
    listener = owned(feed.listen("", match.id))
    listener.wait(5)
    assert listener.was_woken
    listener.read(0, 0)
    assert not listener.was_woken
    return listener


def seconds(work):
    start = time.monotonic()
    work()
    return time.monotonic() - start


def test_a_publish_serves_only_a_listener_who_lacks_just_that(match, listener):
    ok(match.post(0, "draw"))
    moves = [{"type": "play", "card": card} for card in ("9H", "8S")]
    version = ok(match.post(0, "moves", {"moves": moves}))["game"]["version"]
    news = eventually(lambda: listener.news(version - 2, 2))
    assert [logged.event["card"] for logged in news.events] == ["9H", "8S"]
    others = (version - 3, 9), (version - 1, 9), (version - 2, 1)
    assert [listener.news(*asked) for asked in others] == [None] * 3
    assert not listener.was_woken


def test_a_newcomer_reads_at_once_unless_it_has_the_last_change(feed, match, listener):
    before = listener.read(0, 0)
    ok(match.post(0, "draw"))
    eventually(lambda: feed.latest(match.id))
    for snapshot, must_read in ((before, True), (listener.read(0, 0), False)):
        with closing(feed.listen("", match.id)) as newcomer:
            newcomer.caught_up(snapshot)
            assert newcomer.was_woken == must_read


def test_a_change_without_an_event_and_a_deletion_send_listeners_to_the_log(api, match, listener):
    games = api.service[GameService].store
    table = games.load(match.id).table
    for change in (
        lambda: games.commit(Commit(table, []), Extras()),
        lambda: games.delete(table, Extras()),
    ):
        assert change()
        listener.wait(5)
        assert (listener.was_woken, listener.news(table.version, 9)) == (True, None)


@pytest.mark.parametrize("end", ["dismiss", "close"])
def test_nobody_waits_once_their_client_or_the_feed_has_gone(feed, listener, end):
    listener.dismiss() if end == "dismiss" else feed.close()
    assert listener.was_woken
    listener.read(0, 0)
    assert seconds(lambda: listener.wait(5)) < 4


def test_a_subscription_lasts_as_long_as_anyone_listens(feed, match, backend, tuning):
    def subscribed():
        ask = "SHARDCHANNELS" if len(backend.primaries) > 1 else "CHANNELS", state_key(match.id)
        return any(node.client.execute_command("PUBSUB", *ask) for node in backend.primaries)

    tuning.games.subscription_linger_seconds = -1
    feed.listen("", match.id).close()
    with closing(feed.listen("", match.id)) as staying:
        feed.listen("", match.id).close()
        feed.tidy()
        staying.wait(5)
        staying.read(0, 0)
        ok(match.post(0, "draw"))
        eventually(lambda: staying.was_woken and subscribed(), 3)
    feed.tidy()
    eventually(lambda: not subscribed(), 3)


def test_a_poll_from_the_past_or_the_future_does_not_wait(feed, match, listener):
    version = ok(match.post(0, "draw"))["game"]["version"]
    eventually(lambda: feed.latest(match.id))
    with patch.object(feed, "listen", side_effect=AssertionError):
        page = ok(match.get(1, "events", after=version - 1, wait=9))
        assert types(page["events"]) == ["card_drawn"]
        assert code(match.get(1, "events", after=version + 1, wait=9)) == "stale_version"


def test_a_stream_ends_with_its_reader_and_with_the_worker(api, feed, match):
    left, staying = (Stream(feed, Caller(game_id=match.id), 0, 30) for _ in range(2))
    left.dismiss()
    assert next(batches_of(left), None) is None
    batches = batches_of(staying)
    assert next(batches)
    api.service.jobs.stop()
    with pytest.raises(StoreUnavailable, match="shutting down"):
        next(batches)
    version = match.game()["version"]
    assert seconds(lambda: ok(match.get(0, "events", after=version, wait=9))) < 8


def test_a_stream_with_a_lookahead_has_the_game_and_frees_its_place(make_api):
    match = make_api(max_listeners=1).dealt(rules={"auto_draw": True})
    for _ in range(2):
        with match.stream(seat=0, lookahead=True) as frames:
            game = next(frame["data"] for frame in frames if frame.get("event") == "game")
        assert game["you"]["lookahead"]


def test_a_worker_that_stops_wakes_its_listeners_and_unsubscribes(
    api, listener, backend, until_polling
):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(listener.wait, 9)
        until_polling(api)
        api.service.jobs.stop()
        waiting.result(5)
    clients = [node.client for node in backend.primaries]
    eventually(lambda: not any(client.client_list("pubsub") for client in clients), 5)


def test_a_listener_whose_subscription_is_cut_hears_the_next_change(match, listener, backend):
    for node in backend.primaries:
        node.client.client_kill_filter(_type="pubsub")
    eventually(lambda: listener.was_woken, 5)
    version = listener.read(0, 0).table.version
    listener.wait(5)
    listener.read(0, 0)
    ok(match.post(0, "draw"))
    eventually(lambda: listener.news(version, 9), 5)


def test_a_finished_games_quiet_stream_ends_when_no_rematch_has_come(api, feed, owned, tuning):
    tuning.games.stream_linger_ms = 300
    stream = owned(Stream(feed, Caller(game_id=won(api).id), 0, 0.05))
    assert len(list(islice(batches_of(stream), 100))) < 100
