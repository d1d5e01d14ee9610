"""The CPU of an analysis against a hint's, and of a puzzle's try against a move's."""

import asyncio
from random import Random
from statistics import median
from typing import Any

from tqdm import tqdm

from benchmarks.cost import CONNECTIONS, REPEATS, TWINS, Recorder, Request, cpu_each, round_of_moves
from benchmarks.load import Connection, Match, own_core, running
from kings_corner.puzzles.catalog import all_puzzles
from kings_corner.rules.cards import DECK
from tests.helpers.instance import Instance
from tests.helpers.redis_servers import RedisServer

Scripts = list[list[Request]]
Pair = tuple[Request, Request]  # an analysis, and a hint in the same position


async def hint_and_analysis(http: Connection, position: Any, rules: Any) -> Pair:
    match = await Match.create(http, seed="x", rules=rules)
    await http.send("deal", f"{match.path}/deal", {"position": position}, match.tokens[0])
    own, other = (hand["cards"] for hand in position["hands"])
    seen = {"hand": own, "other_card_counts": [len(other)], "stock_count": position["stock_count"]}
    seen["piles"] = [pile for pile in position["piles"] if pile["cards"]]
    analysis = "/v1/analysis", seen | ({"rules": rules} if rules else {}), ""
    return analysis, (f"{match.path}/hint", None, match.tokens[0])


async def ordinary_turns(http: Connection) -> list[Pair]:
    """Seat 0's turns, just after the draw, in 20 games of two."""
    pairs = []
    for seed in range(20):
        match = await Match.create(http, seed=str(seed))
        await match.play_out(http)
        for frame in (await http.send("replay", f"{match.path}/replay"))["frames"]:
            if frame.get("seat") == 0 and frame["move"]["type"] == "draw":
                position = {name: frame[name] for name in ("hands", "piles", "stock_count")}
                pairs.append(await hint_and_analysis(http, position | {"drawn": True}, {}))
    return pairs


async def huge_hands(http: Connection) -> list[Pair]:
    """Hands of 20 to 47 cards, beside two empty sides, under the rules that allow most moves."""
    chance, pairs = Random(0), []
    for size in range(20, 48):
        north, east, other, *rest = chance.sample([c for c in DECK if c not in ("KS", "KH")], 50)
        position = {
            "hands": [{"seat": 0, "cards": rest[:size]}, {"seat": 1, "cards": [other]}],
            "piles": [{"name": "north", "cards": [north]}, {"name": "east", "cards": [east]}],
            "stock_count": 0,
        }
        pairs.append(await hint_and_analysis(http, position, {"preset": "pagat", "tuck": True}))
    return pairs


async def tries(http: Connection) -> list[Request]:
    """What an app sends that tries after every tap: each beginning of 40 puzzles' solutions."""
    requests = []
    for puzzle in all_puzzles()[:40]:
        path = f"/v1/puzzles/{puzzle.id}"
        moves = (await http.send("reveal", f"{path}/reveal", {}))["moves"]
        requests += [(f"{path}/try", {"moves": moves[: n + 1]}, "") for n in range(len(moves))]
    return requests


def shared_out(requests: list[Request]) -> Scripts:
    return [requests[start::CONNECTIONS] for start in range(CONNECTIONS)]


def compared(runs: list[tuple[list[float], list[float]]]) -> str:
    """Each run has the microseconds of the worker and of Redis, for one side and the other."""
    worker = median(one[0] / other[0] for one, other in runs)
    both = median(sum(one) / sum(other) for one, other in runs)
    one, other = (median(run[side][0] for run in runs) for side in (0, 1))
    return f"{worker:.2f} x ({one:.0f} against {other:.0f} us), and {both:.2f} x with Redis"


async def measure(instance: Instance, redis: RedisServer) -> None:
    async def cpu(scripts: Scripts) -> list[float]:
        return await cpu_each(instance, redis, scripts)

    async with Recorder(instance.port) as http:
        turns, huge, lines = await ordinary_turns(http), await huge_hands(http), await tries(http)
    analyses, hints = (shared_out(list(side) * 2) for side in zip(*turns, strict=True))
    runs = [(await cpu(analyses), await cpu(hints)) for _ in tqdm(range(REPEATS), leave=False)]
    print(f"an analysis against a hint, in {len(turns)} ordinary turns: {compared(runs)}")

    costs = [[(await cpu([[request] * 3]))[0] for request in pair] for pair in huge]
    analysis, hint = (max(side) / 1000 for side in zip(*costs, strict=True))
    print(
        f"the worst of {len(huge)} huge hands: an analysis {analysis:.0f} ms, a hint {hint:.0f} ms"
    )

    runs = []
    for repeat in tqdm(range(REPEATS), leave=False):
        async with Recorder(instance.port) as http:
            games = [await Match.create(http, seed=str(repeat)) for _ in range(TWINS + 1)]
            moves = await round_of_moves(http, games[0], games[1:])
        runs.append((await cpu(shared_out(lines)), await cpu(moves)))
    print(f"a try with no token against a move: {compared(runs)}")


def main() -> None:
    with running() as (instance, redis), own_core(instance, redis):
        asyncio.run(measure(instance, redis))
