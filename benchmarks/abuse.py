"""What overload, and bodies made to be refused, cost a worker."""

import asyncio
import resource
import time
from collections import Counter
from contextlib import suppress
from typing import Any

from benchmarks.load import Connection, Match, Refused, own_core, running, together, worker_cpu

SECONDS = 8
_PLAY = {"type": "play", "card": "AS", "to_pile": "north"}
BODIES = {
    "4,000 empty moves": {"moves": [{}] * 4000},
    "100 empty moves": {"moves": [{}] * 100},
    "100 good moves, for no game": {"moves": [_PLAY] * 100},
    "490 unknown fields": {str(number): 0 for number in range(490)},
    "490 unknown fields in a move": {"moves": [{str(number): 0 for number in range(490)}]},
    "5,000 strings' worth of quotes": {"moves": ['",' * 5000]},
}


async def overload() -> None:
    rates = []
    for connections in (8, 1000):
        answers: Counter[str] = Counter()

        async def client(http: Connection, answers: Counter[str] = answers) -> None:
            end = time.monotonic() + SECONDS
            while time.monotonic() < end:
                try:
                    await Match.create(http)
                    answers["created"] += 1
                except Refused as refusal:
                    answers[refusal.code] += 1

        with running() as (instance, redis), own_core(instance, redis):
            before = worker_cpu(instance)
            await together(instance.port, [client] * connections)
            rates.append(answers["created"] / (worker_cpu(instance) - before))
        print(
            f"{connections:,} connections: {rates[-1]:.0f} games a CPU second "
            f"({rates[-1] / rates[0]:.2f} x), {dict(answers)}"
        )


async def refusals() -> None:
    with running() as (instance, redis), own_core(instance, redis):
        async with Connection(instance.port) as http:
            match = await Match.create(http)
            await match.step(http)

            async def cost(times: int, *request: Any) -> float:
                before = worker_cpu(instance)
                for _ in range(times):
                    with suppress(Refused):
                        await http.send("timed", *request)
                return (worker_cpu(instance) - before) / times

            for name, body in BODIES.items():
                read = await cost(500, match.path, None, match.tokens[0])
                refused = await cost(200, "/v1/games/zzzzzzzzzzzz/moves", body)
                print(f"{name}: {refused / read:.1f} reads")


def main() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, most))
    asyncio.run(overload())
    asyncio.run(refusals())
