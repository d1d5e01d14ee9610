"""Webhooks from real processes, while everything around them fails."""

import json
import signal
import subprocess
import sys
import threading
from itertools import cycle

import httpx
import pytest

from tests.helpers.client import Match, ok, types, won
from tests.helpers.ports import free_port
from tests.helpers.receiver import SECRETS, expected_webhooks
from tests.helpers.redis_servers import Cluster, RedisServer
from tests.helpers.tools import ROOT, eventually
from tests.helpers.users import ADMIN, SECRET


@pytest.mark.parametrize("kind", [RedisServer, Cluster])
def test_every_message_arrives_in_order_whatever_fails(kind, tmp_path, owned, serve, receiver):
    redis = owned(kind(tmp_path / "redis", appendonly="yes", appendfsync="always"))
    one, two = (serve(redis_url=redis.url, admin_keys=ADMIN, **receiver.settings) for _ in range(2))
    clocked = one.api.dealt(turn_seconds=5, rules={"preset": "pagat"})
    hung, released, answers = threading.Event(), threading.Event(), cycle([204] * 20 + [500, 307])

    def badly(message):
        if message["type"] == "game_ended" and not released.is_set():
            hung.set()
            released.wait(60)
            return 500
        return next(answers)

    receiver.behave = badly
    deleted = won(one.api)
    logs = {deleted.id: expected_webhooks(deleted.log(), {0, 1})}
    ok(deleted.delete(0))
    for instance in (one, two):
        match = instance.api.dealt([{}, {"bot": "hard"}, {}]).play_out()
        logs[match.id] = expected_webhooks(match.log(), {0, 2})
    assert hung.wait(20)
    assert one.metric("kings_webhooks_waiting") >= 1
    eventually(lambda: "timeout" in json.dumps(clocked.log()))
    ok(
        one.api.send(
            "DELETE",
            f"/v1/admin/games/{clocked.id}/players/{clocked.game()['players'][0]['id']}",
            token=ADMIN,
        )
    )
    logs[clocked.id], output = expected_webhooks(clocked.log(), {0, 1}), one.output + two.output

    one.stop(signal.SIGKILL)
    for node in redis.primaries:
        node.kill()
        node.start()
    released.set()
    eventually(lambda: all(receiver.events(game) == log for game, log in logs.items()), 60)
    eventually(lambda: types(receiver.taken[deleted.id])[-1] == "game_deleted")
    assert {message["path"] for message in receiver.tries} == {"/hook?key=url-secret"}
    assert two.metric("kings_webhooks_delivered_total") > 0
    assert ('"admin": 1' in output, "A webhook failed" in output + two.output) == (True, True)
    for secret in (ADMIN, "url-secret", *(secret[6:] for secret in SECRETS)):
        assert secret not in output + two.output


def test_the_example_back_end_signs_in_and_notifies(single, serve, owned):
    port = free_port()
    env = {"KINGS_JWT_SECRET": SECRET, "KINGS_WEBHOOK_SECRET": SECRETS[0]}
    command = [sys.executable, "-m", "flask", "--app", "examples/backend.py", "run", f"-p{port}"]
    with subprocess.Popen(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, text=True) as backend:
        watchdog = threading.Timer(60, backend.kill)  # ends the wait for a line that never comes
        watchdog.start()
        try:
            http = owned(
                httpx.Client(
                    base_url=f"http://127.0.0.1:{port}", transport=httpx.HTTPTransport(retries=6)
                )
            )
            api = serve(redis_url=single.url, env=env, webhook_url=f"{http.base_url}/webhooks").api
            tokens = {n: http.post(f"/sign-in/user-{n}").json()["token"] for n in (0, 1)}
            body = {"players": [{}, {"user_id": "user-1"}], "max_players": 2, "auto_deal": True}
            match = Match(
                api, ok(api.post("/v1/games", body, token=tokens[0]))["game"]["id"], tokens
            )
            pushes = (line for line in backend.stdout if line.startswith("Notify"))
            assert next(pushes) == f"Notify 'user-1': You are invited to game {match.id}\n"
            ok(match.post(1, "players"))
            assert next(pushes) == f"Notify 'user-0': Your turn in game {match.id}\n"
            ok(match.post(0, "resign"))
            assert next(pushes) == f"Notify 'user-1': Game {match.id} is over\n"
            assert http.post("/webhooks", json={"type": "game_ended"}).status_code == 401
        finally:
            watchdog.cancel()
            backend.kill()
