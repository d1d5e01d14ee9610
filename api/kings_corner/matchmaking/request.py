"""The kind of game that a user asks a quick match for."""

from dataclasses import asdict, dataclass

from kings_corner.games.store.table import Table
from kings_corner.infra.ids import digest
from kings_corner.rules.game import MIN_PLAYERS, Game
from kings_corner.rules.options import Rules
from kings_corner.rules.terms import Level

LONGEST_LIVE_WAIT, SLOW_TURN_SECONDS, LONGEST_WAIT = 600, 3600, 24 * 3600


@dataclass(frozen=True)
class MatchRequest:
    name: str = ""
    max_players: int = MIN_PLAYERS
    rules: Rules = Rules(hints=False)  # noqa: RUF009 - frozen
    turn_seconds: int = 60
    wait_seconds: int = 60
    bot: Level | None = None
    bank_seconds: int | None = None
    rated: bool = False
    tag: str | None = None

    @property
    def kind(self) -> str:
        """A hash that is equal for requests that can share a table.

        Only rules that differ from the classic game go into it, so a release that adds a rule still
        gives the same hash. It is part of Redis keys, so the `repr()` must not change.
        """
        classic = asdict(Rules(self.rules.preset))
        rules = sorted((k, v) for k, v in asdict(self.rules).items() if v != classic[k])
        bank = [self.bank_seconds] if self.bank_seconds else []
        rated = ["rated"] if self.rated else []
        tag = [f"tag {self.tag}"] if self.tag else []
        return digest(repr((self.max_players, self.turn_seconds, rules, *bank, *rated, *tag)))

    @property
    def longest_wait(self) -> int:
        """Live play waits ten minutes at most, but a game with slow turns may wait a day."""
        return LONGEST_WAIT if self.turn_seconds >= SLOW_TURN_SECONDS else LONGEST_LIVE_WAIT

    def table(self, game_id: str, now: int) -> Table:
        return Table(
            game_id,
            Game(self.rules, self.max_players),
            {},
            now,
            turn_seconds=self.turn_seconds,
            deadline=now + 1000 * self.wait_seconds,
            auto_deal=True,
            quick_match=True,
            stand_in=self.bot,
            bank_seconds=self.bank_seconds,
            rated=self.rated,
            tag=self.tag,
        )
