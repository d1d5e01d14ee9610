"""The routes under `/v1/admin`, with which support staff act on games, users and reports."""

from typing import Any

from flask import Response

from kings_corner.games import present
from kings_corner.games.schemas.responses import Game, GamePage, PlayerToken
from kings_corner.games.service import GameService
from kings_corner.http.caller import Caller
from kings_corner.http.operations import Operations, Tag
from kings_corner.http.replies import as_json, marked, no_content
from kings_corner.http.schemas import PageQuery
from kings_corner.http.service import use
from kings_corner.refusal import Refusal
from kings_corner.replays.store import KeptGames
from kings_corner.safety import present as present_safety
from kings_corner.safety.bans import Bans
from kings_corner.safety.schemas import REPORT_ID, ReportPage
from kings_corner.safety.store.reports import Reports
from kings_corner.support import actions as support
from kings_corner.support.schemas import Ban, Renaming
from kings_corner.users import present as present_users
from kings_corner.users.erasure import Erasure
from kings_corner.users.export import Exporting
from kings_corner.users.my_games import MyGames
from kings_corner.users.profiles import Users
from kings_corner.users.schemas import MyGamesQuery, OwnRecord, UserExport

api = Operations(
    __name__,
    Tag(
        "admin",
        "For support staff, with an admin key as the bearer token. "
        "These answer 404 unless the operator has set an admin key.",
    ),
    report_id=("The report's `id`.", REPORT_ID),
)

_GAME, _USER = "/v1/admin/games/<game_id>", "/v1/admin/users/<user_id>"
_PLAYER = f"{_GAME}/players/<player_id>"


@api.operation("GET", _GAME, answer=Game, token="admin")
def admin_get_game(caller: Caller) -> Response:
    """Get a game

    The game as a spectator sees it, with user IDs.
    """
    snapshot, _ = use(GameService).look(caller)
    return as_json(present.game(snapshot.table, None, trusted=True))


@api.operation("DELETE", _GAME, status=204, token="admin")
def admin_delete_game(caller: Caller) -> Response:
    """Delete a game

    Deletes a game in any status, with its results and replays. Its webhooks that are waiting to be
    delivered are still sent.
    """
    support.delete_game(use(GameService), use(KeptGames), caller)
    return no_content()


@api.operation("DELETE", _PLAYER, status=204, token="admin")
def admin_remove_player(caller: Caller, player_id: str) -> Response:
    """Remove a player

    If the game is waiting, the player is removed. If it is running, they are resigned.
    """
    support.remove_player(use(GameService), caller, player_id)
    return no_content()


@api.operation("POST", f"{_PLAYER}/rename", body=Renaming, answer=Game, token="admin")
def admin_rename_player(caller: Caller, fields: dict[str, str], player_id: str) -> Response:
    """Rename a player

    Their old names are replaced in this game's state, its past events and its undelivered webhooks.
    This also works for a player who has left, and in the results of a game that has gone. A rematch
    is a separate game, so the name there does not change.
    """
    outcome = support.rename_player(
        use(GameService), use(KeptGames), caller, player_id, fields.get("name", "")
    )
    return marked(as_json(present.game(outcome.table, None, trusted=True)), outcome.replayed)


@api.operation("POST", f"{_PLAYER}/token", answer=PlayerToken, token="admin")
def admin_replace_token(caller: Caller, player_id: str) -> Response:
    """Replace a seat token

    For a player who has lost theirs, or had it stolen. The old one stops working in this game.
    """
    token, replayed = support.replace_token(use(GameService), caller, player_id)
    return marked(as_json(token._asdict()), replayed)


@api.operation("GET", _USER, answer=OwnRecord, token="admin")
def admin_get_user(caller: Caller, user_id: str) -> Response:
    """Get a user

    What `getMe` gives the user, with the `note` of any ban. An unknown ID gives the same answer as
    a new user, and a merged guest's gives their account.
    """
    users = use(Users)
    user = users.current_id(user_id)
    shown = present_users.me(user, users.read(user), users.data)
    return as_json(shown | use(Bans).shown_to_staff(user))


@api.operation("GET", f"{_USER}/export", answer=UserExport, token="admin")
def admin_export_user(caller: Caller, user_id: str) -> Response:
    """Export a user

    What `exportMe` gives the user, but without their cards. It holds nothing that is only for
    staff, so you can pass it on to them.
    """
    return as_json(use(Exporting).export(caller, use(Users).current_id(user_id)))


@api.operation("GET", f"{_USER}/games", query=MyGamesQuery, answer=GamePage, token="admin")
def admin_list_user_games(caller: Caller, user_id: str, **query: Any) -> Response:
    """List a user's games

    The same list as `listMyGames` gives the user, but without their cards.
    """
    found = use(MyGames).page(use(Users).current_id(user_id), **query)
    return as_json(present.game_page(*found, trusted=True))


@api.operation("DELETE", _USER, status=204, token="admin")
def admin_erase_user(caller: Caller, user_id: str) -> Response:
    """Erase a user

    They leave or resign every game, and their ID and names are removed from all of them. Their
    record is deleted; the other players keep theirs. If the request fails, repeat it.
    """
    use(Erasure).erase(user_id)
    return no_content()


@api.operation("PUT", f"{_USER}/ban", body=Ban, status=204, token="admin")
def admin_ban_user(caller: Caller, fields: dict[str, Any], user_id: str) -> Response:
    """Ban a user

    They lose their seats in waiting games, and can neither take a new seat nor change their
    profile. They can finish running games. The ban replaces any earlier one. It stays, with its
    note, if the user is erased. If the request fails, repeat it.
    """
    use(Bans).ban(user_id, **fields)
    return no_content()


@api.operation("DELETE", f"{_USER}/ban", status=204, token="admin")
def admin_unban_user(caller: Caller, user_id: str) -> Response:
    """Lift a ban

    It also succeeds if there was none.
    """
    use(Bans).unban(user_id)
    return no_content()


@api.operation("GET", "/v1/admin/reports", query=PageQuery, answer=ReportPage, token="admin")
def admin_list_reports(caller: Caller, limit: int = 20, cursor: str | None = None) -> Response:
    """List the open reports

    Newest first. A page can be short: the list has ended only when there is no `next_cursor`.
    """
    return as_json(present_safety.report_page(*use(Reports).page(cursor, limit)))


@api.operation("DELETE", "/v1/admin/reports/<report_id>", status=204, token="admin")
def admin_close_report(caller: Caller, report_id: str) -> Response:
    """Close a report

    The report is deleted, with the player's name and user ID that it held.
    """
    if not use(Reports).close(report_id):
        raise Refusal(
            "not_found", "There is no such report. It may have been closed.", reason="report"
        )
    return no_content()
