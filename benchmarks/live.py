"""Worker CPU for a move that both players learn of. AGAINST=commit compares with that commit."""

import asyncio
import json
import os
import subprocess
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, ExitStack
from functools import partial
from itertools import product
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.load import Connection, Match, own_core, running, worker_cpu
from tests.helpers.instance import Instance
from tests.helpers.tools import ROOT

GAMES, REPEATS = 4, 21
PACES = {"busy": 0, "often idle": 0.02}  # seconds before each move
SETTLE_SECONDS = 0.005  # so that a long poll is waiting when the move comes, as in a real game

Play = Callable[[Match, Connection, list[Connection], float], Awaitable[None]]


async def by_stream(
    match: Match, http: Connection, ears: list[Connection], think: float, with_game: bool = False
) -> None:
    for seat, ear in enumerate(ears):
        query = f"after={match.game['version']}" + "&with_game=true" * with_game
        head = f"Host: localhost\r\nAuthorization: Bearer {match.tokens[seat]}\r\n\r\n"
        ear.writer.write(f"GET {match.path}/stream?{query} HTTP/1.1\r\n{head}".encode())
        await ear.reader.readuntil(b"\n\n")
    while match.game["status"] != "finished":
        await asyncio.sleep(think)
        while not await match.step(http):  # without the game, a player fetches it for their turn
            pass
        for ear in ears:
            await ear.reader.readuntil(b"id: %d\n" % match.game["version"])
            if with_game:
                await ear.reader.readuntil(b"event: game\ndata: ")
                game = json.loads(await ear.reader.readline())
                match.game = game if game["you"]["legal_moves"] else match.game


async def by_poll(match: Match, http: Connection, ears: list[Connection], think: float) -> None:
    while match.game["status"] != "finished":
        path = f"{match.path}/events?wait=30&after={match.game['version']}"
        polls = asyncio.gather(
            *(e.send("poll", path, None, match.tokens[s]) for s, e in enumerate(ears))
        )
        await asyncio.sleep(max(think, SETTLE_SECONDS))
        await match.step(http)
        games = [page["game"] for page in await polls]
        match.game = games[match.game.get("turn", {}).get("seat", 0)]


async def cpu_a_move(instance: Instance, play: Play, seed: int, think: float) -> float:
    async def game() -> int:
        async with AsyncExitStack() as stack:
            http, *ears = [
                await stack.enter_async_context(Connection(instance.port)) for _ in range(3)
            ]
            await play(await Match.create(http, seed=str(seed)), http, ears, think)
            return len(http.seconds["move"])

    before = worker_cpu(instance)
    moves = sum(await asyncio.gather(*(game() for _ in range(GAMES))))
    return 1e6 * (worker_cpu(instance) - before) / moves


async def side_by_side(
    instances: list[Instance], plays: list[Play], seed: int, think: float
) -> list[float]:
    """At the same time and on the same core, so that the machine's drift hits both alike."""
    return await asyncio.gather(*map(partial(cpu_a_move, seed=seed, think=think), instances, plays))


def unpacked(commit: str, folder: str) -> dict[str, str]:
    """The environment in which `serve` is that commit's."""
    archive = subprocess.check_output(["git", "archive", commit, "api"], cwd=ROOT)
    subprocess.run(["tar", "-xC", folder], input=archive, check=True)
    return {"PYTHONPATH": f"{folder}/api"}


def main() -> None:
    ways: dict[str, Play] = {
        "stream": by_stream,
        "stream with the game": partial(by_stream, with_game=True),
        "long poll": by_poll,
    }
    with ExitStack() as stack:
        commit = os.environ.get("AGAINST")
        env = unpacked(commit, stack.enter_context(TemporaryDirectory())) if commit else {}
        sides = [stack.enter_context(running(env=env)), stack.enter_context(running())]
        for side in sides:
            stack.enter_context(own_core(*side))
        for (pace, think), (name, play) in product(PACES.items(), ways.items()):
            plays, runs = [play if commit else by_stream, play], []
            for seed in range(REPEATS):
                base, cost = asyncio.run(side_by_side([s[0] for s in sides], plays, seed, think))
                runs.append((cost, cost / base))
            cost, ratio = map(median, zip(*runs, strict=True))
            print(f"{name}, {pace}: {cost:.0f} us, {ratio:.2f} x {commit or 'stream'}", flush=True)
