"""The operations that create, read, join, leave and delete games, and start rematches."""

from dataclasses import replace

from flask import Response

from kings_corner.games import hosting, playing, present, rematches, terminal
from kings_corner.games.hosting import Hosting
from kings_corner.games.refusals import only_users
from kings_corner.games.routes.shared import (
    admitted_response,
    created_response,
    move_result,
    require_within_lifetime,
)
from kings_corner.games.schemas.requests import NewGame, NewPlayer
from kings_corner.games.schemas.responses import Admission, Game, MoveResult, Score
from kings_corner.games.service import GameService
from kings_corner.games.unfilled_keys import require_secret_key
from kings_corner.http.caller import Caller, user_required
from kings_corner.http.operations import GAME, Operations, Tag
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
from kings_corner.http.service import use
from kings_corner.refusal import WrongField

GAMES = Tag("games", "Create, find, join and leave games, and read their state.")
api = Operations(__name__, GAMES)


@api.operation(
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

    Seats the given players and answers with a token for each human. If you send a user token, your
    seat is the first human seat that names no other user, and it needs no token of its own. Others
    can join until the first deal. A retry with the same key gets the same game, or 404 if that game
    is gone.
    """
    wanted = _with_callers_seat(caller, wanted)
    if any(player.needs_token for player in wanted.players):
        if wanted.listed and caller.user:
            raise only_users()
        require_secret_key(caller.key)
    require_within_lifetime(turn_seconds=wanted.turn_seconds)
    return admitted_response(use(Hosting).create(caller, wanted), lookahead)


@api.operation("GET", GAME, answer=Game, lookahead=True, responses=UNCHANGED)
def get_game(caller: Caller, lookahead: bool = False) -> Response:
    """Get a game

    With a player's token, the answer includes that player's hand and legal moves. Without a token,
    it is what a spectator sees.
    """
    latest = terminal.LATEST_EVENTS if wants_text() else 0
    snapshot, seat = use(GameService).look(caller, after=-latest, limit=latest)
    game = present.game(snapshot.table, seat, lookahead=lookahead)
    if latest:
        return as_text(terminal.table(game, list(map(present.event, snapshot.events))))
    return tagged(as_json(game))


@api.operation("DELETE", GAME, status=204, token="required")
def delete_game(caller: Caller) -> Response:
    """Delete a game

    The host may delete a game that is waiting or finished. If there is no host, any player may. The
    game's users keep their results. A user may also delete a running game against bots, which
    counts as a loss.
    """
    use(Hosting).delete(caller)
    return no_content()


@api.operation(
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

    Anyone may take a free seat while the game is waiting, but only users may join a listed game
    that a user created. With a user token, this also accepts an invitation, and a user who is
    already seated gets the same seat again. Only the host may add a bot or invite a `user_id`.
    """
    if wanted.needs_token and not caller.user:
        require_secret_key(caller.key)
    admitted = use(Hosting).join(caller, wanted)
    return marked(as_json(present.admission(admitted, lookahead), 201), admitted.outcome.replayed)


@api.operation("DELETE", f"{GAME}/players/<player_id>", status=204, token="required")
def remove_player(caller: Caller, player_id: str) -> Response:
    """Remove a player

    While the game is waiting, a player may leave it or decline an invitation. The host may remove
    anyone, and any ready player may remove one who is not ready. The players in later seats move
    up. The game is deleted when its last ready human leaves. A rematch is also deleted when a user
    leaves or is removed and only one player remains.
    """
    use(Hosting).remove_player(caller, player_id)
    return no_content()


@api.operation("POST", f"{GAME}/resign", answer=MoveResult, token="required")
def resign(caller: Caller) -> Response:
    """Resign

    A medium bot takes over your seat, and your token can then only watch. The game ends if only one
    player has not resigned, or if every human has.
    """
    return move_result(playing.resign(use(GameService), caller))


@api.operation(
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

    Answers with a waiting game that has the same rules and clock, and the players who did not
    resign. Their tokens work in it too. In a game of two, a user who resigned also gets a seat, and
    may ask for the rematch. Users who cannot be invited are left out. If too few players remain,
    the answer is `cannot_invite`.

    Everyone who asks gets the same rematch, or a new one if that one is gone. A player who has left
    the rematch gets `forbidden`. An API key is needed only by the request that creates the game.

    A user's seat is ready once that user has asked too. With `auto_deal` and a clock, a player with
    a seat token must also ask, unless someone deals. At the rematch's `deadline`, those who have
    not asked are left out.
    """
    outcome = rematches.rematch(use(GameService), caller)
    game = present.game(outcome.table, outcome.seat, lookahead=lookahead)
    return created_response(game, outcome.table.id, outcome.replayed)


@api.operation("GET", f"{GAME}/score", answer=Score)
def get_score(caller: Caller) -> Response:
    """Get the score

    The standings, and each finished round with its hands and the deck that it was dealt from.
    """
    snapshot, seat = use(GameService).look(caller, results=True)
    users = present.users_known_to(snapshot.table, seat)
    score = present.score(snapshot.table, snapshot.results, users)
    return as_text(terminal.score(score)) if wants_text() else as_json(score)


def _with_callers_seat(caller: Caller, wanted: hosting.NewGame) -> hosting.NewGame:
    players = [_with_own_id(caller, player) for player in wanted.players]
    named = {player.user_id for player in players} - {""}
    if not caller.user:
        if named:
            raise user_required()
    elif caller.user not in named:
        seat = next((seat for seat, player in enumerate(players) if player.needs_token), None)
        if seat is None:
            raise InvalidRequest(
                WrongField("players", "no_own_seat", "Must have a seat for you: put {} first.")
            )
        players[seat] = players[seat]._replace(user_id=caller.user)
    return replace(wanted, players=players)


def _with_own_id(caller: Caller, player: hosting.NewPlayer) -> hosting.NewPlayer:
    """A request that is repeated after a merge may name its sender as the guest that they were."""
    users = use(GameService).slots.users
    if caller.is_signed_in and users.current_id(player.user_id) == caller.user:
        return player._replace(user_id=caller.user)
    return player
