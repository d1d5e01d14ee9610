"""Two real server processes, on one Redis and on a three-shard cluster."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime

import pytest
from redis.crc import key_slot

from tests.helpers.client import code, events_until, ok, types, won
from tests.helpers.rebuild import assert_log_tells_the_game
from tests.helpers.redis_servers import cluster as command
from tests.helpers.tools import at_once, eventually


@pytest.fixture(scope="module")
def pair(start_pair):
    return start_pair(heartbeat=300)  # none comes within a test, so only pub/sub can deliver


@pytest.fixture
def one(pair):
    return pair[0].api


@pytest.fixture
def two(pair):
    return pair[1].api


def subscriptions(backend, match):
    def count(node):
        kind = "SHARDNUMSUB" if len(backend.primaries) > 1 else "NUMSUB"
        return node.client.execute_command("PUBSUB", kind, f"kc:{{{match.id}}}:state")[1]

    return sum(map(count, backend.primaries))


def test_racing_moves_have_one_effect(one, two):
    for _ in range(5):
        match = one.dealt()
        sides = match, match.via(two)
        answers = at_once(12, lambda n, sides=sides: sides[n % 2].post(0, "draw"))
        assert [code(a) for a in answers if a.is_error] == ["already_drawn"] * 11
        assert types(match.log()).count("card_drawn") == 1


def test_racing_retries_all_get_the_one_answer(one, two):
    match = one.dealt()
    sides = match, match.via(two)
    answers = at_once(12, lambda n: sides[n % 2].post(0, "draw", key="one-key-for-them-all"))
    assert all(ok(answer) == ok(answers[0]) for answer in answers)
    assert sum("Idempotent-Replayed" in answer.headers for answer in answers) == 11


def test_twenty_joins_for_three_seats_admit_three(one, two):
    match = one.create(1, listed=True)
    sides = match, match.via(two)
    answers = at_once(20, lambda n: sides[n % 2].post(None, "players"))
    assert sorted(ok(a)["tokens"][0]["seat"] for a in answers if a.is_success) == [1, 2, 3]
    assert [code(a) for a in answers if a.is_error] == ["game_full"] * 17
    assert match.id not in one.get("/v1/games").text


def test_a_game_moves_between_instances_and_a_stream_follows_it(one, two):
    match = one.create(3, rules={"scoring": "chips", "max_rounds": 1})
    sides, events = [match, match.via(two)], []
    with sides[1].stream() as frames:
        while match.next_request():
            sides.reverse()
            game = sides[0].step()["game"]
            events += events_until(frames, game["version"])
            assert_log_tells_the_game(events, game)
        rematch = ok(match.post(0, "rematch"))
        assert [f["data"]["game_id"] for f in frames if "data" in f] == [rematch["id"]]
    assert match.get(None, "stream", after=len(events) + 1).status_code == 204


def test_resuming_from_any_event_gives_no_gap_and_no_repeat(one):
    match = won(one)
    log = match.log()
    for after in range(len(log)):
        with match.stream({"Last-Event-ID": str(after)}, after=3) as frames:
            assert events_until(frames, len(log)) == log[after:]
        page = ok(match.get(None, "events", after=after, limit=2))
        assert page["events"] == log[after : after + 2]
        assert page["next_after"] == min(after + 2, len(log))
        assert page["has_more"] == (after + 2 < len(log))


def test_a_cursor_beyond_the_version_is_stale(one):
    match = one.create()
    assert code(match.get(None, "events", after=3, wait=30)) == "stale_version"
    assert code(match.get(None, "stream", after=3)) == "stale_version"


def test_a_long_poll_answers_with_the_next_event_or_with_none(either, one, two):
    match = one.dealt()
    version = match.game()["version"]
    assert ok(match.get(1, "events", after=version, wait=1))["events"] == []
    eventually(lambda: subscriptions(either, match) == 0)
    with ThreadPoolExecutor() as pool:
        polls = [
            pool.submit(match.via(two).get, s, "events", after=version, wait=30) for s in (1, None)
        ]
        eventually(lambda: subscriptions(either, match) == 1)
        result = ok(match.post(0, "draw"))
        player, spectator = (ok(poll.result(10)) for poll in polls)
    assert player["events"] == spectator["events"] == result["events"]
    assert (player["game"], spectator["game"]) == (match.game(1), match.game())


def test_deleting_a_game_ends_its_listeners(either, one, two):
    match = one.create()
    with ThreadPoolExecutor() as pool, match.stream() as frames:
        poll = pool.submit(match.via(two).get, None, "events", after=2, wait=30)
        eventually(lambda: subscriptions(either, match) == 2)
        ok(match.delete(0))
        assert code(poll.result(10)) == list(frames)[-1][""] == "game_not_found"


def test_a_worker_has_one_pubsub_connection_a_shard_and_survives_losing_it(either, one, two):
    matches = [one.dealt() for _ in range(6)]
    with ExitStack() as stack:
        streams = [stack.enter_context(match.via(two).stream()) for match in matches]
        logs = [[] for _ in matches]
        for _ in range(3):
            eventually(lambda: all(subscriptions(either, match) for match in matches))
            cut = [node.client.client_kill_filter(_type="pubsub") for node in either.primaries]
            assert 1 <= max(cut) <= 2  # the other instance may still serve an earlier test
            versions = [match.step()["game"]["version"] for match in matches]
            for log, frames, version in zip(logs, streams, versions, strict=True):
                log += events_until(frames, version)
    assert logs == [match.log() for match in matches]


@pytest.mark.parametrize("either", ["cluster"], indirect=True)
def test_a_stream_follows_its_game_to_another_shard(either, one, two):
    match = one.dealt()
    slot, keys = key_slot(match.id.encode()), f"kc:{{{match.id}}}:*"
    source, target, _ = sorted(either.primaries, key=lambda node: not node.client.keys(keys))
    with match.via(two).stream() as frames:
        eventually(lambda: subscriptions(either, match))
        command(target, "SETSLOT", slot, "IMPORTING", command(source, "MYID"))
        command(source, "SETSLOT", slot, "MIGRATING", command(target, "MYID"))
        moving = command(source, "GETKEYSINSLOT", slot, 100)
        source.client.migrate("127.0.0.1", target.port, moving, 0, 5000)
        for node in (target, *either.primaries):
            command(node, "SETSLOT", slot, "NODE", command(target, "MYID"))
        version = match.step()["game"]["version"]
        assert events_until(frames, version) == match.log()


def test_a_timeout_fires_once_and_on_time_with_no_request(one):
    match = one.dealt(turn_seconds=5)
    game = match.game()
    with match.stream(after=game["version"]) as frames:
        events = (frame["data"] for frame in frames if "data" in frame)
        ended = next(event for event in events if event["type"] == "turn_ended")
    late = datetime.fromisoformat(ended["at"]) - datetime.fromisoformat(game["deadline"])
    assert 0 <= late.total_seconds() < 1.5
    page = ok(match.get(None, "events", after=ended["seq"] + 1, wait=2))
    assert (ended["reason"], page["events"], page["game"]["turn"]["seat"]) == ("timeout", [], 1)
    ok(match.post(0, "resign"))
