from dataclasses import replace
from functools import partial

from flask import Response

from kings_corner.games import hosting, playing, present, rematches, terminal
from kings_corner.games.identity import Caller, user_required
from kings_corner.games.routes.moves import move_result
from kings_corner.games.schemas.requests import LobbyQuery, NewGame, NewPlayer, QuickMatchOptions
from kings_corner.games.schemas.responses import Admission, Game, GamePage, MoveResult, Score
from kings_corner.games.unfilled_keys import require_secret_key
from kings_corner.http.callers import service
from kings_corner.http.operations import GAME, Operations
from kings_corner.http.problems import InvalidRequest
from kings_corner.http.replies import (
    UNCHANGED,
    as_json,
    as_text,
    marked,
    no_content,
    tagged,
    wants_text,
)
from kings_corner.lobby import finding
from kings_corner.matchmaking.quick_match import MatchRequest

games = Operations("games", "Create, find, join and leave games, and read their state.")


@games.operation(
    "POST",
    "/v1/games",
    body=NewGame,
    answer=Admission,
    status=201,
    token="optional user",
    limit="create",
    api_key=True,
    errors=(403, 404, 409),
    lookahead=True,
)
def create_game(caller: Caller, wanted: hosting.NewGame, lookahead: bool = False) -> Response:
    """Create a game

    Seats the given players and answers with a token for each human. With a user token, the first
    human seat that names no other user is the caller's, and needs no token of its own. Others can
    join until the first deal. A retry with the same key gets the same game, or 404 if that is gone.
    """
    wanted = _with_callers_seat(caller, wanted)
    if any(player.needs_token for player in wanted.players):
        if wanted.listed and caller.user:
            raise hosting.only_users()
        require_secret_key(caller.key)
    _require_within_lifetime(turn_seconds=wanted.turn_seconds)
    return _admitted(service().hosting.create(caller, wanted), lookahead)


@games.operation(
    "POST",
    "/v1/quick-match",
    body=QuickMatchOptions,
    answer=Admission,
    status=201,
    token="user",
    limit="create",
    api_key=True,
    errors=(403, 404, 409),
    lookahead=True,
)
def quick_match(caller: Caller, wanted: MatchRequest, lookahead: bool = False) -> Response:
    """Play now

    Takes a seat at the oldest waiting table of this kind, or opens one. It deals itself when it is
    full. At its `deadline` it is filled with its first player's `bot`, or dealt if two have come,
    or deleted. Asking again while waiting, or within three seconds and before moving, gives the
    same game. `removePlayer` cancels.
    """
    _require_within_lifetime(turn_seconds=wanted.turn_seconds, wait_seconds=wanted.wait_seconds)
    return _admitted(service().quick_match.find(caller, wanted), lookahead)


@games.operation(
    "GET", "/v1/games", query=LobbyQuery, answer=GamePage, token="user if valid", limit="list"
)
def list_games(caller: Caller, limit: int = 20, cursor: str | None = None) -> Response:
    """List open games

    Listed games that wait with a free seat, newest first. A page can be short: the list has ended
    only when there is no `next_cursor`. With a user token, it leaves out games in which someone
    sits whom you have blocked, or who has blocked you.
    """
    visible = partial(service().blocking.visible_to, caller.user) if caller.user else list
    return as_json(present.game_page(*finding.open_games(service().games, cursor, limit, visible)))


@games.operation("GET", GAME, answer=Game, lookahead=True, responses=UNCHANGED)
def get_game(caller: Caller, lookahead: bool = False) -> Response:
    """Get a game

    With a token it includes that player's hand and legal moves; without, what a spectator sees.
    """
    latest = terminal.LATEST_EVENTS if wants_text() else 0
    snapshot, seat = service().games.look(caller, after=-latest, limit=latest)
    game = present.game(snapshot.table, seat, lookahead=lookahead)
    if latest:
        return as_text(terminal.table(game, list(map(present.event, snapshot.events))))
    return tagged(as_json(game))


@games.operation("DELETE", GAME, status=204, token="required")
def delete_game(caller: Caller) -> Response:
    """Delete a game

    For the host, or any player if there is no host, while the game waits or once it is finished.
    Its users keep their results. A user may also delete a running game against bots, and loses it.
    """
    service().hosting.delete(caller)
    return no_content()


@games.operation(
    "POST",
    f"{GAME}/players",
    body=NewPlayer,
    answer=Admission,
    status=201,
    limit="join",
    lookahead=True,
)
def join_game(caller: Caller, wanted: hosting.NewPlayer, lookahead: bool = False) -> Response:
    """Join a game

    Anyone may take a free seat while the game waits, though a user's listed game seats only users.
    With a user token this also accepts an invitation, and gives a user who is already seated their
    seat. Only the host may add a bot or invite a `user_id`.
    """
    if wanted.needs_token and not caller.user:
        require_secret_key(caller.key)
    admitted = service().hosting.join(caller, wanted)
    return marked(as_json(present.admission(admitted, lookahead), 201), admitted.outcome.replayed)


@games.operation("DELETE", f"{GAME}/players/<player_id>", status=204, token="required")
def remove_player(caller: Caller, player_id: str) -> Response:
    """Remove a player

    While the game waits, a player may leave or decline, the host may remove anyone, and a ready
    player one who is not. The seats close up. The game goes with its last ready human, and a
    rematch when a user's going leaves one player.
    """
    service().hosting.remove_player(caller, player_id)
    return no_content()


@games.operation("POST", f"{GAME}/resign", answer=MoveResult, token="required")
def resign(caller: Caller) -> Response:
    """Resign

    A medium bot plays the seat from now on, and the token only watches. The game ends if one
    unresigned seat is left, or no unresigned human.
    """
    return move_result(playing.resign(service().games, caller))


@games.operation(
    "POST",
    f"{GAME}/rematch",
    answer=Game,
    status=201,
    token="required",
    limit="create",
    api_key="for newcomers",
    lookahead=True,
)
def rematch(caller: Caller, lookahead: bool = False) -> Response:
    """Play again

    Answers with a waiting game that has the unresigned players, their tokens, and the same rules
    and clock. Of two players, a user who resigned is in it too, and may ask. Users who cannot be
    invited are left out, or if too few remain it is `cannot_invite`.

    Everyone who asks gets the same one, or a new one if that is gone. Whoever has left it is
    `forbidden`. A user's seat is ready once they have asked too. With `auto_deal` and a clock so
    is a seat token's, unless someone deals. An API key is needed only to make the game. At its
    `deadline`, those who have not asked are left out.
    """
    outcome = rematches.rematch(service().games, service().users, caller)
    game = present.game(outcome.table, outcome.seat, lookahead=lookahead)
    return _created(game, outcome.table.id, outcome.replayed)


@games.operation("GET", f"{GAME}/score", answer=Score)
def get_score(caller: Caller) -> Response:
    """Get the score

    The standings, and each finished round with its hands and the deck that it was dealt from.
    """
    snapshot, seat = service().games.look(caller, results=True)
    users = present.users_known_to(snapshot.table, seat)
    score = present.score(snapshot.table.game, snapshot.results, users)
    return as_text(terminal.score(score)) if wants_text() else as_json(score)


def _with_callers_seat(caller: Caller, wanted: hosting.NewGame) -> hosting.NewGame:
    players = list(wanted.players)
    named = {player.user_id for player in players} - {""}
    if not caller.user:
        if named:
            raise user_required()
    elif caller.user not in named:
        seat = next((seat for seat, player in enumerate(players) if player.needs_token), None)
        if seat is None:
            raise InvalidRequest(("players", "Must have a seat for you: put {} first."))
        players[seat] = players[seat]._replace(user_id=caller.user)
    return replace(wanted, players=players)


def _require_within_lifetime(**times: int | None) -> None:
    lifetime = service().settings.game_ttl
    for name, seconds in times.items():
        if seconds and seconds >= lifetime:
            raise InvalidRequest((name, f"Must be less than a game's lifetime, {lifetime}."))


def _admitted(admitted: hosting.Admission, lookahead: bool) -> Response:
    outcome = admitted.outcome
    return _created(present.admission(admitted, lookahead), outcome.table.id, outcome.replayed)


def _created(body: present.Json, game_id: str, replayed: bool) -> Response:
    response = as_json(body, 201)
    response.headers["Location"] = f"/v1/games/{game_id}"
    return marked(response, replayed)
