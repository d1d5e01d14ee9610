"""Players' ratings in memory, changed by the service's own arithmetic."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping

from kings_corner.games.store.table import SeatRating
from kings_corner.ratings import elo

Places = Mapping[Hashable, int]  # by player; lower is better


class RatingPool:
    def __init__(self, is_limited: bool = True) -> None:
        """Without `is_limited`, the balance with one opponent has no limit."""
        self._is_limited = is_limited
        self.hundredths: dict[Hashable, int] = defaultdict(lambda: elo.START)
        self.games = Counter[Hashable]()
        self._balances: dict[Hashable, Counter[str]] = defaultdict(Counter)

    def value(self, player: Hashable) -> float:
        return elo.points(self.hundredths[player])

    def chance(self, player: Hashable, other: Hashable) -> float:
        return elo.chance(self.value(player), self.value(other))

    def count(self, places: Places) -> None:
        finishers = {p: elo.Finisher(str(p), self._seat(p), place) for p, place in places.items()}
        for player, own in finishers.items():
            amounts = elo.stakes(own, [f for f in finishers.values() if f is not own], len(places))
            if self._is_limited:
                amounts = elo.within_limits(amounts, self._balances[player])
            self._balances[player].update(amounts)
            self.hundredths[player] += sum(amounts.values())
            self.games[player] += 1

    def _seat(self, player: Hashable) -> SeatRating:
        is_provisional = self.games[player] < elo.PROVISIONAL_GAMES
        return SeatRating(str(player), elo.points(self.hundredths[player]), is_provisional)
