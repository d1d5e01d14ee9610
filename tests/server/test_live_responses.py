"""The worker writes a response's head itself, which must be the HTTP that gunicorn would write."""

import http.client
import socket
import time
from contextlib import closing
from email.utils import parsedate_to_datetime

import pytest


@pytest.fixture
def instance(single, serve):
    return serve(redis_url=single.url)


def test_answers_of_every_kind_follow_one_another_on_one_connection(instance, owned):
    connection = owned(http.client.HTTPConnection("127.0.0.1", instance.port, timeout=20))
    game = instance.api.dealt().path

    def ask(method, path, **headers):
        connection.request(method, path, headers=headers)
        answer = connection.getresponse()
        assert answer.headers["Connection"] == "keep-alive"
        assert abs(parsedate_to_datetime(answer.headers["Date"]).timestamp() - time.time()) < 20
        return answer.status, answer.read(), answer.headers

    _, body, headers = ask("GET", game)
    assert ask("HEAD", game)[:2] == (200, b"")
    assert ask("GET", game, **{"If-None-Match": headers["ETag"]})[:2] == (304, b"")
    assert ask("GET", "/nothing")[0] == 404
    assert len(ask("GET", "/docs/swagger-ui-bundle.js")[1]) > 1_000_000
    assert ask("GET", game)[1] == body


@pytest.mark.parametrize("request_line", ["HTTP/1.0\r\n", "HTTP/1.1\r\nConnection: close\r\n"])
def test_a_large_answer_arrives_whole_through_a_small_window_and_then_closes(
    instance, request_line
):
    whole = instance.api.http.get("/openapi.json").content
    with closing(socket.socket()) as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)  # which limits its buffer too
        client.settimeout(20)
        client.connect(("127.0.0.1", instance.port))
        client.sendall(f"GET /openapi.json {request_line}Host: localhost\r\n\r\n".encode())
        head, _, body = client.makefile("rb").read().partition(b"\r\n\r\n")
    assert head.startswith(f"{request_line[:8]} 200 OK\r\n".encode())
    assert b"\r\nConnection: close\r\n" in head
    assert body == whole
