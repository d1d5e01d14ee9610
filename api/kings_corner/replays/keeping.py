"""Keeping a game for its users when it ends, so that its result and its replay outlive it."""

from dataclasses import dataclass

from kings_corner.games.change import Change, CommitHook
from kings_corner.games.store.game_store import ExtraWrite, GameStore
from kings_corner.replays.rounds import played_rounds
from kings_corner.replays.store import KeptGames


@dataclass
class Keeping(CommitHook):
    store: GameStore
    kept: KeptGames
    seconds: int

    def prepare(self, change: Change) -> None:
        table = change.after
        if not (table and table.ended_at and change.ends_game and table.users):
            return
        stored = self.store.load(table.id, limit=table.version, results=True)
        if (stored and stored.table.state_hash) != (change.before and change.before.state_hash):
            return  # another change has come first, so this commit is going to fail
        log = [*(stored.events if stored else ()), *change.events]
        rounds = list(played_rounds(table, stored.results if stored else [], reversed(log)))
        for key, value in self.kept.values(table, rounds[::-1]).items():
            change.extras.values[key] = ExtraWrite(value, table.ended_at + 1000 * self.seconds)
