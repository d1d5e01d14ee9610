"""How well ratings predict real games between bots of known strength, beside other methods."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import combinations, permutations
from math import log
from multiprocessing import Pool
from random import Random
from statistics import mean, stdev

import numpy as np
from openskill.models import PlackettLuce
from tqdm import tqdm

from benchmarks.rating_pool import Places, RatingPool
from kings_corner.bots.levels import choose
from kings_corner.ratings import elo
from kings_corner.rules.dealing import deal
from kings_corner.rules.game import Game, Player
from kings_corner.rules.options import Rules
from kings_corner.rules.turns import make_moves

PLAYERS = 100
CHECKS = 10, 30, 100, 200  # each row covers the games that a player has had since the row before


def strength(player: int) -> float:
    """The share of their turns that they play as the hard bot does. The rest are the easy bot's."""
    return player / (PLAYERS - 1)


def play(table: tuple[int, list[int]]) -> Places:
    seed, players = table
    luck = Random(f"ratings {seed}")
    game = deal(Game(Rules(), players=(Player("", ""),) * len(players)), luck).game
    while (seat := game.on_turn) is not None:
        level = "hard" if luck.random() < strength(players[seat]) else "easy"
        game = make_moves(game, seat, choose(level, game.view(), luck)).game
    return {player: elo.place_of(game, seat) for seat, player in enumerate(players)}


def tables(size: int) -> Iterator[list[int]]:
    """In each round everyone plays once, against opponents chosen at random."""
    luck = Random(size)
    for _ in range(CHECKS[-1]):
        order = luck.sample(range(PLAYERS), PLAYERS)
        yield from (order[start : start + size] for start in range(0, PLAYERS, size))


class PlainElo:
    def __init__(self, k: float) -> None:
        self._k, self._values = k, defaultdict(float)

    def value(self, player: Hashable) -> float:
        return self._values[player]

    def chance(self, player: Hashable, other: Hashable) -> float:
        return elo.chance(self.value(player), self.value(other))

    def count(self, places: Places) -> None:
        pairs = [
            (a, b, score(places, a, b) - self.chance(a, b)) for a, b in combinations(places, 2)
        ]
        for one, other, surprise in pairs:
            self._values[one] += self._k * surprise / (len(places) - 1)
            self._values[other] -= self._k * surprise / (len(places) - 1)


class OpenSkill:
    def __init__(self, beta_times: float) -> None:
        self._model = PlackettLuce(beta=beta_times * PlackettLuce().beta)
        self._ratings = defaultdict(self._model.rating)

    def value(self, player: Hashable) -> float:
        return self._ratings[player].mu

    def chance(self, player: Hashable, other: Hashable) -> float:
        return self._model.predict_win([[self._ratings[player]], [self._ratings[other]]])[0]

    def count(self, places: Places) -> None:
        teams = self._model.rate([[self._ratings[p]] for p in places], ranks=list(places.values()))
        self._ratings.update((player, team[0]) for player, team in zip(places, teams, strict=True))


def score(places: Places, one: Hashable, other: Hashable) -> float:
    return (places[one] < places[other]) + (places[one] == places[other]) / 2


def judged(method: RatingPool | PlainElo | OpenSkill, games: list[Places]) -> Iterator[str]:
    """Before a game is counted, each pair in it that did not tie is predicted.

    A coin's log loss is 1 here. The interval holds 95%, and is taken over games.
    """
    a_round = len(games) // CHECKS[-1]
    for start, end in zip((0, *CHECKS), CHECKS, strict=False):
        losses = []
        for places in games[start * a_round : end * a_round]:
            pairs = [(a, b) for a, b in permutations(places, 2) if places[a] < places[b]]
            if pairs:
                losses.append(mean(-log(method.chance(*pair), 2) for pair in pairs))
            method.count(places)
        ranks = np.argsort(np.argsort([method.value(player) for player in range(PLAYERS)]))
        loss = f"{mean(losses):.3f} ± {1.96 * stdev(losses) / len(losses) ** 0.5:.3f}"
        yield f"{loss}, {np.corrcoef(ranks, range(PLAYERS))[0, 1]:.2f}"


def report(size: int, games: list[Places]) -> None:
    methods = {
        "the service": RatingPool(),
        **{f"Elo, K={k}": PlainElo(k) for k in (8, 16, 32)},
        "OpenSkill": OpenSkill(1),
        "OpenSkill, 8 x beta": OpenSkill(8),
    }
    print(f"Tables of {size}: log loss against a coin's, and rank correlation, at {CHECKS} games")
    for name, method in methods.items():
        print(f"  {name:20}", " | ".join(judged(method, games)))


def main() -> None:
    for size in (2, 4):
        seatings = list(enumerate(tables(size)))
        with Pool() as pool:
            games = list(tqdm(pool.imap(play, seatings, 50), total=len(seatings), leave=False))
        report(size, games)
