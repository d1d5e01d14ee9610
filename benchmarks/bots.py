"""How strong the bots are, and what a turn costs."""

import time
from functools import partial
from multiprocessing import Pool
from random import Random
from statistics import mean, stdev

from tqdm import tqdm

from benchmarks.selfplay import play_round
from kings_corner.bots import judge
from kings_corner.bots.judge import fitted
from kings_corner.bots.levels import choose
from kings_corner.rules.cards import DECK
from kings_corner.rules.moves import Move, Position
from kings_corner.rules.options import house_rules
from kings_corner.rules.piles import PILE_NAMES, SIDES
from kings_corner.rules.view import View

GAMES = 4000  # a row
MATCHES = 8000
MATCH = house_rules(target_score=100, penalties=[20, *[5] * 7, *[10] * 5])
ROWS = [
    (preset, players, *pair)
    for preset in ("classic", "pagat")
    for players in (2, 3, 4, 5, 6)
    for pair in (("medium", "easy"), ("hard", "medium"))
]


def one_deal(row: tuple[str, int, str, str], deal: int) -> tuple[float, list[float]]:
    """The challenger's share of wins on one deal played from every seat, and its turns' costs."""
    preset, players, challenger, field = row
    chance, costs = Random(deal), []

    def timed(view: View) -> tuple[Move, ...]:
        start = time.process_time()
        moves = choose(challenger, view, chance)
        if not view.must_draw:
            costs.append(time.process_time() - start)
        return moves

    shares = []
    for seat in range(players):
        bots = [partial(choose, field, chance=chance)] * players
        bots[seat] = timed
        shares.append(play_round(house_rules(preset), bots, f"bench:{deal}")[seat])
    return mean(shares), costs


def one_match(caution: float, deal: int) -> float:
    """Hard's share of two matches against medium, one from each seat."""
    judge.CAUTION, chance = caution, Random(deal)
    hard, medium = (partial(choose, level, chance=chance) for level in ("hard", "medium"))
    first, _ = play_round(MATCH, [hard, medium], f"match:{deal}")
    _, second = play_round(MATCH, [medium, hard], f"match:{deal}")
    return (first + second) / 2


def matches() -> None:
    with Pool() as pool:
        shares = [pool.map(partial(one_match, c), range(MATCHES // 2)) for c in (0, judge.CAUTION)]
    gains = [after - before for before, after in zip(*shares, strict=True)]
    for name, row in zip(
        ("ignoring card values", "minding them", "gain"), (*shares, gains), strict=True
    ):
        margin = 1.96 * stdev(row) / len(row) ** 0.5
        print(f"{MATCHES:,} matches, {name}: {mean(row):.1%} ± {100 * margin:.1f}")


def hoarded_hand(seed: int) -> float:
    """Seconds that hard takes over 26 cards, under the rules that allow the most moves."""
    deck = Random(seed).sample(DECK, len(DECK))
    piles = dict.fromkeys(PILE_NAMES, ()) | {side: (deck.pop(),) for side in SIDES}
    position = Position(piles, tuple(deck[:26]))
    view = View(house_rules("pagat", tuck=True), 0, position, False, (26, 22), 0, (), ())
    start = time.process_time()
    choose("hard", view, Random(seed))
    return time.process_time() - start


def main() -> None:
    fitted()
    print(
        "| rules | players | one | against | games | wins | par | CPU a turn |\n" + "|---" * 8 + "|"
    )
    with Pool() as pool:
        for row in ROWS:
            preset, players, challenger, field = row
            deals = -(-GAMES // players)
            played = pool.imap(partial(one_deal, row), range(deals), chunksize=20)
            shares, costs = zip(*tqdm(played, str(row), deals, leave=False), strict=True)
            # The games of one deal are not independent, so the interval is taken over deals.
            margin = 1.96 * stdev(shares) / deals**0.5
            cost = mean(turn for turns in costs for turn in turns)
            print(
                f"| {preset} | {players} | {challenger} | {field} | {deals * players:,} "
                f"| {mean(shares):.1%} ± {100 * margin:.1f} | {1 / players:.0%} "
                f"| {1000 * cost:.2f} ms |",
                flush=True,
            )
    hoards = [1000 * hoarded_hand(seed) for seed in range(200)]
    print(f"\nhard, 200 hands of 26 cards: mean {mean(hoards):.0f} ms, worst {max(hoards):.0f} ms")
    matches()
