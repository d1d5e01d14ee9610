"""What keeps listeners from harming an instance."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from kings_corner.games.events.feed import Feed
from kings_corner.games.events.watching import STREAM_PAGE, Stream
from kings_corner.http.caller import Caller
from tests.helpers.client import batches_of, code, events_until, ok
from tests.helpers.tools import eventually
from tests.helpers.users import User


def test_listeners_are_capped_and_departed_ones_make_room(single, serve):
    instance = serve(redis_url=single.url, max_listeners=3, heartbeat=1)
    match = instance.api.dealt()
    version = match.game()["version"]
    with ExitStack() as stack:
        streams = [stack.enter_context(match.stream(after=version)) for _ in range(3)]
        assert all(next(frames) == {"": "waiting"} for frames in streams)
        assert instance.metric("kings_listeners") == 3
        with match.stream() as frames:
            assert [frame[""] for frame in frames] == ["too_many_listeners"]
        assert code(match.get(None, "events", after=version, wait=5)) == "too_many_listeners"
        ok(match.post(0, "draw"))
    eventually(lambda: instance.metric("kings_listeners") == 0)
    with match.stream() as frames:
        assert events_until(frames, version) == match.log()[:version]


def test_a_client_that_hangs_up_is_noticed_before_anything_is_written(single, serve):
    instance = serve(redis_url=single.url, heartbeat=25)
    user, match = User(instance.api), instance.api.dealt()
    after = f"after={match.game()['version']}"
    inbox = f"/v1/me/inbox?wait=30&cursor={user.inbox()['cursor']}"
    for path in (f"{match.path}/stream?{after}", f"{match.path}/events?{after}&wait=30", inbox):
        with socket.create_connection(("127.0.0.1", instance.port)) as client:
            headers = f"Host: here\r\nAuthorization: Bearer {user.token}"
            client.sendall(f"GET {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
            eventually(lambda: instance.metric("kings_listeners") == 1)
        eventually(lambda: instance.metric("kings_listeners") == 0, 10)


def test_a_stream_reads_only_as_fast_as_its_reader(api):
    match = api.create([{}, {"bot": "medium"}], seed="x", rules={"max_rounds": 3}).play_out()
    stream = Stream(api.service[Feed], Caller(game_id=match.id), 0, 1)
    batches = batches_of(stream)
    assert [len(next(batches)), len(next(batches))] == [STREAM_PAGE] * 2
    stream.close()


def test_a_stream_ends_when_its_game_expires(single, serve):
    match = serve(redis_url=single.url, game_ttl=2, heartbeat=1).api.create()
    with match.stream() as frames:
        assert list(frames)[-1][""] == "game_not_found"


def test_sigterm_ends_streams_and_long_polls_cleanly(single, serve):
    instance = serve(redis_url=single.url)
    match = instance.api.create()
    with ThreadPoolExecutor() as pool, match.stream() as frames:
        poll = pool.submit(match.get, None, "events", after=2, wait=30)
        eventually(lambda: instance.metric("kings_listeners") == 2)
        instance.process.terminate()
        assert 1000 <= int(list(frames)[-1]["retry"]) < 4000
        assert ok(poll.result(10))["events"] == []
    instance.api.http.close()
    assert instance.process.wait(10) == 0
    assert "Traceback" not in instance.output


def test_bodies_that_are_chunked_short_or_not_http_get_problems(single, serve):
    instance = serve(redis_url=single.url)
    post = instance.api.http.post
    assert post("/v1/games", content=iter([b'{"max_players"', b":2}"])).status_code == 201
    assert code(post("/v1/games", content=iter([b" " * 9000] * 2))) == "body_too_large"
    assert code(instance.api.get("/v1/cards", padding="x" * 5000)) == "malformed_request"
    for rest, expected in (
        (b"Content-Length: 9\r\n\r\n{}", b"malformed_json"),
        (b"Transfer-Encoding: chunked\r\n\r\nzz\r\n", b"malformed_json"),
        (b"Authorization Bearer kc_secret\r\n\r\n", b"malformed_request"),
    ):
        with socket.create_connection(("127.0.0.1", instance.port)) as connection:
            connection.sendall(b"POST /v1/games HTTP/1.1\r\nHost: localhost\r\n" + rest)
            connection.shutdown(socket.SHUT_WR)
            answer = connection.makefile("rb").read()
        assert answer.startswith(b"HTTP/1.1 400")
        assert answer.count(b"HTTP/1.1") == 1
        assert expected in answer
    assert "kc_secret" not in instance.output
