"""Rounds between bots, played straight on the rules."""

from collections.abc import Callable, Sequence
from random import Random

from kings_corner.rules.dealing import deal
from kings_corner.rules.game import Game, Player
from kings_corner.rules.moves import Move
from kings_corner.rules.options import Rules
from kings_corner.rules.scoring import outcome
from kings_corner.rules.turns import make_moves
from kings_corner.rules.view import View

Bot = Callable[[View], Sequence[Move]]


def play_round(rules: Rules, bots: Sequence[Bot], seed: str) -> list[float]:
    """Each seat's share of the win, of a match if the rules make it one. A seed fixes the deals."""
    players = tuple(Player(str(seat), str(seat)) for seat in range(len(bots)))
    game, chance = Game(rules, len(bots), players), Random(seed)
    while game.status != "finished":
        game = deal(game, chance).game
        while (seat := game.on_turn) is not None:
            game = make_moves(game, seat, bots[seat](game.view())).game
    winners, _ = outcome(game)
    return [(seat in winners) / len(winners) for seat in range(len(bots))]
