"""Whether a review's chances are true, and what a review costs. The fit saw none of these deals."""

import time
from collections import defaultdict
from functools import partial
from itertools import product
from multiprocessing import Pool
from random import Random
from statistics import mean, median, quantiles

from benchmarks.selfplay import play_round
from kings_corner.bots.beliefs import beliefs
from kings_corner.bots.features import features
from kings_corner.bots.judge import best_line, fitted
from kings_corner.bots.levels import LEVELS, choose
from kings_corner.bots.search import lines
from kings_corner.replays.rounds import reviewed
from kings_corner.rules.game import Game
from kings_corner.rules.moves import DRAW, Move
from kings_corner.rules.options import Preset, house_rules
from kings_corner.rules.replay import Record
from kings_corner.rules.step import Step
from kings_corner.rules.terms import Level
from kings_corner.rules.view import View
from tests.helpers.positions import seated, step
from tests.helpers.rounds import hoarding, rounds

ROUNDS, DUELS, LEAST_CASES = 4000, 1000, 200


def predictions(preset: Preset, players: int, deal: int) -> list[tuple[float, float]]:
    """Among hard bots: the chance after each turn that did not go out, and the real share."""
    network, chances = fitted(players), []

    def hard(view: View) -> tuple[Move, ...]:
        if view.must_draw:
            return (DRAW,)
        line = best_line(view, lines(view.rules, view.position, bool), network, bool)
        if line.position.hand:
            odds = network.score(features(view, beliefs(view), line.position))
            chances.append((network.chance(odds, view.rules), view.seat))
        return line.moves

    shares = play_round(house_rules(preset), [hard] * players, f"review:{deal}")
    return [(chance, shares[seat]) for chance, seat in chances]


def calibration() -> None:
    for preset, players in product(("classic", "pagat"), (2, 4, 6)):
        tenths = defaultdict(list)
        with Pool() as pool:
            for cases in pool.imap(partial(predictions, preset, players), range(ROUNDS), 50):
                for chance, share in cases:
                    tenths[int(10 * chance)].append(share - chance)
        gaps = {n: 100 * mean(t) for n, t in sorted(tenths.items()) if len(t) >= LEAST_CASES}
        each = ", ".join(f"{n}0s {gap:+.1f} of {len(tenths[n])}" for n, gap in gaps.items())
        print(f"{preset}, {players}: worst {max(map(abs, gaps.values())):.1f} ({each})", flush=True)


def seconds_to_review(record: Record) -> float:
    start = time.process_time()
    list(reviewed(record))
    return time.process_time() - start


def duel(level: Level, deal: int) -> tuple[bool, float, float]:
    """Against hard, from alternate seats: whether it won, the chance lost, the review's seconds."""
    seat = deal % 2

    def policy(game: Game, chance: Random) -> Step:
        return step(game, *choose(level if game.on_turn == seat else "hard", game.view(), chance))

    ((record, _),) = rounds(seated(), Random(f"review:{deal // 2}"), policy)
    start = time.process_time()
    lost = sum(turn.judgement.chance_lost for turn in reviewed(record) if turn.seat == seat)
    return seat in record.log[-1][2]["winners"], lost, time.process_time() - start


def duels() -> None:
    for level in reversed(LEVELS):
        wins, lost, seconds = zip(*(duel(level, deal) for deal in range(DUELS)), strict=True)
        p95 = quantiles(seconds, n=20)[-1]
        times = f"median {1000 * median(seconds):.0f} ms, p95 {1000 * p95:.0f} ms"
        print(f"{level}: wins {mean(wins):.0%}, loses {mean(lost):.2f}; {times}", flush=True)


def longest() -> None:
    for players in (2, 6):
        game = seated(players, preset="pagat", tuck=True)
        records = [next(rounds(game, Random(seed), hoarding))[0] for seed in range(5)]
        turns = max(len(list(reviewed(record))) for record in records)
        worst = max(map(seconds_to_review, records))
        print(f"{players} hoarders, up to {turns} turns: at worst {1000 * worst:.0f} ms")


def main() -> None:
    calibration()
    duels()
    longest()
