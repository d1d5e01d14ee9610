"""Reporting a player to the app's staff."""

from kings_corner.games.hosting import MAX_LOBBY_EVENTS
from kings_corner.games.identity import Caller, derived_id, no_such_player
from kings_corner.games.service import ATTEMPTS, GameService, stale_version
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.table import Table
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.refusal import Refusal
from kings_corner.replays.store import KeptGames, ending_key
from kings_corner.safety.store.reports import Reason, Report, Reports, report_key
from kings_corner.webhooks.delivery import Webhooks


def report(
    games: GameService, webhooks: Webhooks | None, caller: Caller, player_id: str, reason: Reason
) -> None:
    """A repeat finds the first report, and owes its webhook only if the first attempt did not."""
    reports = Reports(games.database)
    for _ in range(ATTEMPTS):
        table, reporter_id, source = _scene(games, caller)
        if caller.if_version not in (None, table.version):
            raise stale_version(table)
        if reporter_id == player_id:
            raise Refusal("forbidden", "You cannot report yourself.")
        wanted = Report(
            derived_id(f"{table.id}:{reporter_id}:{player_id}:{reason}"),
            games.store.now(table.id),
            table.id,
            reporter_id,
            reason,
            player_id,
            _name(games, table, player_id),
            table.users.get(player_id),
        )
        if not reports.is_open(wanted.id):
            games.quota.spend(caller, report_key(wanted.id))
        filed = reports.file(wanted)
        if webhooks is None or webhooks.tell_of(filed, table, source):
            return
    raise StoreUnavailable("This game is changing too fast. Try again shortly.")


def _scene(games: GameService, caller: Caller) -> tuple[Table, str, str]:
    """The game, the caller's player, and where it is stored.

    Deleting a game hides nobody, and nor does removing the user who would report.
    """
    if caller.user:
        live = games.store.load(caller.game_id)
        table = live.table if live else KeptGames(games.database).ending(caller.game_id)
        if table and (own := [id_ for id_, user in table.users.items() if user == caller.user]):
            return table, own[-1], (state_key if live else ending_key)(table.id)
    snapshot, seat = games.look(caller)
    assert seat is not None  # the operation needs a token
    return snapshot.table, snapshot.table.game.players[seat].id, state_key(caller.game_id)


def _name(games: GameService, table: Table, player_id: str) -> str:
    """Of a player who sits at the table, or who came and left."""
    if (seat := table.game.seat_of(player_id)) is not None:
        return table.game.players[seat].name
    lobby = games.store.load(table.id, limit=10 * MAX_LOBBY_EVENTS)
    for _, _, event in reversed(lobby.events if lobby else ()):
        if event.get("player_id") == player_id and "name" in event:
            return event["name"]
    raise no_such_player()
