"""What safety and fair clocks cost. AGAINST=commit compares moves with that commit's."""

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.live import unpacked
from benchmarks.load import Connection, own_core, running, worker_cpu
from benchmarks.users import cpu_a_move
from kings_corner.auth.guests import new_guest_token
from tests.helpers.client import ok
from tests.helpers.instance import Instance
from tests.helpers.receiver import Receiver
from tests.helpers.users import User

REPEATS, MATCHES, BLOCKS = 15, 100, 1000


async def moves(base: Instance, instance: Instance) -> None:
    ratios = []
    for seed in range(REPEATS):
        before, now = await asyncio.gather(
            *(cpu_a_move(each, new_guest_token, seed) for each in (base, instance))
        )
        ratios.append(now / before)
    print(f"a user's move: {median(ratios):.2f} x")


def cpu_of(instance: Instance, work: Callable[[], object]) -> float:
    before = worker_cpu(instance)
    work()
    return worker_cpu(instance) - before


def quick_matches(instance: Instance) -> None:
    """Each call finds a stranger waiting. Its game is then resigned, which is not measured."""
    plain, wary = User(instance.api), User(instance.api)
    for number in range(BLOCKS):
        ok(wary.block(f"pest {number}"))
    clocks, ratios = range(60, 60 + MATCHES), []

    def seek(user: User) -> None:
        for seconds in clocks:
            assert user.quick(turn_seconds=seconds)["status"] == "playing"

    for _ in range(5):
        costs = []
        for user in (plain, wary):
            games = [User(instance.api).quick(turn_seconds=seconds) for seconds in clocks]
            costs.append(cpu_of(instance, partial(seek, user)))
            for game in games:
                ok(user.post(f"/v1/games/{game['id']}/resign"))
        ratios.append(costs[1] / costs[0])
    print(f"quickMatch with {BLOCKS:,} blocks: {median(ratios):.2f} x with none")


async def abandon(instance: Instance) -> None:
    async with Connection(instance.port) as http:
        for _ in range(2 * MATCHES):
            await http.send("quick", "/v1/quick-match", {"turn_seconds": 5}, new_guest_token())


def abandoned(name: str, env: dict[str, str]) -> None:
    """From the first of two calls to the last webhook, when neither player ever moves."""
    with closing(Receiver()) as receiver, running(env=env, **receiver.settings) as (instance, _):
        before = worker_cpu(instance)
        asyncio.run(abandon(instance))
        while sum(message["type"] == "game_ended" for message in receiver.tries) < MATCHES:
            time.sleep(0.2)
        cpu = 1000 * (worker_cpu(instance) - before) / MATCHES
        messages = len(receiver.tries) / MATCHES
    print(f"an abandoned quick match, {name}: {cpu:.1f} ms, {messages:.1f} webhooks")


def main() -> None:
    with ExitStack() as stack:
        commit, folder = os.environ.get("AGAINST"), stack.enter_context(TemporaryDirectory())
        earlier = unpacked(commit, folder) if commit else {}
        abandoned("now", {})
        if commit:
            abandoned(f"at {commit}", earlier)
        base, current = (stack.enter_context(running(env=env)) for env in (earlier, {}))
        stack.enter_context(own_core(*base))
        stack.enter_context(own_core(*current))
        asyncio.run(moves(base[0], current[0]))
        quick_matches(current[0])
