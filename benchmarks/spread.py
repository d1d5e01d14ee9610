"""What a game costs when its moves and its listener are all on different workers."""

import asyncio
from collections.abc import Awaitable
from contextlib import AsyncExitStack, ExitStack, closing
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.load import Connection, Match, running, worker_cpu
from tests.helpers.instance import Instance
from tests.helpers.redis_servers import RedisServer

CLIENTS, GAMES_EACH, IDLE_STREAMS, HEARTBEATS = 8, 6, 500, 10


async def listen(ear: Connection, match: Match) -> None:
    head = f"Host: localhost\r\nAuthorization: Bearer {match.tokens[0]}\r\n\r\n"
    ear.writer.write(f"GET {match.path}/stream?with_game=true HTTP/1.1\r\n{head}".encode())
    await ear.reader.readuntil(b"event: game")


async def report(
    redis: RedisServer, workers: dict[str, list[Instance]], work: Awaitable[int]
) -> None:
    """CPU for each of the things that `work` counts."""

    def used() -> list[float]:
        info = redis.client.info("cpu")
        theirs = [sum(map(worker_cpu, instances)) for instances in workers.values()]
        return [*theirs, info["used_cpu_user"] + info["used_cpu_sys"]]

    before, count = used(), await work
    for name, start, end in zip([*workers, "  and Redis"], before, used(), strict=True):
        print(f"{name}: {1e6 * (end - start) / count:.0f} us")


async def moves(movers: list[Instance], listener: Instance) -> int:
    """Moves alternate between two workers, so each finds its copy of the game out of date."""

    async def client() -> int:
        async with Connection(movers[0].port) as one, Connection(movers[1].port) as other:
            turns = cycle((one, other))
            for _ in range(GAMES_EACH):
                match = await Match.create(one)
                async with Connection(listener.port) as ear:
                    await listen(ear, match)
                    while match.game["status"] != "finished":
                        if await match.step(next(turns)):
                            await ear.reader.readuntil(b"event: game")
            return len(one.seconds["move"] + other.seconds["move"])

    return sum(await asyncio.gather(*(client() for _ in range(CLIENTS))))


async def heartbeats(ears: list[Connection]) -> int:
    for _ in range(HEARTBEATS):
        for ear in ears:
            await ear.reader.readuntil(b": waiting")
    return HEARTBEATS * len(ears)


async def measure(movers: list[Instance], listener: Instance, redis: RedisServer) -> None:
    workers = {"a move": movers, "a stream that hears it, with the game": [listener]}
    await report(redis, workers, moves(movers, listener))
    async with AsyncExitStack() as stack, Connection(movers[0].port) as http:
        matches = [await Match.create(http) for _ in range(IDLE_STREAMS)]
        ears = [await stack.enter_async_context(Connection(listener.port)) for _ in matches]
        await asyncio.gather(*map(listen, ears, matches))
        await report(redis, {"a heartbeat": [listener]}, heartbeats(ears))


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        listener, redis = stack.enter_context(running(heartbeat=1))
        movers = [stack.enter_context(closing(Instance(folder, redis_url=redis.url))) for _ in "ab"]
        asyncio.run(measure(movers, listener, redis))
