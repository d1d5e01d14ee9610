"""What a game is worth: Elo's rating, with limits that keep it from being farmed.

A game counts as a contest between each pair of its players. Amounts are in hundredths of a point,
so that small ones are not lost to rounding. The benchmarks `ratings` and `farming` test them.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kings_corner.games.store.table import SeatRating
from kings_corner.rules.game import Game
from kings_corner.rules.scoring import outcome

POINT = 100
START = 1500 * POINT
K = 8 * POINT  # the most that one game can change. It is small because luck decides most games
PROVISIONAL_GAMES = 10
PROVISIONAL_WEIGHT = 1 / 4  # of a settled player's game against a provisional one
GAMES_A_PAIR = 3  # in 24 hours

# Ada makes ten accounts, which lose to her every day. Elo alone would take her to the top. So the
# balance of all her games with one opponent has a limit. Fresh accounts cost nothing to make, so
# all provisional opponents together count as one, with those who were erased during the game. The
# limit holds for losses too, or else points would leak away until a newcomer outranked everybody.
ALL_PROVISIONAL, NO_SHOWS = "provisional", "no-shows"
LIMIT = 4 * POINT
_OTHER_LIMITS = {ALL_PROVISIONAL: 12 * POINT, NO_SHOWS: START}  # the last is never reached

Amounts = Mapping[str, int]  # by source: an opponent's key, ALL_PROVISIONAL or NO_SHOWS


class Finisher(NamedTuple):
    key: str  # stands for the user, whatever rating they have; empty if they have been erased
    rating: SeatRating
    place: int  # lower is better, and equal is a tie


def place_of(game: Game, seat: int) -> int:
    """The winners come first, and those who resigned last. All the others tie.

    Their penalty points would predict later games no better than a coin, because a good player
    holds cards back in order to win.
    """
    return 2 if game.players[seat].resigned else 0 if seat in outcome(game)[0] else 1


def stakes(own: Finisher, opponents: Sequence[Finisher], players: int) -> Amounts:
    """What a player has won from each of the `opponents`, before any limit. A loss is negative."""
    amounts = Counter[str]()
    for key, other, place in opponents:
        score, weight = (own.place < place) + (own.place == place) / 2, 1.0
        source = ALL_PROVISIONAL if other.is_provisional or not key else key
        if own.rating.is_no_show:
            score, source = 0, NO_SHOWS
        elif other.is_no_show:
            continue
        elif other.is_provisional and not own.rating.is_provisional:
            weight = PROVISIONAL_WEIGHT
        surprise = score - chance(own.rating.value, other.value)
        amounts[source] += round(K * weight * surprise / (players - 1))
    return amounts


def chance(value: float, other: float) -> float:
    """The chance of finishing ahead of the other. Both values are in whole points."""
    return 1 / (1 + 10 ** ((other - value) / 400))


def within_limits(amounts: Amounts, balances: Amounts) -> Amounts:
    """`amounts`, each cut so that it takes the player's balance with its source past no limit."""

    def cut(amount: int, balance: int, limit: int) -> int:
        if not balance:  # a first meeting counts in full, even if it was an upset
            return amount
        return max(min(-limit - balance, 0), min(amount, max(limit - balance, 0)))

    return {
        source: cut(amount, balances.get(source, 0), _OTHER_LIMITS.get(source, LIMIT))
        for source, amount in amounts.items()
    }


def points(hundredths: int) -> int:
    return round(hundredths / POINT)
