"""Keeping the lobby's index in step with each change of a game."""

from dataclasses import dataclass

from kings_corner.games.change import Change, CommitHook
from kings_corner.lobby.store import LobbyIndex, listing


@dataclass
class Listings(CommitHook):
    index: LobbyIndex

    def prepare(self, change: Change) -> None:
        if change.after and (entry := listing(change.after)):
            self.index.add(entry, change.after.expires_at)

    def finish(self, change: Change) -> None:
        if (entry := listing(change.before)) and entry != listing(change.after):
            self.index.remove(entry)
