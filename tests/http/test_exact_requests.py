"""A request does what it says, or is refused."""

import re

import pytest

from tests.helpers.client import QUICK_WIN, code, ok, wrong_fields
from tests.helpers.contract import SPEC
from tests.helpers.faults import interleaved
from tests.helpers.meetings import ban
from tests.helpers.users import ADMIN, SECRET, User

CHANGES = [
    (method.upper(), path)
    for path, item in SPEC["paths"].items()
    for method in item
    if method in ("post", "put", "delete")
]


pytestmark = pytest.mark.settings(admin_keys=(ADMIN,), jwt_secret=SECRET)


def test_a_plain_slash_is_never_part_of_an_id(single, serve):
    api = serve(redis_url=single.url, admin_keys=ADMIN, jwt_secret=SECRET).api
    user, nested = User(api, "y1"), User(api, "y1/unban")
    ok(nested.set_profile(name="Nested"))
    ok(ban(user))
    assert code(api.send("DELETE", "/v1/admin/users/y1/unban", token=ADMIN)) == "not_found"
    assert code(api.send("DELETE", "/v1/admin/users/y1/", token=ADMIN)) == "not_found"
    for method, path in (("GET", "users/y1/results"), ("PUT", "me/blocks/y1/unban")):
        assert code(api.send(method, f"/v1/{path}", token=user.token)) == "not_found"
    assert code(user.set_profile()) == "banned"
    assert ok(user.get("/v1/users/y1%2funban"))["name"] == "Nested"
    for sent, meant in (("y1%252F", "y1%2F"), ("%C3%A9%2F%25", "é/%"), ("100%25", "100%")):
        assert ok(user.get(f"/v1/users/{sent}"))["user_id"] == meant
    assert code(user.get("/v1/me%2Fresults")) == "not_found"


def test_a_server_may_give_the_sent_path_as_request_uri_below_a_prefix(api):
    sent = {"RAW_URI": "", "REQUEST_URI": "/cards/v1/users/a%2Fb", "SCRIPT_NAME": "/cards"}
    token = {"Authorization": f"Bearer {User(api).token}"}
    answer = api.app.test_client().get("/v1/users/a/b", headers=token, environ_overrides=sent)
    assert answer.json["user_id"] == "a/b"


def test_invitations_from_stays_when_it_is_left_out(api):
    ada = User(api)
    ok(ada.set_profile(name="Ada", avatar="owl", invitations_from="nobody"))
    for body in ({"name": 'A/"é'}, {"invitations_from": None}, {}):
        me = ok(ada.set_profile(**body))
        assert (me["invitations_from"], me.get("name")) == ("nobody", body.get("name"))
        assert me == ok(ada.get("/v1/me"))
    assert ok(ada.set_profile(invitations_from="anyone"))["invitations_from"] == "anyone"


@pytest.mark.parametrize("seed", range(6))
def test_a_new_name_does_not_undo_a_choice_made_at_the_same_time(api, seed):
    ada = User(api)
    interleaved(
        seed, lambda: ada.set_profile(name="A"), lambda: ada.set_profile(invitations_from="nobody")
    )
    assert ok(ada.get("/v1/me"))["invitations_from"] == "nobody"


@pytest.mark.parametrize(("method", "path"), CHANGES)
def test_every_change_refuses_what_it_would_ignore(api, backend, method, path):
    token = ADMIN if "/admin/" in path else User(api).token
    path = re.sub(r"{\w+}", "7m3kq9x2ht4c", path)
    assert wrong_fields(api.send(method, path, token=token, bogus=1)) == ["bogus"]
    assert "bogus" in wrong_fields(api.send(method, path, {"bogus": 1}, token=token))
    assert backend.client.keys() == backend.client.keys("*LIMITER*")


def test_a_version_that_is_given_twice_is_refused(api):
    match = api.dealt()
    version = match.game()["version"]
    assert wrong_fields(match.post(0, "draw", if_version=[version, 1])) == ["if_version"]
    assert wrong_fields(api.post("/v1/games", if_version=1)) == ["if_version"]
    ok(match.post(0, "draw", if_version=[version, version]))


def test_lookahead_works_wherever_the_caller_can_be_on_turn(api):
    def check(response):
        body = ok(response)
        game = body["games"][0] if "games" in body else body.get("game", body)
        assert game["you"]["lookahead"][0]["steps"], response.url

    ahead, rules = {"lookahead": "true"}, {"preset": "pagat", "undo": True, "tuck": True}
    wanted = {"max_players": 2, "auto_deal": True, "rules": rules, "seed": "1"}
    check(api.post("/v1/games", {"players": [{}, {}], **wanted}, **ahead))
    check(api.create(1, **wanted).post(0, "players", {"bot": "easy"}, **ahead))

    match = api.create([{}, {"bot": "easy"}], rules=rules, seed="1")
    deck = [*QUICK_WIN[:14], "10S", "JH", "AC", "AH"]
    check(match.post(0, "deal", {"deck": deck}, **ahead))
    check(match.post(0, "shift", {"from_pile": "north", "to_pile": "east"}, **ahead))
    check(match.post(0, "play", {"card": "7H", "to_pile": "north"}, **ahead))
    check(match.post(0, "tuck", {"card": "8S", "to_pile": "north"}, **ahead))
    check(match.post(0, "undo", **ahead))
    check(match.post(0, "end-turn", **ahead))

    ada, bo = User(api), User(api)
    ada.quick(rules=rules)
    game = bo.quick(rules=rules)
    mover = (ada, bo)[game["turn"]["seat"]]
    check(mover.post("/v1/quick-match", {"rules": rules}, **ahead))
    check(mover.get("/v1/me/games", **ahead))
    ended = ada.beat(bo, rules=rules)
    ok(ended.post(0, "rematch"))
    again = ok(ended.post(1, "rematch"))
    check(ended.post(int(again["your_seat"] == again["turn"]["seat"]), "rematch", **ahead))


def test_a_forms_text_gives_the_same_game_as_numbers_and_booleans(api):
    def made(**fields):
        game = ok(api.post("/v1/games", fields))["game"]
        return [game.get(name) for name in ("turn_seconds", "bank_seconds", "listed", "rules")]

    rules = {"undo": "on", "tuck": "False", "chip_ante": "0", "penalties": ["2"] * 13}
    assert made(turn_seconds=" 60.0", bank_seconds="0", listed="true", rules=rules) == made(
        turn_seconds=60, listed=True, rules={"undo": True, "penalties": [2] * 13}
    )
    for text in ("60.5", "1,000", "6e1", "sixty", "٦٠", "-60", "9" * 5000):
        assert wrong_fields(api.post("/v1/games", {"turn_seconds": text})) == ["turn_seconds"]
    assert wrong_fields(api.post("/v1/games", {"listed": "maybe"})) == ["listed"]


def test_a_browser_may_read_the_servers_time(single, serve):
    answer = serve(redis_url=single.url).api.get(
        "/v1/games", headers={"Origin": "https://a.example"}
    )
    assert "Date" in answer.headers["Access-Control-Expose-Headers"].split(", ")
    assert answer.headers["Date"].endswith("GMT")
