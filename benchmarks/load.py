"""A lean HTTP client, and real games to send through it."""

import asyncio
import json
import os
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import msgspec

from tests.helpers.instance import Instance
from tests.helpers.redis_servers import RedisServer

CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()


@contextmanager
def own_core(instance: Instance, redis: RedisServer) -> Iterator[None]:
    """Keep the client and Redis off the worker's core, as they would be on separate machines."""
    if len(CORES) < 2:
        yield
        return
    first, *others = CORES
    placing = {instance.workers[0].pid: [first], redis.process.pid: others, 0: others}
    for process, allowed in placing.items():
        os.sched_setaffinity(process, allowed)
    try:
        yield
    finally:
        for process in placing:
            os.sched_setaffinity(process, CORES)


@contextmanager
def running(**settings: Any) -> Iterator[tuple[Instance, RedisServer]]:
    """The service with its log, metrics and limiter on, and a Redis with AOF, over loopback TCP."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        redis = stack.enter_context(closing(RedisServer(folder / "redis", appendfsync="everysec")))
        settings = {"redis_url": redis.url, "rate_limit": "10000000/minute", **settings}
        # One address stands for all the players.
        settings |= {"client_listeners": 100_000, "daily_limit": 10**9}
        instance = stack.enter_context(closing(Instance(folder, **settings)))
        yield instance, redis
        instance.stop()


def worker_cpu(instance: Instance) -> float:
    """Seconds used so far."""
    return sum(sum(worker.cpu_times()[:2]) for worker in instance.workers)


class Refused(RuntimeError):
    @property
    def code(self) -> str:
        return json.loads(str(self))["code"]


class Connection:
    """One keep-alive connection. httpx would cost more than the server that it measures."""

    def __init__(self, port: int) -> None:
        self._port = port
        self.seconds: dict[str, list[float]] = defaultdict(list)

    async def __aenter__(self) -> "Connection":
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self._port)
        return self

    async def __aexit__(self, *_: object) -> None:
        self.writer.close()

    async def send(self, kind: str, path: str, body: Any = None, token: str = "") -> Any:
        """GET, or POST with a fresh key if there is a body. Its time is noted under `kind`."""
        head = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: localhost\r\n"
        if token:
            head += f"Authorization: Bearer {token}\r\n"
        data = b"" if body is None else msgspec.json.encode(body)
        if data:
            head += f"Idempotency-Key: {uuid4()}\r\nContent-Length: {len(data)}\r\n"
        start = time.perf_counter()
        self.writer.write(head.encode() + b"\r\n" + data)
        headers = await self.reader.readuntil(b"\r\n\r\n")
        answer = await self.reader.readexactly(
            int(headers.split(b"Content-Length: ")[1].split()[0])
        )
        self.seconds[kind].append(time.perf_counter() - start)
        if not headers.startswith(b"HTTP/1.1 2"):
            raise Refused(answer.decode())
        return msgspec.json.decode(answer)


class Match:
    """A game in which every human makes their first legal move, each as one request."""

    def __init__(self, admission: Any) -> None:
        self.game = admission["game"]
        self.path = f"/v1/games/{self.game['id']}"
        self.tokens = {token["seat"]: token["token"] for token in admission["tokens"]}

    @classmethod
    async def create(cls, http: Connection, **fields: Any) -> "Match":
        return cls(await http.send("create", "/v1/games", {"players": [{}, {}], **fields}))

    async def step(self, http: Connection) -> list[Any]:
        """Deal, move, or look at the game from the seat on turn. Returns the events caused."""
        game, seat = self.game, self.game.get("turn", {}).get("seat", 0)
        if game["status"] != "playing":
            kind, action, body = "deal", "deal", {}
        elif game["you"]["seat"] != seat:
            self.game = await http.send("look", self.path, token=self.tokens[seat])
            return []
        else:
            body = dict(game["you"]["legal_moves"][0])
            kind, action = "move", body.pop("type").replace("_", "-")
        result = await http.send(kind, f"{self.path}/{action}", body, self.tokens[seat])
        self.game = result["game"]
        return result["events"]

    async def play_out(self, http: Connection) -> None:
        while self.game["status"] != "finished":
            await self.step(http)


Client = Callable[[Connection], Awaitable[Any]]


async def together(port: int, clients: list[Client]) -> dict[str, list[float]]:
    """Run the clients at once, each on its own connection, and pool their timings."""
    seconds: dict[str, list[float]] = defaultdict(list)

    async def run(client: Client) -> None:
        async with Connection(port) as http:
            await client(http)
        for kind, times in http.seconds.items():
            seconds[kind] += times

    await asyncio.gather(*map(run, clients))
    return seconds


def playing_for(seconds: float, **fields: Any) -> Client:
    async def client(http: Connection) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            await (await Match.create(http, **fields)).play_out(http)

    return client


def median_and_p99(seconds: list[float]) -> str:
    cuts = quantiles(seconds, n=100)
    return f"median {1000 * cuts[49]:.1f} ms, p99 {1000 * cuts[98]:.1f} ms"
