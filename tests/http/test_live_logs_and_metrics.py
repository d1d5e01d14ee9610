import json
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from kings_corner.infra.redis.pool import WARM_SECONDS
from tests.helpers.client import ok, types
from tests.helpers.redis_servers import PASSWORD, RedisServer, certificates, holding_scripts
from tests.helpers.tools import eventually


def log_lines(instance):
    return [json.loads(line) for line in instance.output.splitlines() if line.startswith("{")]


def test_each_request_logs_one_line_without_secrets(tmp_path, serve, owned):
    redis = owned(RedisServer(tmp_path / "redis", secure=certificates(tmp_path)))
    instance = serve(redis_url=redis.url, api_keys="the-api-key")
    api, key = instance.api, "the-idempotency-key"
    created = api.post("/v1/games", key=key, headers={"X-API-Key": "the-api-key"})
    path, token = created.headers["Location"], ok(created)["tokens"][0]["token"]
    answers = [
        created,
        api.post(f"{path}/draw", token=token, headers={"X-Request-ID": "from-the-proxy"}),
        api.get(f"/{token}%0Aforged", secret=token, headers={"X-Request-ID": 'a"b c' * 3}),
    ]
    redis.client.config_set("requirepass", "another")
    redis.client.client_kill_filter(_type="normal")
    # The pool checks only a connection that has been idle this long. It then logs in again.
    time.sleep(2 * WARM_SECONDS)
    answers.append(api.get(path, token=token))

    lines = log_lines(instance)[1:]
    assert [line["request_id"] for line in lines] == [a.headers["X-Request-ID"] for a in answers]
    assert [line["status"] for line in lines] == [201, 409, 404, 503]
    assert lines[1].items() >= {
        ("request_id", "from-the-proxy"),
        ("route", "/v1/games/<game_id>/draw"),
        ("game_id", ok(created)["game"]["id"]),
        ("code", "wrong_status"),
    }
    assert lines[3]["cause"] == "AuthenticationError"
    told = instance.output + "".join(answer.text for answer in answers[1:])
    for secret in (token, key, "the-api-key", PASSWORD[:6], "forged"):
        assert secret not in told


def test_metrics_add_up_across_workers_and_outlive_one(single, serve):
    instance = serve(redis_url=single.url, workers=2)
    match = instance.api.create().play_out()
    first, second = instance.workers
    for asleep in (first, second):  # so that each worker has to take its share
        asleep.suspend()
        with httpx.Client(base_url=instance.url, trust_env=False) as http:
            assert all(http.get("/v1/cards").is_success for _ in range(5))
        asleep.resume()
    moves = sum(
        t in ("card_drawn", "card_played", "pile_shifted", "turn_ended") for t in types(match.log())
    )

    with match.stream():
        assert instance.metric("kings_listeners") == 1
        instance.api.http = httpx.Client(base_url=instance.url, headers={"Connection": "close"})
        for worker in (first, second):
            worker.kill()
        eventually(lambda: not {first, second} & set(instance.workers))
        eventually(lambda: instance.metric("kings_listeners") == 0)
    assert instance.metric('kings_requests_total{method="GET",route="/v1/cards"') == 10
    assert instance.metric("kings_games_created_total") == 1
    assert instance.metric("kings_games_finished_total") == 1
    assert instance.metric("kings_moves_total") == moves


def test_conflicts_are_counted(single, serve):
    instance = serve(redis_url=single.url)
    match = instance.api.create()
    assert instance.metric("kings_conflicts_total") == 0
    with ThreadPoolExecutor(8) as pool, holding_scripts(single):
        deals = [pool.submit(match.post, 0, "deal") for _ in range(8)]
        eventually(lambda: single.client.info("clients")["blocked_clients"] >= 8)
    assert sorted(deal.result().status_code for deal in deals) == [200] + [409] * 7
    assert 1 <= instance.metric("kings_conflicts_total") <= 7
