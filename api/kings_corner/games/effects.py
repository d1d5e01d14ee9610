"""What a change brings about beyond its own game. A new side effect is one entry in `effects_of`.

In a cluster an index cannot join a game's atomic write, so it holds hints: added before the commit,
removed after it, and checked against the game by whoever reads them.
"""

from dataclasses import dataclass

from kings_corner.games.change import Change, CommitHook
from kings_corner.games.clocks.deadlines import Deadlines, alarm
from kings_corner.games.lifetimes import Lifetimes
from kings_corner.infra import metrics
from kings_corner.infra.redis.database import Database
from kings_corner.lobby.store import Lobby, listing
from kings_corner.rules.step import EventType
from kings_corner.users.seats import Seats

MOVES: set[EventType] = {"card_drawn", "card_played", "card_tucked", "pile_shifted", "turn_ended"}


def effects_of(database: Database, lifetimes: Lifetimes, deadlines: Deadlines) -> list[CommitHook]:
    seats = Seats(database, lifetimes)  # first, since it may refuse the change
    return [seats, _Listings(Lobby(database)), _Alarms(deadlines), _Metrics()]


@dataclass
class _Listings(CommitHook):
    lobby: Lobby

    def prepare(self, change: Change) -> None:
        if change.after and (entry := listing(change.after)):
            self.lobby.add(entry, change.after.expires_at)

    def finish(self, change: Change) -> None:
        if (entry := listing(change.before)) and entry != listing(change.after):
            self.lobby.remove(entry)


@dataclass
class _Alarms(CommitHook):
    deadlines: Deadlines

    def prepare(self, change: Change) -> None:
        if (entry := alarm(change.after)) and entry != alarm(change.before):
            self.deadlines.add(entry)

    def finish(self, change: Change) -> None:
        if (entry := alarm(change.before)) and entry != alarm(change.after):
            self.deadlines.remove(entry)


class _Metrics(CommitHook):
    def finish(self, change: Change) -> None:
        happened = [logged.event["type"] for logged in change.events]
        metrics.MOVES.inc(sum(kind in MOVES for kind in happened))
        if change.before is None:
            metrics.GAMES_CREATED.inc()
        if "game_ended" in happened:
            metrics.GAMES_FINISHED.inc()
