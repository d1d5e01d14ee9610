"""How long a merge, an export and an erasure take for a user with 1,000 results.

Every game is played to its end and is still stored, and Redis syncs each write to the disk, which
is the slowest case. AGAINST=commit also measures that commit, on a copy of the same data.
"""

import asyncio
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from benchmarks.live import unpacked
from benchmarks.load import Connection, running, together
from benchmarks.users import seated
from kings_corner.auth.guests import new_guest_token
from tests.helpers.instance import Instance
from tests.helpers.redis_servers import RedisServer
from tests.helpers.users import SECRET, signed

RESULTS, CONNECTIONS, REPEATS = 1000, 10, 5
SETTINGS = {"jwt_secret": SECRET}


def play(instance: Instance, guest: str) -> None:
    async def client(http: Connection) -> None:
        for _ in range(RESULTS // CONNECTIONS):
            match = await seated(http, [guest, new_guest_token()])
            await match.play_out(http)

    asyncio.run(together(instance.port, [client] * CONNECTIONS))


def timed(instance: Instance, method: str, path: str, body: object = None) -> tuple[float, float]:
    """The request's seconds, and those of the slowest health check that was sent meanwhile."""
    base, headers = f"http://127.0.0.1:{instance.port}", {"Authorization": f"Bearer {signed('a')}"}
    with (
        httpx.Client(base_url=base, headers=headers, timeout=60) as user,
        httpx.Client(base_url=base) as other,
        ThreadPoolExecutor() as threads,
    ):
        sent, waits = threads.submit(user.request, method, path, json=body), [0.0]
        while not sent.done():
            waits.append(other.get("/healthz").elapsed.total_seconds())
            time.sleep(0.02)
        return sent.result().raise_for_status().elapsed.total_seconds(), max(waits)


def restore(redis: RedisServer, saved: dict[bytes, tuple[int, bytes]]) -> None:
    pipeline = redis.client.pipeline().flushall()
    for key, (ttl, value) in saved.items():
        pipeline.restore(key, max(ttl, 0), value)
    pipeline.execute()


def main() -> None:
    guest = new_guest_token()
    steps = {
        "merge": ("POST", "/v1/me/merge", {"guest_token": guest}),
        "export": ("GET", "/v1/me/export"),
        "erasure": ("DELETE", "/v1/me"),
    }
    with ExitStack() as stack:
        instance, redis = stack.enter_context(running(**SETTINGS))
        play(instance, guest)
        client = redis.client
        saved = {key: (client.pttl(key), client.dump(key)) for key in client.keys("*")}
        saved = {key: each for key, each in saved.items() if each[1]}
        client.config_set("appendfsync", "always")
        instances = {"this commit": (instance, steps)}
        if commit := os.environ.get("AGAINST"):
            env = unpacked(commit, stack.enter_context(TemporaryDirectory()))
            base = Instance(redis.folder, redis_url=redis.url, env=env, **SETTINGS)
            without_export = {name: step for name, step in steps.items() if name != "export"}
            instances[commit] = stack.enter_context(closing(base)), without_export
        runs: dict[str, list[tuple[float, float]]] = {}
        for _ in range(REPEATS):
            for title, (each, its_steps) in instances.items():
                restore(redis, saved)
                for name, step in its_steps.items():
                    runs.setdefault(f"{title}, {name}", []).append(timed(each, *step))
        for name, times in runs.items():
            seconds, waits = zip(*times, strict=True)
            print(
                f"{name}: median {median(seconds):.2f} s, longest {max(seconds):.2f} s; "
                f"another request took at most {1000 * max(waits):.0f} ms"
            )
