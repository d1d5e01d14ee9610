"""One client, or a crowd of them, cannot stall the rest."""

import json
import resource
import socket
import time
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from tests.helpers.instance import ForkedInstance
from tests.helpers.redis_servers import holding_scripts
from tests.helpers.tools import eventually

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.fixture(scope="module")
def shared(single, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    with closing(ForkedInstance(folder, redis_url=single.url, heartbeat=300)) as instance:
        yield instance


def connect(instance):
    return socket.create_connection(("127.0.0.1", instance.port), timeout=10)


def ask(connection, request=HEALTH):
    connection.sendall(request)
    answer = b""
    while not answer.endswith(b"}") and (more := connection.recv(65536)):
        answer += more
    return answer


@pytest.mark.parametrize("action", ["events?wait=30&after=2", "stream?after=2"])
def test_a_listener_whose_client_has_gone_frees_its_place(shared, action):
    with connect(shared) as connection:
        path = f"{shared.api.create().path}/{action}"
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        eventually(lambda: shared.metric("kings_listeners") == 1)
    eventually(lambda: shared.metric("kings_listeners") == 0, seconds=2)


def test_idle_connections_are_kept_but_slow_headers_and_shutdown_are_not_waited_for(single, serve):
    instance, brief = serve(redis_url=single.url), serve(redis_url=single.url, keep_alive=1)
    refused = b"POST /nothing HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}"
    with connect(instance) as idle, connect(instance) as slow, connect(brief) as other:
        assert b" 404 " in ask(idle, refused)
        assert b" 200 " in ask(slow) and b" 200 " in ask(other)
        slow.sendall(HEALTH[:20])
        assert slow.recv(1) == other.recv(1) == b""
        # `idle` has been silent for longer than `slow`, so the same limit would have closed it.
        idle.sendall(HEALTH * 2)
        answers = b""
        while answers.count(b'"ok"') < 2:
            answers += idle.recv(65536) or pytest.fail("It was closed.")
        instance.process.terminate()
        assert instance.process.wait(5) == 0
    assert "Traceback" not in instance.output


def test_headers_that_gunicorn_could_act_on_are_ignored(shared):
    headers = {"SCRIPT_NAME": "/x", "X-Forwarded-Proto": "https", "X-Forwarded-SSL": "off"}
    assert shared.api.get("/healthz", headers=headers).status_code == 200


def test_a_client_that_waits_for_leave_to_send_its_body_gets_it(shared):
    head = b"POST /v1/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n"
    with connect(shared) as connection:
        connection.sendall(head + b"Expect: 100-continue\r\n\r\n")  # as .NET does
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        assert b" 201 " in ask(connection, b"{}")


def test_thousands_of_idle_connections_starve_nobody(single, serve):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, most))
    instance = serve(redis_url=single.url, max_listeners=1)  # so it has room for 1,001
    with ExitStack() as stack:
        for _ in range(2000):
            latest = stack.enter_context(connect(instance))
            latest.settimeout(3)
            assert b" 200 " in ask(latest)
        assert b" 200 " in ask(latest)


@pytest.fixture
def crowd(single, serve, owned):
    """A stopped worker, and 2,000 connections whose requests it will find all at once."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, most))
    instance = serve(redis_url=single.url, rate_limit="1000000/minute")
    (worker,) = instance.workers
    worker.suspend()  # so the backlog must hold them all
    connections = [owned(connect(instance)) for _ in range(2000)]
    for connection in connections:
        connection.sendall(b"POST /v1/games HTTP/1.1\r\nHost: localhost\r\n\r\n")
    return instance, connections


def outcomes(instance, connections):
    (worker,) = instance.workers
    worker.resume()
    bodies = [json.loads(ask(each, b"").partition(b"\r\n\r\n")[2]) for each in connections]
    return Counter(body.get("code", "created") for body in bodies)


def test_a_crowd_queues_instead_of_blaming_redis_even_if_that_hiccups(single, crowd):
    single.client.client_pause(700)
    counts = outcomes(*crowd)
    assert set(counts) <= {"created", "overloaded", "store_unavailable"}
    # The few that were waiting for Redis when it paused may time out on a slow machine.
    assert counts["store_unavailable"] < 200
    # How many are served before the rest are turned away depends on the machine's speed.
    assert counts["created"] > 24


def test_while_redis_hangs_a_crowd_queues_and_is_let_in_only_slowly(single, crowd):
    instance, connections = crowd
    with holding_scripts(single):
        start = time.monotonic()
        counts = outcomes(instance, connections)
        seconds = time.monotonic() - start
    assert set(counts) == {"overloaded", "store_unavailable"}
    assert 24 < counts["store_unavailable"] <= 24 + 240 * seconds
    instance.api.create()
