"""What webhooks cost a worker, how soon they arrive, and what a hung receiver does to moves."""

import asyncio
import json
import ssl
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from benchmarks.load import (
    Connection,
    Match,
    median_and_p99,
    own_core,
    playing_for,
    running,
    together,
    worker_cpu,
)
from kings_corner.games.store.game_store import key_beside_game
from tests.helpers.instance import Instance
from tests.helpers.receiver import SECRETS
from tests.helpers.redis_servers import certificates

CLIENTS, REPEATS, BACKLOG = 8, 9, 10_000


class Sink:
    """A receiver that does no more than note when each message came."""

    def __init__(self) -> None:
        self.mood, self.closes = "healthy", False
        self.delays: list[float] = []
        self.settings: dict[str, str] = {}

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, OSError, asyncio.CancelledError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                body = await reader.readexactly(int(head.split(b"Content-Length: ")[1].split()[0]))
                if self.mood == "healthy":
                    happened = datetime.fromisoformat(json.loads(body)["timestamp"]).timestamp()
                    self.delays.append(time.time() - happened)
                if self.mood != "hung":
                    status = 204 if self.mood == "healthy" else 500
                    writer.write(b"HTTP/1.1 %d X\r\nContent-Length: 0\r\n" % status)
                    writer.write(b"Connection: close\r\n" * self.closes + b"\r\n")
        writer.close()


@asynccontextmanager
async def listening(tls: ssl.SSLContext | None = None) -> AsyncIterator[Sink]:
    sink = Sink()
    server = await asyncio.start_server(sink.serve, "127.0.0.1", 0, ssl=tls)
    url = f"http{'s' * bool(tls)}://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
    sink.settings = {"webhook_url": url, "webhook_secret": SECRETS[0]}
    yield sink
    server.close()


async def cpu_a_move(instance: Instance, seed: int) -> float:
    async def client(http: Connection) -> None:
        await (await Match.create(http, seed=str(seed))).play_out(http)

    before = worker_cpu(instance)
    moves = (await together(instance.port, [client] * CLIENTS))["move"]
    await asyncio.sleep(0.2)  # the last deliveries
    return (worker_cpu(instance) - before) / len(moves)


async def cost_and_delay() -> None:
    async with listening() as sink:
        with running() as (off, redis), running(**sink.settings) as (on, its_redis):
            ratios = []
            with own_core(off, redis), own_core(on, its_redis):  # at once, so drift hits both
                for seed in range(REPEATS):
                    costs = await asyncio.gather(cpu_a_move(off, seed), cpu_a_move(on, seed))
                    ratios.append(costs[1] / costs[0])
            print(f"a move with webhooks on, delivery included: {median(ratios):.2f} x off")
            sink.delays.clear()
            await together(on.port, [playing_for(5)])
            print(f"commit to receipt, one game without pause: {median_and_p99(sink.delays)}")

            slowest = {}
            for sink.mood in ("healthy", "hung"):
                moves = (await together(on.port, [playing_for(12)] * CLIENTS))["move"]
                slowest[sink.mood] = quantiles(moves, n=100)[98]
            ratio = slowest["hung"] / slowest["healthy"]
            print(f"p99 of moves with a hung receiver: {ratio:.2f} x with a healthy one")


async def over_https(folder: Path) -> None:
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificates(folder) / "server.pem")
    store = folder / "ca.pem"  # with this machine's authorities, for a store of the usual size
    store.write_text(store.read_text() + Path(ssl.get_default_verify_paths().cafile).read_text())
    async with listening(tls) as sink:
        env = {"SSL_CERT_FILE": str(store), "no_proxy": "*"}
        with running() as (off, redis), running(env=env, **sink.settings) as (on, its_redis):
            for sink.closes in (False, True):
                ratios = []
                with own_core(off, redis), own_core(on, its_redis):
                    for seed in range(REPEATS):
                        costs = await asyncio.gather(cpu_a_move(off, seed), cpu_a_move(on, seed))
                        ratios.append(costs[1] / costs[0])
                kind = "closes each connection" if sink.closes else "keeps connections"
                print(f"a move with an HTTPS receiver that {kind}: {median(ratios):.2f} x off")
            assert not on.metric("kings_webhooks_failed_total"), on.output


async def drain() -> None:
    async with listening() as sink:
        with running(**sink.settings) as (instance, redis), own_core(instance, redis):
            sink.mood, games = "refusing", []

            async def client(http: Connection) -> None:
                for _ in range(BACKLOG // 4 // CLIENTS + 1):
                    games.append((await Match.create(http, players=[{}] * 4)).game["id"])

            await together(instance.port, [client] * CLIENTS)
            size = redis.client.memory_usage(key_beside_game(games[0], "outbox")) / 4
            sink.mood = "healthy"
            # Forget the pauses, so that this times the worker and not the back-off.
            redis.client.delete(*redis.client.keys("*:courier"))
            redis.client.zunionstore("kc:webhooks", {"kc:webhooks": 0})
            while not sink.delays:
                await asyncio.sleep(0.01)
            start = time.monotonic()
            while len(sink.delays) < BACKLOG:
                await asyncio.sleep(0.01)
            rate = BACKLOG / (time.monotonic() - start)
            print(f"{BACKLOG:,} owed messages of {size:.0f} bytes drain at {rate:.0f} a second")


def main() -> None:
    asyncio.run(cost_and_delay())
    with TemporaryDirectory() as folder:
        asyncio.run(over_https(Path(folder)))
    asyncio.run(drain())
