"""What a user's record costs. AGAINST=commit compares moves with that commit's."""

import asyncio
import os
from contextlib import ExitStack, closing
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.cost import CONNECTIONS, Request, cpu_each
from benchmarks.live import unpacked
from benchmarks.load import Connection, Match, own_core, running, together, worker_cpu
from benchmarks.users import cpu_a_move, seated
from kings_corner.auth.guests import new_guest_token
from tests.helpers.instance import Instance
from tests.helpers.redis_servers import RedisServer

REPEATS, GAMES = 15, 200


async def with_inboxes(instance: Instance, inboxes: Instance, seed: int) -> tuple[float, float]:
    """The CPU for a move of its own worker, and of one that holds an opponent's inbox."""

    async def follow(token: str) -> None:
        async with Connection(inboxes.port) as http:
            inbox = await http.send("inbox", "/v1/me/inbox", token=token)
            while inbox["games"]:
                path = f"/v1/me/inbox?wait=30&cursor={inbox['cursor']}"
                inbox = await http.send("inbox", path, token=token)

    async with Connection(instance.port) as http:
        pairs = [[new_guest_token(), new_guest_token()] for _ in range(CONNECTIONS)]
        matches = [await seated(http, pair, seed=str(seed)) for pair in pairs]
    before = worker_cpu(instance), worker_cpu(inboxes)
    playing = together(instance.port, [match.play_out for match in matches])
    sent, *_ = await asyncio.gather(playing, *(follow(pair[1]) for pair in pairs))
    spent = worker_cpu(instance) - before[0], worker_cpu(inboxes) - before[1]
    return spent[0] / len(sent["move"]), spent[1] / len(sent["move"])


async def moves(base: Instance, instance: Instance, inboxes: Instance) -> None:
    runs = []
    for seed in range(REPEATS):
        one, plain = await asyncio.gather(
            cpu_a_move(base, new_guest_token, seed), cpu_a_move(instance, new_guest_token, seed)
        )
        other, (own, inbox) = await asyncio.gather(
            cpu_a_move(base, new_guest_token, seed), with_inboxes(instance, inboxes, seed)
        )
        runs.append((plain / one, own / other, inbox / other))
    plain, own, inbox = map(median, zip(*runs, strict=True))
    print(f"a user's move: {plain:.2f} x; with the opponent's inbox waiting: {own:.2f} x")
    print(f"serving that inbox, for each move: {inbox:.2f} x")


async def flatness(instance: Instance, redis: RedisServer) -> None:
    tokens = {count: new_guest_token() for count in (10, 1000)}
    async with Connection(instance.port) as http:
        for count, token in tokens.items():
            for _ in range(count):
                match = await seated(http, [token, ""])
                await http.send("resign", f"{match.path}/resign", {}, token)
    for path in ("/v1/me", "/v1/me/results?limit=10"):
        ratios = []
        for _ in range(REPEATS):
            scripts: list[list[Request]] = [[(path, None, t)] * 40 for t in tokens.values()]
            few, many = [await cpu_each(instance, redis, [each] * CONNECTIONS) for each in scripts]
            ratios.append(sum(many) / sum(few))
        print(f"{path} with 1,000 results: {median(ratios):.2f} x with 10")


async def sizes(instance: Instance, redis: RedisServer) -> None:
    def usage(*patterns: str) -> int:
        keys = [key for pattern in patterns for key in redis.client.keys(pattern)]
        return sum(redis.client.memory_usage(key, 0) for key in keys)

    pair = [new_guest_token(), new_guest_token()]
    async with Connection(instance.port) as http:
        for played in range(1, GAMES + 1):
            match: Match = await seated(http, pair)
            await match.play_out(http)
            if played in (1, GAMES):
                print(f"a user after {played} games: {usage('kc:user:*') / 2:,.0f} bytes")
    print(f"a kept game: {usage('*:ending', '*:replay') / GAMES:,.0f} bytes")


def main() -> None:
    with ExitStack() as stack:
        commit, folder = os.environ.get("AGAINST"), stack.enter_context(TemporaryDirectory())
        base = stack.enter_context(running(env=unpacked(commit, folder) if commit else {}))
        instance, redis = stack.enter_context(running())
        inboxes = stack.enter_context(
            closing(Instance(redis.folder, redis_url=redis.url, rate_limit="off"))
        )
        asyncio.run(sizes(instance, redis))
        stack.enter_context(own_core(*base))
        stack.enter_context(own_core(instance, redis))
        asyncio.run(moves(base[0], instance, inboxes))
        asyncio.run(flatness(instance, redis))
