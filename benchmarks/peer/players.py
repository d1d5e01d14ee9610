"""Our side of the comparison. As in `players.js`, each move is the first legal one."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import Any, NamedTuple

from benchmarks.load import Connection, Match, worker_cpu
from benchmarks.turns import MOVES, heard
from tests.helpers.instance import Instance


class Table(NamedTuple):
    match: Match
    http: Connection
    ears: list[Connection]  # one for each seat's stream or long poll


async def whole_turns(table: Table) -> list[Any]:
    match, http, ears = table
    result, events = await http.send("deal", f"{match.path}/deal", {}, match.tokens[0]), []
    while True:
        events += result["events"]
        games = [await heard(ear, result["game"]["version"]) for ear in ears]
        if "turn" not in result["game"]:
            return events
        seat = result["game"]["turn"]["seat"]
        moves, position = [], 0
        while position is not None:
            step = games[seat]["you"]["lookahead"][position]["steps"][0]
            moves.append(step["move"])
            position = step.get("next")
        result = await http.send(
            "move", f"{match.path}/moves?lookahead=true", {"moves": moves}, match.tokens[seat]
        )


async def by_stream(table: Table) -> list[Any]:
    match, http, ears = table
    events = []
    while match.game["status"] != "finished":
        events += await match.step(http)
        games = [await heard(ear, match.game["version"]) for ear in ears]
        match.game = games[match.game.get("turn", {}).get("seat", 0)]
    return events


async def by_long_poll(table: Table) -> list[Any]:
    match, http, ears = table
    events = []
    while match.game["status"] != "finished":
        path = f"{match.path}/events?wait=30&after={match.game['version']}"
        polls = asyncio.gather(
            *(e.send("poll", path, None, match.tokens[s]) for s, e in enumerate(ears))
        )
        await asyncio.sleep(0.005)  # so that the polls are waiting, as in a real game
        events += await match.step(http)
        match.game = (await polls)[match.game.get("turn", {}).get("seat", 0)]["game"]
    return events


# Each way of playing, with the query of its streams if it has any.
WAYS: dict[str, tuple[Callable[[Table], Awaitable[list[Any]]], str]] = {
    "whole turns by stream": (whole_turns, "lookahead=true"),
    "move by move by stream": (by_stream, "with_game=true"),
    "move by move by long poll": (by_long_poll, ""),
}


async def cpu_a_move(instance: Instance, way: str, games: int, at_once: int, seed: int) -> float:
    """In seconds. Creating a game and opening its streams are not counted, but dealing it is."""
    play, query = WAYS[way]

    async def new_table(number: int) -> Table:
        http, *ears = [await stack.enter_async_context(Connection(instance.port)) for _ in range(3)]
        rules = {"auto_draw": play is whole_turns}
        match = await Match.create(http, seed=f"{seed}:{number}", rules=rules)
        for ear in ears:  # the service closes a new connection that stays silent
            await ear.send("health", "/healthz")
        for seat, ear in enumerate(ears if query else ()):
            head = f"Host: localhost\r\nAuthorization: Bearer {match.tokens[seat]}\r\n\r\n"
            ear.writer.write(f"GET {match.path}/stream?{query} HTTP/1.1\r\n{head}".encode())
            await ear.reader.readuntil(b"event: game\n")
        return Table(match, http, ears)

    async def play_each() -> int:
        return sum([sum(e["type"] in MOVES for e in await play(table)) for table in queue])

    async with AsyncExitStack() as stack:
        queue = iter([await new_table(number) for number in range(games)])
        before = worker_cpu(instance)
        moves = sum(await asyncio.gather(*(play_each() for _ in range(at_once))))
        return (worker_cpu(instance) - before) / moves
