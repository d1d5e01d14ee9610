"""Moves a second and their latency, and what thinking bots do to other requests."""

import asyncio
import time
from collections.abc import Sequence

from benchmarks.load import (
    Client,
    Connection,
    Match,
    median_and_p99,
    playing_for,
    running,
    together,
)

SECONDS, CLIENTS = 10, 16


async def games_for(seconds: float, port: int) -> list[float]:
    """Times the moves of one client's games.

    Each game has a new connection, since one worker may accept all those that open at the start.
    """
    moves, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        async with Connection(port) as http:
            await (await Match.create(http)).play_out(http)
        moves += http.seconds["move"]
    return moves


async def throughput() -> None:
    rates = []
    for workers in (1, 2):
        with running(workers=workers) as (instance, _):
            await together(instance.port, [playing_for(2)] * CLIENTS)
            start = time.monotonic()
            clients = (games_for(SECONDS, instance.port) for _ in range(CLIENTS))
            moves = [move for each in await asyncio.gather(*clients) for move in each]
            rates.append(len(moves) / (time.monotonic() - start))
        print(
            f"{workers} worker(s): {rates[-1]:,.0f} moves/s ({rates[-1] / rates[0]:.2f} x), "
            f"{median_and_p99(moves)}"
        )


async def bystander(http: Connection) -> None:
    """Reads one game every few milliseconds."""
    match, end = await Match.create(http), time.monotonic() + SECONDS
    while time.monotonic() < end:
        await http.send("bystander", match.path, token=match.tokens[0])
        await asyncio.sleep(0.003)


async def hoarder(http: Connection) -> None:
    """Hoards cards, then asks again and again for the costliest search that there is."""
    match = await Match.create(http, seed="hoard", rules={"preset": "pagat", "tuck": True})
    await match.step(http)
    for turn in range(34):
        await http.send("pass", f"{match.path}/end-turn", {}, match.tokens[turn % 2])
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        await http.send("busy", f"{match.path}/hint", token=match.tokens[0])


async def beside_bots() -> None:
    bots = [{}, *[{"bot": "hard"}] * 3]
    loads: dict[str, Sequence[Client]] = {
        "nothing": [],
        "2 games of humans": [playing_for(SECONDS)] * 2,
        "2 games of 3 hard bots": [playing_for(SECONDS, players=bots)] * 2,
        "2 endless hints on a 24-card hand": [hoarder] * 2,
    }
    with running() as (instance, _):
        for name, load in loads.items():
            seconds = await together(instance.port, [bystander, *load])
            hints = f" (hints: {median_and_p99(seconds['busy'])})" if "busy" in seconds else ""
            print(f"getGame beside {name}: {median_and_p99(seconds['bystander'])}{hints}")


def main() -> None:
    asyncio.run(throughput())
    asyncio.run(beside_bots())
