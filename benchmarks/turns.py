"""A turn sent whole, by the lookahead, against the same turn sent move by move."""

import asyncio
import json
import time
from collections import Counter
from contextlib import AsyncExitStack
from random import Random
from statistics import median

from benchmarks.load import Connection, Match, own_core, running, worker_cpu
from kings_corner.frozen import replace
from kings_corner.games import present
from kings_corner.games.store.table import Table
from kings_corner.http.replies import encode_json
from kings_corner.rules.cards import DECK
from kings_corner.rules.game import Game, Player, Round, Turn
from kings_corner.rules.options import house_rules
from kings_corner.rules.piles import PILE_NAMES, SIDES
from tests.helpers.instance import Instance

GAMES, REPEATS, POSITIONS = 4, 21, 2000
MOVES = {"card_drawn", "card_played", "pile_shifted", "turn_ended"}


async def play(port: int, whole: bool, seed: str) -> Counter[str]:
    """Both players follow a stream with the game, and choose at random. The same seed gives the
    same game either way. Counts its requests, and its events by type."""
    chance, counts = Random(seed), Counter[str]()
    async with AsyncExitStack() as stack:
        http, *ears = [await stack.enter_async_context(Connection(port)) for _ in range(3)]
        match = await Match.create(http, seed=seed, rules={"auto_draw": whole})
        query = "lookahead=true" * whole
        for seat, ear in enumerate(ears):
            head = f"Host: localhost\r\nAuthorization: Bearer {match.tokens[seat]}\r\n\r\n"
            path = f"{match.path}/stream?with_game=true&{query}"
            ear.writer.write(f"GET {path} HTTP/1.1\r\n{head}".encode())
            await ear.reader.readuntil(b"event: game\n")
        result = await http.send("deal", f"{match.path}/deal", {}, match.tokens[0])
        while True:
            counts.update(event["type"] for event in result["events"])
            games = [await heard(ear, result["game"]["version"]) for ear in ears]
            if "turn" not in result["game"]:
                return counts
            seat = result["game"]["turn"]["seat"]
            if whole:
                action, body = f"moves?{query}", {"moves": walk(games[seat]["you"], chance)}
            else:
                moves = games[seat]["you"]["legal_moves"]
                body = moves[0] if moves[0]["type"] == "draw" else chance.choice(moves)
                action = body.pop("type").replace("_", "-")
            result = await http.send("move", f"{match.path}/{action}", body, match.tokens[seat])
            counts["requests"] += 1


async def heard(ear: Connection, version: int) -> present.Json:
    await ear.reader.readuntil(b"id: %d\n" % version)
    await ear.reader.readuntil(b"event: game\ndata: ")
    return json.loads(await ear.reader.readline())


def walk(you: present.Json, chance: Random) -> list[present.Json]:
    moves, position = [], 0
    while position is not None:
        step = chance.choice(you["lookahead"][position]["steps"])
        moves.append(step["move"])
        position = step.get("next")
    return moves


async def batch(instance: Instance, whole: bool, seed: int) -> tuple[float, Counter[str]]:
    """Whole turns take half the time, so they are played twice. Neither worker then has the core
    to itself for long, which would make its moves cheaper."""
    before, counts = worker_cpu(instance), Counter[str]()
    for _ in range(1 + whole):
        games = (play(instance.port, whole, f"{seed}:{n}") for n in range(GAMES))
        counts += sum(await asyncio.gather(*games), Counter[str]())
    return 1e6 * (worker_cpu(instance) - before) / sum(counts[kind] for kind in MOVES), counts


async def side_by_side(single: Instance, whole: Instance) -> None:
    runs = [
        await asyncio.gather(batch(single, False, seed), batch(whole, True, seed))
        for seed in range(REPEATS)
    ]
    for name, side in zip(("move by move", "whole turns"), zip(*runs, strict=True), strict=True):
        counts = sum((counts for _, counts in side), Counter[str]())
        cost, turns = median(cost for cost, _ in side), counts["turn_started"]
        print(f"{name}: {cost:.0f} us a move, {counts['requests'] / turns:.2f} requests a turn")
    print(f"whole turns cost {median(whole[0] / single[0] for single, whole in runs):.2f} x")


def hoard(seed: int) -> tuple[float, int]:
    """Seconds and bytes for the whole game of a player who has 30 cards, and may do the most."""
    chance = Random(seed)
    deck = chance.sample(DECK, len(DECK))
    sides = {side: (deck.pop(),) for side in chance.sample(SIDES, chance.randint(0, 4))}
    piles, turn = dict.fromkeys(PILE_NAMES, ()) | sides, Turn(0, shifted=True)
    round_ = Round(1, 1, (tuple(deck[:30]), tuple(deck[30:])), piles, (), turn, "", "", "")
    players = Player("a", "Ada"), Player("b", "Bo")
    table = Table("id", Game(house_rules("pagat", tuck=True), 2, players, "playing", round_), {}, 0)
    times = []
    for _ in range(3):
        start = time.process_time()
        # What a table shows is cached, so each time has a copy.
        size = len(encode_json(present.game(replace(table), 0, lookahead=True)))
        times.append(time.process_time() - start)
    return median(times), size


def main() -> None:
    with running() as single, running() as whole, own_core(*single), own_core(*whole):
        asyncio.run(side_by_side(single[0], whole[0]))
    seconds, size = map(max, zip(*map(hoard, range(POSITIONS)), strict=True))
    print(f"the worst of {POSITIONS} hands of 30: {1000 * seconds:.1f} ms, {size / 1000:.1f} KB")
