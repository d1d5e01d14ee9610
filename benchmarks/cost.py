"""Worker CPU for a move: against /healthz, by stored games and by round. And for a listing."""

import asyncio
from collections.abc import Awaitable, Callable
from statistics import median
from typing import Any, NamedTuple

from tqdm import tqdm

from benchmarks.load import Connection, Match, own_core, running, together, worker_cpu
from kings_corner.frozen import replace
from kings_corner.games.store.game_store import Commit, Extras, GameStore
from kings_corner.infra.ids import new_id
from kings_corner.infra.redis.database import Database
from kings_corner.lobby.store import LobbyIndex, listing
from tests.helpers.instance import Instance
from tests.helpers.redis_servers import RedisServer

CONNECTIONS = TWINS = 8
REPEATS = 15  # short turns, so that a noisy machine treats both sides alike
Request = tuple[str, Any, str]  # path, body, token


class Cost(NamedTuple):
    worker: float  # microseconds of CPU a request
    redis: float
    healthz: float  # the worker's for /healthz, measured in turns with the rest
    ratio: float

    def __str__(self) -> str:
        return (
            f"{self.ratio:.2f} x /healthz ({self.worker:.0f} against {self.healthz:.0f} us), "
            f"Redis {self.redis:.0f} us"
        )


class Recorder(Connection):
    """Notes a seeded game's moves. Its twins can then be sent them with no look in between."""

    def __init__(self, port: int) -> None:
        super().__init__(port)
        self.moves: list[tuple[str, Any, str]] = []

    async def send(self, kind: str, path: str, body: Any = None, token: str = "") -> Any:
        if kind == "move":
            self.moves.append((path.rpartition("/")[2], body, token))
        return await super().send(kind, path, body, token)


async def round_of_moves(http: Recorder, scout: Match, twins: list[Match]) -> list[list[Request]]:
    """Deal all a round and play it on `scout`. Returns the same moves for each twin."""
    for match in (scout, *twins):
        match.game["status"] = "between_rounds"
        await match.step(http)
    http.moves.clear()
    while scout.game["status"] == "playing":
        await scout.step(http)
    seats = {token: seat for seat, token in scout.tokens.items()}
    return [
        [(f"{twin.path}/{action}", body, twin.tokens[seats[t]]) for action, body, t in http.moves]
        for twin in twins
    ]


async def cpu_each(
    instance: Instance, redis: RedisServer, scripts: list[list[Request]]
) -> list[float]:
    """Microseconds a request, of the worker and of Redis, for sending the scripts."""

    def used() -> list[float]:
        info = redis.client.info("cpu")
        return [
            worker_cpu(instance),
            info["used_cpu_user"] + info["used_cpu_sys"],
        ]

    pending = list(scripts)

    async def client(http: Connection) -> None:
        while pending:
            for request in pending.pop():
                await http.send("timed", *request)

    before = used()
    count = len((await together(instance.port, [client] * CONNECTIONS))["timed"])
    return [1e6 * (end - start) / count for start, end in zip(before, used(), strict=True)]


async def _cost(
    instance: Instance,
    redis: RedisServer,
    prepare: Callable[[int], Awaitable[list[list[Request]]]],
) -> Cost:
    runs = []
    for repeat in tqdm(range(REPEATS), "measuring", leave=False):
        worker, store = await cpu_each(instance, redis, await prepare(repeat))
        healthz, _ = await cpu_each(instance, redis, [[("/healthz", None, "")] * 200] * CONNECTIONS)
        runs.append((worker, store, healthz, worker / healthz))
    return Cost(*map(median, zip(*runs, strict=True)))


def fill(redis: RedisServer, total: int) -> None:
    """Copy a listed game under new IDs, through the store, until Redis holds `total` games."""
    database = Database(redis.url)
    games, lobby = GameStore(database, copies=1), LobbyIndex(database)
    _, table, _, events, _ = games.load(lobby.page(None, 1)[0].game_id, limit=10)
    stored = sum(1 for _ in redis.client.scan_iter("*:state", 10_000))
    for _ in tqdm(range(total - stored), "storing games", leave=False):
        copy = replace(table, id=new_id())
        lobby.add(listing(copy), copy.expires_at)
        games.commit(Commit(copy, events), Extras())
    database.close()


async def by_stored_games() -> None:
    with running() as (instance, redis):

        async def moves(repeat: int) -> list[list[Request]]:
            async with Recorder(instance.port) as http:
                games = [await Match.create(http, seed=str(repeat)) for _ in range(TWINS + 1)]
                return await round_of_moves(http, games[0], games[1:])

        async def listings(_: int) -> list[list[Request]]:
            return [[("/v1/games", None, "")] * 25] * CONNECTIONS

        instance.api.create(listed=True)
        with own_core(instance, redis):
            fill(redis, 100)
            print(f"listGames, 100 stored games: {await _cost(instance, redis, listings)}")
            for total in (1000, 100_000):
                fill(redis, total)
                print(f"a move, {total:,} stored games: {await _cost(instance, redis, moves)}")
            print(f"listGames, 100,000 stored games: {await _cost(instance, redis, listings)}")
        print(f"a move, all sharing the cores: {await _cost(instance, redis, moves)}")


async def by_round() -> None:
    with running() as (instance, redis), own_core(instance, redis):
        async with Recorder(instance.port) as http:
            fields = {"seed": "long", "rules": {"max_rounds": 100}}
            scout, *twins = [await Match.create(http, **fields) for _ in range(TWINS + 1)]

        async def next_round(_: int) -> list[list[Request]]:
            async with Recorder(instance.port) as http:
                return await round_of_moves(http, scout, twins)

        print(f"a move, rounds 1 to {REPEATS}: {await _cost(instance, redis, next_round)}")
        for _ in tqdm(range(100 - 2 * REPEATS), "playing on", leave=False):
            await cpu_each(instance, redis, await next_round(0))
        print(f"a move, rounds {101 - REPEATS} to 100: {await _cost(instance, redis, next_round)}")


def main() -> None:
    asyncio.run(by_stored_games())
    asyncio.run(by_round())
