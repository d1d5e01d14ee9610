"""Reporting a player to the app's staff."""

from dataclasses import dataclass

from kings_corner.games.hosting import MAX_LOBBY_EVENTS
from kings_corner.games.identity import no_such_player
from kings_corner.games.refusals import stale_version
from kings_corner.games.service import ATTEMPTS, GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.infra.ids import derived_id
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.refusal import Refusal
from kings_corner.replays.store import KeptGames, ending_key
from kings_corner.safety.store.reports import REPORT_SECONDS, Reason, Report, Reports, report_key
from kings_corner.webhooks.delivery import News, Webhooks


@dataclass
class Reporting:
    games: GameService
    kept: KeptGames
    reports: Reports
    webhooks: Webhooks | None

    def report(self, caller: Caller, player_id: str, reason: Reason) -> None:
        """File a report, and queue a webhook about it.

        A repeat finds the first report, and queues the webhook only if the first attempt did not.
        """
        for _ in range(ATTEMPTS):
            table, reporter_id, table_key = self._find(caller)
            if caller.if_version not in (None, table.version):
                raise stale_version(table)
            if reporter_id == player_id:
                raise Refusal("forbidden", "You cannot report yourself.", reason="report_self")
            wanted = Report(
                derived_id(f"{table.id}:{reporter_id}:{player_id}:{reason}"),
                self.games.store.now(table.id),
                table.id,
                reporter_id,
                reason,
                player_id,
                _name(self.games, table, player_id),
                table.users.get(player_id),
            )
            if not self.reports.is_open(wanted.id):
                self.games.quota.spend(caller, report_key(wanted.id))
            filed = self.reports.file(wanted)
            if self.webhooks is None or self.webhooks.tell(_news(filed, table, table_key)):
                return
        raise StoreUnavailable(
            "This game is changing too fast. Try again shortly.", reason="game_busy"
        )

    def _find(self, caller: Caller) -> tuple[Table, str, str]:
        """The table, the ID of the caller's player, and the Redis key that holds the table.

        A user can still report after the game has been deleted, or after being removed from it.
        """
        if caller.user:
            live = self.games.store.load(caller.game_id)
            table = live.table if live else self.kept.ending(caller.game_id)
            if table and (own := [id_ for id_, user in table.users.items() if user == caller.user]):
                return table, own[-1], (state_key if live else ending_key)(table.id)
        snapshot, seat = self.games.look(caller)
        assert seat is not None  # the operation needs a token
        return snapshot.table, snapshot.table.game.players[seat].id, state_key(caller.game_id)


def _news(report: Report, table: Table, table_key: str) -> News:
    reported = table.users.get(report.player_id)
    return News(
        id=report.cursor,
        id_seconds=REPORT_SECONDS,
        at=report.created_at,
        event={"type": "player_reported", "player_id": report.player_id, "reason": report.reason},
        fields={"report_id": report.id} | ({"user_id": reported} if reported else {}),
        caused_by=table.users.get(report.reporter_id),
        table=table,
        table_key=table_key,
    )


def _name(games: GameService, table: Table, player_id: str) -> str:
    """The name of a player who sits at the table, or who joined it and left before the deal."""
    if (seat := table.game.seat_of(player_id)) is not None:
        return table.game.players[seat].name
    lobby = games.store.load(table.id, limit=10 * MAX_LOBBY_EVENTS)
    for _, _, event in reversed(lobby.events if lobby else ()):
        if event.get("player_id") == player_id and "name" in event:
            return event["name"]
    raise no_such_player()
