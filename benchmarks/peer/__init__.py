"""Server CPU for a move that both players hear of, against boardgame.io on Redis.

It needs Node. AGAINST=commit measures that commit in the same run.
"""

import asyncio
import os
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.live import unpacked
from benchmarks.load import CORES, own_core, running
from benchmarks.peer.players import WAYS, cpu_a_move
from tests.helpers.ports import free_port

GAMES, AT_ONCE = 32, 8
WARM_UPS, REPEATS = 6, 11  # Node compiles its hot code during the first batches
FOLDER = Path(__file__).parent


@contextmanager
def node(script: str, *arguments: object) -> Iterator[Any]:
    command = "node", FOLDER / script, *map(str, arguments)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with psutil.Popen(command, env=os.environ | {"NODE_ENV": "production"}, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def boardgame_io(redis_url: str) -> Iterator[Callable[[], float]]:
    """Gives a function that plays a batch, and returns the server's CPU a move in seconds."""
    port = free_port()
    with node("server.js", redis_url, port) as server:
        assert "listening\n" in iter(server.stdout.readline, "")
        for thread in server.threads() if CORES else ():
            os.sched_setaffinity(thread.id, [next(iter(CORES))])

        def batch() -> float:
            before = sum(server.cpu_times()[:2])
            print(file=players.stdin, flush=True)
            moves, spent = int(players.stdout.readline()), sum(server.cpu_times()[:2]) - before
            print(file=players.stdin, flush=True)
            players.stdout.readline()
            time.sleep(0.1)  # for the server to finish seating the next batch
            return spent / moves

        with node("players.js", port, GAMES, AT_ONCE) as players:
            players.stdout.readline()
            yield batch


def main() -> None:
    subprocess.run(["npm", "ci", "--silent"], cwd=FOLDER, check=True)
    with ExitStack() as stack:
        sides = {"this commit": stack.enter_context(running())}
        if commit := os.environ.get("AGAINST"):
            env = unpacked(commit, stack.enter_context(TemporaryDirectory()))
            sides[commit] = stack.enter_context(running(env=env))
        for side in sides.values():
            stack.enter_context(own_core(*side))
        peer = stack.enter_context(boardgame_io(sides["this commit"][1].url))
        for _ in range(WARM_UPS):
            peer()

        # The machine's speed drifts, so each batch is compared with the peer's on either side.
        peers, runs = [peer()], defaultdict(list)
        for seed, way in product(range(REPEATS), WAYS):
            costs = [
                asyncio.run(cpu_a_move(i, way, GAMES, AT_ONCE, seed)) for i, _ in sides.values()
            ]
            peers.append(peer())
            for name, cost in zip(sides, costs, strict=True):
                runs[way, name].append((cost, 2 * cost / sum(peers[-2:]), cost / costs[-1]))
    print(f"boardgame.io: {1e6 * median(peers):.0f} us")
    for (way, name), batches in runs.items():
        cost, ratio, gain = map(median, zip(*batches, strict=True))
        against = f", {gain:.2f} x {commit}" if commit and name != commit else ""
        print(f"{way}, {name}: {1e6 * cost:.0f} us, {ratio:.2f} x boardgame.io{against}")
