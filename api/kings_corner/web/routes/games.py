from flask import Response

from kings_corner.service import finding, hosting, playing, rematches
from kings_corner.service.identity import Caller
from kings_corner.web import present, terminal
from kings_corner.web.callers import require_secret_key, service
from kings_corner.web.operations import GAME, Operations
from kings_corner.web.problems import InvalidRequest
from kings_corner.web.replies import as_json, as_text, marked, no_content, wants_text
from kings_corner.web.routes.moves import move_result
from kings_corner.web.schemas.requests import LobbyQuery, NewGame, NewPlayer
from kings_corner.web.schemas.responses import Admission, Game, GamePage, MoveResult, Score

games = Operations("games", "Create, find, join and leave games, and read their state.")


@games.operation(
    "POST",
    "/v1/games",
    body=NewGame,
    answer=Admission,
    status=201,
    token="none",
    limit="create",
    api_key=True,
    errors=(403, 404),
)
def create_game(caller: Caller, wanted: hosting.NewGame) -> Response:
    """Create a game

    Seats the given players and answers with a token for each human. Others can join until the
    first deal. A retry with the same key gets the same game, or 404 if that has been deleted.
    """
    require_secret_key(caller.key)
    lifetime = service().settings.game_ttl
    if wanted.turn_seconds and wanted.turn_seconds >= lifetime:
        raise InvalidRequest(("turn_seconds", f"Must be less than a game's lifetime, {lifetime}."))
    admitted = service().hosting.create(caller, wanted)
    return _created(
        present.admission(admitted), admitted.outcome.table.id, admitted.outcome.replayed
    )


@games.operation("GET", "/v1/games", query=LobbyQuery, answer=GamePage, token="none", limit="list")
def list_games(caller: Caller, limit: int = 20, cursor: str | None = None) -> Response:
    """List open games

    Listed games that wait with a free seat, newest first. A page can be short: the list has ended
    only when there is no `next_cursor`.
    """
    return as_json(present.game_page(*finding.open_games(service().tables, cursor, limit)))


@games.operation("GET", GAME, answer=Game)
def get_game(caller: Caller) -> Response:
    """Get a game

    With a token it includes that player's hand and legal moves; without, what a spectator sees.
    """
    latest = terminal.LATEST_EVENTS if wants_text() else 0
    snapshot, seat = service().tables.look(caller, after=-latest, limit=latest)
    game = present.game(snapshot.table, seat)
    if latest:
        return as_text(terminal.table(game, list(map(present.event, snapshot.events))))
    return as_json(game)


@games.operation("DELETE", GAME, status=204, token="required")
def delete_game(caller: Caller) -> Response:
    """Delete a game

    For the host, or any player if there is no host, while the game waits or once it is finished.
    """
    service().hosting.delete(caller)
    return no_content()


@games.operation(
    "POST", f"{GAME}/players", body=NewPlayer, answer=Admission, status=201, limit="join"
)
def join_game(caller: Caller, wanted: hosting.NewPlayer) -> Response:
    """Join a game

    Anyone may take a free seat while the game waits. Adding a bot needs the host's token.
    """
    if not wanted.bot:
        require_secret_key(caller.key)
    admitted = service().hosting.join(caller, wanted)
    return marked(as_json(present.admission(admitted), 201), admitted.outcome.replayed)


@games.operation("DELETE", f"{GAME}/players/<player_id>", status=204, token="required")
def remove_player(caller: Caller, player_id: str) -> Response:
    """Remove a player

    While the game waits, a player may leave and the host may remove anyone. The seats close up.
    When the last human leaves, the game is deleted.
    """
    service().hosting.remove_player(caller, player_id)
    return no_content()


@games.operation("POST", f"{GAME}/resign", answer=MoveResult, token="required")
def resign(caller: Caller) -> Response:
    """Resign

    A medium bot plays the seat from now on, and the token only watches. The game ends if one
    unresigned seat is left, or no unresigned human.
    """
    return move_result(playing.resign(service().tables, caller))


@games.operation(
    "POST",
    f"{GAME}/rematch",
    answer=Game,
    status=201,
    token="required",
    limit="create",
    api_key=True,
)
def rematch(caller: Caller) -> Response:
    """Play again

    Answers with a waiting game that has the unresigned players, their tokens, and the same rules
    and clock. Everyone who asks gets the same one, or a new one if that is gone. Whoever has
    left it is `forbidden`.
    """
    outcome = rematches.rematch(service().tables, caller)
    return _created(present.game(outcome.table, outcome.seat), outcome.table.id, outcome.replayed)


@games.operation("GET", f"{GAME}/score", answer=Score)
def get_score(caller: Caller) -> Response:
    """Get the score

    The standings, and each finished round with its hands and the deck that it was dealt from.
    """
    snapshot, _ = service().tables.look(caller, results=True)
    score = present.score(snapshot.table.game, snapshot.results)
    return as_text(terminal.score(score)) if wants_text() else as_json(score)


def _created(body: present.Json, game_id: str, replayed: bool) -> Response:
    response = as_json(body, 201)
    response.headers["Location"] = f"/v1/games/{game_id}"
    return marked(response, replayed)
