"""The admin operations, and erasing a user."""

import json
from functools import partial
from urllib.parse import quote
from uuid import uuid4

import pytest

from kings_corner.games.store.game_store import key_beside_game, state_key
from kings_corner.games.store.outbox import parse_message
from kings_corner.users.my_games import MyGames
from kings_corner.users.store.seat_index import Entry
from kings_corner.webhooks.delivery import Webhooks
from tests.helpers.client import Match, code, ok, types, won
from tests.helpers.contract import OPERATIONS, SPEC
from tests.helpers.faults import deaths
from tests.helpers.rebuild import assert_log_tells_the_game
from tests.helpers.receiver import SECRETS
from tests.helpers.users import SECRET, User

ADMIN, KEY = "an-admin-key-of-thirty-two-chars", str(uuid4())
SETTINGS = {"admin_keys": ("x" * 32, ADMIN), "jwt_secret": SECRET, "rate_limit": "off"}


pytestmark = [pytest.mark.backends("single", "cluster"), pytest.mark.settings(**SETTINGS)]


def admin(match, method, seat=None, action="", body=None, **options):
    player = "" if seat is None else f"/players/{match.game()['players'][seat]['id']}"
    path = f"/v1/admin/games/{match.id}{player}/{action}".rstrip("/")
    return match.api.send(method, path, body, token=ADMIN, **options)


def admin_requests(match):
    ids = {"game_id": match.id, "player_id": match.game()["players"][0]["id"], "user_id": "ada"}
    ids["report_id"] = "h8d2k5v0q7ne"
    paths = [path for path in SPEC["paths"] if "/admin/" in path]
    found = [
        (m.upper(), p.format(**ids)) for p in paths for m in SPEC["paths"][p] if m != "parameters"
    ]
    assert len(found) == sum(op["tags"] == ["admin"] for _, _, op in OPERATIONS) == 13
    return found


def test_only_an_admin_key_opens_an_admin_path(make_api):
    off, api = make_api(), make_api(**SETTINGS, api_keys=("k" * 32,))
    match = off.dealt()
    before, others = (
        match.game(),
        (match.tokens[0], User(api).token, User(api, "ada").token, "k" * 32),
    )
    for request in admin_requests(match):
        assert code(off.send(*request, token=ADMIN)) == "not_found"
        assert code(api.send(*request, headers={"X-API-Key": "k" * 32})) == "token_required"
        assert {code(api.send(*request, token=token)) for token in others} == {"invalid_token"}
    assert (match.game(), code(api.get(match.path, token=ADMIN))) == (before, "invalid_token")


def test_wrong_admin_keys_are_limited(make_api):
    api = make_api(admin_keys=(ADMIN,), rate_limit="3/minute")
    match = api.create()
    assert all(admin(match, "GET").is_success for _ in range(5))
    tries = [api.get(f"/v1/admin/games/{match.id}", token=f"guess {n}") for n in range(4)]
    assert [r.status_code for r in (*tries, admin(match, "GET"))] == [401, 401, 401, 429, 200]


@pytest.mark.parametrize("sub", ["auth0|5f7c", "https://id.example/a/games", "Zoe 100%"])
def test_support_sees_user_ids_and_no_hand(api, sub):
    match = User(api, sub).against(User(api))
    listed = api.get(f"/v1/admin/users/{quote(sub, '')}/games", token=ADMIN)
    seen = {name: value for name, value in match.game(0).items() if name[:3] != "you"}
    assert [seen] == [ok(admin(match, "GET"))] == ok(listed)["games"]
    assert "you" not in ok(admin(match, "POST", 0, "rename"))
    ok(api.send("DELETE", f"/v1/admin/users/{quote(sub, '')}", token=ADMIN))
    assert match.game()["status"] == "finished"


def test_deleting_a_users_games_is_not_taken_for_erasing_another_user(single, serve):
    api = serve(redis_url=single.url, admin_keys=ADMIN, jwt_secret=SECRET).api
    match = User(api, "zoé/games").against(User(api))
    refused = api.http.delete(
        "/v1/admin/users/zoé/games", headers={"Authorization": f"Bearer {ADMIN}"}
    )
    assert (code(refused), match.game()["status"]) == ("method_not_allowed", "playing")
    ok(api.send("DELETE", "/v1/admin/users/zo%C3%A9%2Fgames", token=ADMIN))
    assert match.game()["status"] == "finished"


def test_a_player_is_removed_or_resigned_and_a_running_game_deleted(api, keys):
    match = api.create(4, turn_seconds=60)
    ok(admin(match, "DELETE", 3))
    ok(match.post(0, "deal"))
    for _ in range(2):
        ok(admin(match, "DELETE", 1))
    assert types(match.log()).count("player_resigned") == 1
    assert [player["resigned"] for player in match.game()["players"]] == [False, True, False]
    ok(admin(match, "DELETE"))
    assert (code(admin(match, "GET")), keys("kc:*:*")) == (
        "game_not_found",
        [f"kc:{{{match.id}}}:called-off"],
    )


def test_an_old_name_is_in_no_answer_and_no_key(api, everything):
    match = api.create(1, max_players=2, auto_deal=True)
    joined = ok(match.post(None, "players", {"name": "Rude"}, key=KEY))
    match.tokens[1] = joined["tokens"][0]["token"]
    ok(admin(match, "POST", 1, "rename", {"name": "Still rude"}, key=KEY))
    assert ok(admin(match, "POST", 1, "rename"))["players"][1]["name"] == "Player 2"
    answers = [match.post(None, "players", {"name": "Rude"}, key=KEY), match.get(None, "events")]
    answers += [admin(match, "POST", 1, "rename", {"name": "Still rude"}, key=KEY)]
    answers += [match.get(0, headers={"Accept": "text/plain"}), match.get(None, "score")]
    assert all(answer.is_success for answer in answers)
    assert "rude" not in ("".join(answer.text for answer in answers) + everything()).lower()
    assert types(match.log()).count("player_renamed") == 2
    assert_log_tells_the_game(match.play_out().log(), match.game())


def test_a_renaming_leaves_every_other_name_as_it_was(make_api):
    api = make_api(**SETTINGS, webhook_url="http://127.0.0.1:1/", webhook_secret=tuple(SECRETS))
    api.service[Webhooks].finish = lambda change: None
    match = api.create([{"name": "Ada"}, {"name": "Rude"}, {"bot": "easy", "name": "Rude bot"}])
    for seat in (1, 2):
        ok(admin(match, "POST", seat, "rename"))
    queued = api.service.database.call("LRANGE", key_beside_game(match.id, "outbox"), 0, -1)
    told = [json.loads(parse_message(message).body)["data"] for message in queued]
    assert [data["event"] for data in told] == match.log()[:3]
    for names in (match.log()[:3], *(data["game"]["players"] for data in told)):
        assert [each["name"] for each in names] == ["Ada", "Player 1", "Bot 1"]


def test_staff_are_no_guessers(make_api):
    api = make_api(admin_keys=(ADMIN,), rate_limit="2/minute")
    answers = [api.get("/v1/admin/games/zzzzzzzzzzzz", token=ADMIN) for _ in range(4)]
    assert {code(answer) for answer in answers} == {"game_not_found"}


def test_someone_who_has_left_can_be_renamed(api, everything):
    match = api.create([{}, {"name": "Rude"}])
    path = f"players/{match.game()['players'][1]['id']}"
    ok(match.delete(1, path))
    ok(api.post(f"/v1/admin/games/{match.id}/{path}/rename", token=ADMIN))
    assert "Rude" not in everything()
    assert (
        code(api.post(f"/v1/admin/games/{match.id}/players/a/rename", token=ADMIN)) == "not_found"
    )


def test_a_replaced_token_is_dead_and_a_repeated_join_does_not_yield_the_new_one(api):
    match = api.create([{}, {"bot": "easy"}])
    (old,) = ok(match.post(None, "players", key=KEY))["tokens"]
    first, again = (admin(match, "POST", 2, "token", key=KEY) for _ in range(2))
    assert (ok(again), again.headers["Idempotent-Replayed"]) == (ok(first), "true")
    assert ok(api.get(match.path, token=ok(first)["token"]))["you"]["seat"] == 2
    assert code(api.get(match.path, token=old["token"])) == "invalid_token"
    assert code(match.post(None, "players", key=KEY)) == "forbidden"
    assert code(admin(match, "POST", 0, "token", key=KEY)) == "idempotency_key_reused"
    for seat, game in ((1, match), (0, User(api).create())):
        assert code(admin(game, "POST", seat, "token")) == "no_seat_token"


def lived(api):
    """A user with a seat of every kind, always called "Adaline", and their opponent."""
    ada, bo = User(api, "auth0|Adaline"), User(api)

    def invitation(**fields):
        players = [{"name": "Bo"}, {"name": "Adaline, invited", "user_id": ada.id}]
        game = ok(bo.post("/v1/games", {"players": players, **fields}))["game"]
        return Match(api, game["id"], {0: bo.token, 1: ada.token})

    finished, running = (invitation(max_players=2, auto_deal=True, seed="x") for _ in range(2))
    left, _ = invitation(), invitation()
    for match in (finished, running, left):
        ok(match.post(1, "players", {"name": "Adaline"}, key=KEY))
    ok(ada.leave(left.game(1)))
    ok(finished.post(0, "resign"))
    ok(finished.post(1, "rematch"))
    ada.quick(str(uuid4()), name="Adaline, quickly")
    return ada, bo, finished, running


def test_an_erased_user_is_nowhere_and_the_others_keep_their_games(api, everything, keys):
    ada, bo, finished, running = lived(api)
    score = finished.score()
    ok(api.send("DELETE", "/v1/me", token=ada.token))
    assert ("Adaline" in everything(), len(keys("kc:user:*:by-*"))) == (False, 2)
    assert (ada.games(), ada.games(finished=True), len(bo.games())) == ([], [], 2)
    assert set(bo.games(finished=True)) == {finished.id, running.id}
    renamed = json.dumps(score).replace('"Adaline"', '"Player 1", "default_name": true')
    assert json.dumps(finished.score()) == renamed
    assert running.game(0)["winners"] == [0]
    assert_log_tells_the_game(running.log(), running.game())


def test_an_erasure_that_crashes_is_completed_by_the_next(api, everything, tuning):
    ada, *_ = lived(api)
    tuning.games.seating_ms = 0
    for dying in deaths():  # each attempt gets a little further than the last
        answer = dying(partial(api.send, "DELETE", "/v1/me", token=ada.token))
    assert (answer.status_code, "Adaline" in everything()) == (204, False)


def test_an_erasure_fails_until_every_game_is_clean(api, everything, redis):
    ada, _, finished, running = lived(api)
    state = redis.getset(state_key(running.id), '{"format": 99}')
    refused = api.send("DELETE", "/v1/me", token=ada.token)
    assert (code(refused), "newer version" in refused.text) == ("store_unavailable", True)
    assert "Adaline" not in finished.get().text
    redis.set(state_key(running.id), state)
    ok(api.send("DELETE", "/v1/me", token=ada.token))
    assert "Adaline" not in everything()


def test_someone_who_has_resigned_is_not_resigned_again_by_their_erasure(api):
    ada = User(api)
    match = ada.create(max_players=3, auto_deal=True)
    for _ in range(2):
        ok(match.post(None, "players"))
    ok(match.post(0, "resign"))
    ok(api.send("DELETE", "/v1/me", token=ada.token))
    assert types(match.log()).count("player_resigned") == 1


def test_an_entry_whose_commit_never_came_does_not_trouble_an_erasure(api):
    ada, match = User(api), api.dealt()
    before = match.game()
    for game_id, player_id in ((match.id, before["players"][0]["id"]), ("z" * 12, "nobody")):
        api.service[MyGames].seat_index.add(ada.id, Entry("seated", 1, game_id, player_id), 2**45)
    ok(api.send("DELETE", "/v1/me", token=ada.token))
    assert match.game() == before


def test_an_erased_host_neither_holds_a_game_nor_sits_in_its_rematch(api):
    ada, bo = User(api), User(api)
    match = ada.against(bo, seed="x").play_out()
    ok(api.send("DELETE", "/v1/me", token=ada.token))
    assert code(match.post(1, "rematch")) == "cannot_invite"
    ok(match.delete(1))
    assert code(won(api).delete(1)) == "forbidden"


def test_a_renaming_adds_no_name_to_an_event_that_had_none(api):
    match = api.create(3)
    player_id = match.game()["players"][2]["id"]
    ok(match.delete(0, f"players/{player_id}"))
    left = match.log()[-1]
    ok(api.post(f"/v1/admin/games/{match.id}/players/{player_id}/rename", token=ADMIN))
    assert left in match.log()
