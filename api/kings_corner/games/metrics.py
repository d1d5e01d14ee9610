"""What Prometheus is told about games."""

from prometheus_client import Counter, Gauge

from kings_corner.games.change import MOVE_EVENTS, Change, CommitHook

GAMES_CREATED = Counter("kings_games_created", "Games created, rematches included.")
GAMES_FINISHED = Counter("kings_games_finished", "Games that ended.")
MOVES = Counter("kings_moves", "Draws, plays, shifts, tucks and ended turns, by humans and bots.")
CONFLICTS = Counter("kings_conflicts", "Commits that lost a race and were judged again.")
LISTENERS = Gauge("kings_listeners", "Open streams and long polls.", multiprocess_mode="livesum")


class GameCounts(CommitHook):
    def finish(self, change: Change) -> None:
        happened = [logged.event["type"] for logged in change.events]
        MOVES.inc(sum(kind in MOVE_EVENTS for kind in happened))
        if change.before is None:
            GAMES_CREATED.inc()
        if "game_ended" in happened:
            GAMES_FINISHED.inc()
