"""Lets Schemathesis play: it gets real tokens, and for most valid requests a game that suits."""

import zlib

import httpx
import schemathesis

from tests.kit.shell import ADMIN_KEY

TOKENS = {}  # a game's ID: {a player's ID: their token}
MOVES = {"draw": "draw", "play": "play", "shift": "shift", "tuck": "tuck", "endTurn": "end_turn"}
FOR_USERS = {"createGame", "quickMatch", "listMyGames", "eraseMe", "getMe", "setProfile"}
FOR_USERS |= {"getUser", "listMyResults", "getInbox", "mergeGuest"}
FOR_USERS |= {"listBlocks", "blockUser", "unblockUser"}
FOR_USERS |= {"getNextPuzzle", "tryPuzzle", "revealPuzzle", "getLeaderboard"}
FOR_USERS |= {"getMyData", "setMyData", "exportMe"}
GUESTS = []
http = httpx.Client(trust_env=False)


@schemathesis.hook
def after_call(context, case, response):
    if response.status_code == 201 and "user_id" not in response.json():
        _keep_tokens(response.json(), (case.path_parameters or {}).get("game_id"))


@schemathesis.hook
def before_call(context, case, kwargs):
    if str((case.query or {}).get("wait")) in map(str, range(1, 31)):
        case.query["wait"] = 0
    name = case.operation.definition.raw["operationId"]
    if name in FOR_USERS and "Authorization" in case.headers:
        case.headers["Authorization"] = f"Bearer {_user(case.operation.base_url, case.id)}"
    if name.startswith("admin") and "Authorization" in case.headers:
        case.headers["Authorization"] = f"Bearer {ADMIN_KEY}"
    game_id = (case.path_parameters or {}).get("game_id")
    if not isinstance(game_id, str):
        return
    games = f"{case.operation.base_url.rstrip('/')}/v1/games"
    is_valid = case.meta and case.meta.generation.mode.is_positive
    helped = is_valid and zlib.crc32(repr((game_id, case.body)).encode()) % 4
    if helped and game_id not in TOKENS:  # not one that came by a link
        new_game = {
            "players": [{}, {}],
            "seed": "fuzz",
            "rules": {"tuck": True, "undo": True, "max_rounds": 9},
        }
        game_id = case.path_parameters["game_id"] = _keep_tokens(
            http.post(games, json=new_game).json()
        )
    if game_id not in TOKENS:
        return
    if helped:
        case.query.pop("if_version", None)
        case.headers.pop("Idempotency-Key", None)
        _play_until_possible(games, game_id, case)
    if name.startswith("admin"):
        if helped and "player_id" in case.path_parameters:
            case.path_parameters["player_id"] = next(iter(TOKENS[game_id]), "nobody")
    elif helped or "Authorization" in case.headers:  # else it is testing the lack of one
        case.headers.update(_header(games, game_id))


def _user(url, case_id):
    """One of a few guests, so that they have games to list and each other to meet."""
    if len(GUESTS) < 5:
        GUESTS.append(http.post(f"{url.rstrip('/')}/v1/guests").json()["token"])
    return GUESTS[zlib.crc32(case_id.encode()) % len(GUESTS)]


def _keep_tokens(answer, earlier_game=None):
    game_id = answer.get("game", answer)["id"]
    new = {token["player_id"]: token["token"] for token in answer.get("tokens", [])}
    TOKENS[game_id] = TOKENS.get(earlier_game, {}) | TOKENS.get(game_id, {}) | new
    return game_id


def _header(games, game_id):
    """The token of the player on turn, or else of the host."""
    game = http.get(f"{games}/{game_id}").json()
    seat = game.get("turn", {}).get("seat", game.get("host"))
    token = seat is not None and TOKENS[game_id].get(game["players"][seat]["id"])
    return {"Authorization": f"Bearer {token}"} if token else {}


def _play_until_possible(games, game_id, case):
    """Move the game on to where the operation can succeed, and give it a body that does."""
    url, name = f"{games}/{game_id}", case.operation.definition.raw["operationId"]
    while name in (*MOVES, "makeMoves", "previewMoves", "getHint", "undo", "resign", "rematch"):
        headers = _header(games, game_id)
        game = http.get(url, headers=headers).json()
        if "you" not in game or game["status"] == "finished":
            return
        if game["status"] != "playing":
            http.post(f"{url}/players", json={"bot": "easy"}, headers=headers)
            if http.post(f"{url}/deal", headers=headers).is_error:
                return
            continue
        if name == "rematch":
            http.post(f"{url}/resign", headers=headers)
            continue
        legal = game["you"]["legal_moves"]
        if name == "undo":
            if game["you"]["can_undo"] or not game["rules"]["undo"]:
                return
        elif found := [move for move in legal if MOVES.get(name) in (None, move["type"])]:
            if name == "makeMoves":
                case.body = {"moves": found[:1]}
            elif name in ("play", "shift", "tuck"):
                case.body = {key: value for key, value in found[0].items() if key != "type"}
            return
        if name == "tuck" and not game["rules"]["tuck"]:
            return
        http.post(f"{url}/moves", json={"moves": legal[:1]}, headers=headers)
