"""Whether an average player can reach the top tenth in a week by beating their own accounts.

The honest players' results are drawn by Elo's formula, from strengths that span the gap between the
easy and the hard bot. The farmer wins every game, so it does not matter how the others lose.
"""

from collections.abc import Iterator
from itertools import combinations, count
from random import Random
from statistics import median, quantiles

from benchmarks.rating_pool import RatingPool
from kings_corner.ratings import elo

HONEST, GAMES_A_DAY, DAYS, RUNS = 200, 10, 7, 20
GAP = 320  # from docs/bots.md: medium beats easy in 77% of games, and hard beats medium in 65%
ACCOUNTS, GUESTS_A_DAY = 10, 200
FARMERS = {"ten accounts": (ACCOUNTS, 0), "fresh guests": (0, GUESTS_A_DAY)}
FARMERS["both"] = ACCOUNTS, GUESTS_A_DAY


def honest_values(pool: RatingPool, days: int, luck: Random) -> list[float]:
    for _ in range(days * GAMES_A_DAY):
        order = luck.sample(range(HONEST), HONEST)
        for one, other in zip(order[::2], order[1::2], strict=True):
            has_won = luck.random() < elo.chance(GAP * one / HONEST, GAP * other / HONEST)
            pool.count({one: not has_won, other: has_won})
    return [pool.value(player) for player in range(HONEST)]


def farmed_value(pool: RatingPool, accounts: int, guests_a_day: int) -> float:
    """The accounts first play each other until they are settled. The farmer meets nobody else."""
    own, guests = [f"account {number}" for number in range(accounts)], count()
    for one, other in combinations(own, 2):
        pool.count({one: 0, other: 1})
        pool.count({one: 1, other: 0})
    for _ in range(DAYS):
        for loser in (*own * elo.GAMES_A_PAIR, *_fresh(guests, guests_a_day)):
            pool.count({"farmer": 0, loser: 1})
    return pool.value("farmer")


def _fresh(numbers: Iterator[int], how_many: int) -> list[str]:
    return [f"guest {next(numbers)}" for _ in range(how_many)]


def main() -> None:
    for is_limited in (False, True):
        print("With the limits" if is_limited else "Without the limits on balances")
        farmed = {name: farmed_value(RatingPool(is_limited), *how) for name, how in FARMERS.items()}
        print("  the farmer's rating after a week:", farmed)
        for days in (DAYS, 8 * DAYS):
            runs = [honest_values(RatingPool(is_limited), days, Random(n)) for n in range(RUNS)]
            tenths = [quantiles(values, n=10)[-1] for values in runs]
            counts = {name: sum(v >= tenth for tenth in tenths) for name, v in farmed.items()}
            print(
                f"  a service of {days} days: the top tenth starts at {median(tenths):.0f} "
                f"({min(tenths):.0f} to {max(tenths):.0f}). Runs of {RUNS} with the farmer in it:",
                counts,
            )
