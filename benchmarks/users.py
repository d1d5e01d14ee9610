"""What user tokens, a home screen and quick match cost a worker."""

import asyncio
import time
from collections.abc import Callable
from contextlib import closing
from statistics import median

from benchmarks.cost import CONNECTIONS, Request, cpu_each, fill
from benchmarks.load import Connection, Match, own_core, running, together, worker_cpu
from kings_corner.auth.guests import new_guest_token
from tests.helpers.instance import Instance
from tests.helpers.redis_servers import RedisServer
from tests.helpers.users import KeyServer

REPEATS = 9
TWO = {"max_players": 2, "auto_deal": True}


async def seated(http: Connection, tokens: list[str], **fields: object) -> Match:
    """A dealt game of two users, or of two seat tokens if both are empty."""
    match = Match(await http.send("create", "/v1/games", TWO | fields, tokens[0]))
    admission = await http.send("join", f"{match.path}/players", {}, tokens[1])
    match.game = admission["game"]
    match.tokens = dict(enumerate(tokens)) if tokens[0] else match.tokens | Match(admission).tokens
    return match


async def cpu_a_move(instance: Instance, new_token: Callable[[], str], seed: int) -> float:
    async with Connection(instance.port) as http:
        pairs = [[new_token(), new_token()] for _ in range(CONNECTIONS)]
        matches = [await seated(http, pair, seed=str(seed)) for pair in pairs]
    before = worker_cpu(instance)
    sent = await together(instance.port, [match.play_out for match in matches])
    return (worker_cpu(instance) - before) / len(sent["move"])


async def moves(plain: Instance, other: Instance, name: str, new_token: Callable[[], str]) -> None:
    """Against seat tokens at the same time and on the same core, so that drift hits both."""
    ratios = []
    for seed in range(REPEATS):
        costs = await asyncio.gather(
            cpu_a_move(plain, str, seed), cpu_a_move(other, new_token, seed)
        )
        ratios.append(costs[1] / costs[0])
    print(f"a move with a {name}: {median(ratios):.2f} x one with a seat token")


async def home_screen(instance: Instance, redis: RedisServer, provider: KeyServer) -> None:
    me = provider.token("me")

    async def compare(title: str) -> None:
        ratios = []
        for _ in range(REPEATS):
            scripts: list[list[Request]] = [[("/v1/me/games", None, me)] * 20] * CONNECTIONS
            listing, _ = await cpu_each(instance, redis, scripts)
            one, _ = await cpu_each(instance, redis, [[(path, None, me)] * 60] * CONNECTIONS)
            ratios.append(listing / one)
        print(f"listMyGames of 15 games, {title}: {median(ratios):.2f} x getGame")

    async with Connection(instance.port) as http:
        path, *_ = [(await seated(http, [me, provider.token(f"{n}")])).path for n in range(15)]
    await compare("none finished")
    async with Connection(instance.port) as http:
        for _ in range(1000):
            match = await seated(http, [me, ""])
            await http.send("resign", f"{match.path}/resign", {}, me)
    instance.api.create(listed=True)
    fill(redis, 100_000)
    await compare("1,000 finished and 100,000 stored")


async def quick_matches(instance: Instance, provider: KeyServer) -> None:
    tokens = [provider.token(f"quick {number}") for number in range(2000)]

    async def client(http: Connection) -> None:
        while tokens:
            await http.send("quick", "/v1/quick-match", {}, tokens.pop())

    start = time.monotonic()
    calls = (await together(instance.port, [client] * 16))["quick"]
    print(f"quickMatch of one kind: {len(calls) / (time.monotonic() - start):.0f} a second")


def main() -> None:
    with (
        closing(KeyServer()) as provider,
        running(**provider.settings) as (instance, redis),
        running(**provider.settings) as (plain, its_redis),
        own_core(instance, redis),
        own_core(plain, its_redis),
    ):
        numbers = iter(range(10**6))
        asyncio.run(moves(plain, instance, "guest token", new_guest_token))
        asyncio.run(
            moves(plain, instance, "JWT (RS256)", lambda: provider.token(f"{next(numbers)}th"))
        )
        asyncio.run(quick_matches(instance, provider))
        asyncio.run(home_screen(instance, redis, provider))
