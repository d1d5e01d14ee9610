"""What an app shows beside a game or a name: the tag, avatars and the mark of a default name."""

import json

import pytest

from kings_corner.webhooks.delivery import MESSAGES
from tests.helpers.client import ok, wrong_fields
from tests.helpers.users import ADMIN, SETTINGS, User

pytestmark = [pytest.mark.settings(**SETTINGS), pytest.mark.usefixtures("quick_erasures")]


def each(name, players):
    return [player.get(name) for player in players]


def test_a_tag_is_in_the_game_the_inbox_results_and_the_rematch(ada, bo):
    match = ada.against(bo, tag="blitz")
    assert match.game()["tag"] == bo.inbox()["games"][0]["tag"] == "blitz"
    ok(match.post(1, "resign"))
    assert ok(match.post(0, "rematch"))["tag"] == "blitz"
    ok(match.delete(0))
    assert bo.results()[0]["tag"] == "blitz"
    assert "tag" not in ada.create(tag="").game()


@pytest.mark.parametrize("tag", ["Blitz", "x" * 41, 3])
@pytest.mark.parametrize("path", ["/v1/games", "/v1/quick-match"])
def test_a_tag_has_an_avatars_form(ada, path, tag):
    assert wrong_fields(ada.post(path, {"tag": tag})) == ["tag"]


def test_quick_match_pairs_only_equal_tags(api):
    games = [User(api).quick(tag=tag) for tag in ("a", "b", None, "rated", "a")]
    assert each("status", games) == ["waiting"] * 4 + ["playing"]
    assert (games[-1]["id"], games[-1]["tag"]) == (games[0]["id"], "a")
    assert User(api, "cy").quick(rated=True)["status"] == "waiting"


def test_an_avatar_is_the_one_that_the_user_had_when_they_sat_down(ada, bo):
    ok(ada.set_profile(avatar="owl")), ok(bo.set_profile(avatar="fox"))
    match = ada.create(bo, max_players=2, auto_deal=True)
    assert each("avatar", bo.inbox()["games"][0]["players"]) == ["owl", "fox"]
    ok(ada.set_profile(avatar="cat")), ok(bo.set_profile())
    ok(match.post(1, "players"))
    ok(match.post(1, "resign"))
    for players in (
        match.game()["players"],
        match.score()["standings"],
        bo.results()[0]["players"],
    ):
        assert each("avatar", players) == ["owl", None]
    assert set(each("avatar", ok(match.post(0, "rematch"))["players"])) == {"cat", None}


def test_an_avatar_leaves_with_its_user(api, ada, bo, everything):
    ok(bo.set_profile(avatar="leaving-fox"))
    match = ada.create()
    ok(bo.leave(ok(bo.post(f"{match.path}/players"))["game"]))
    ok(bo.set_profile())
    assert "leaving-fox" not in everything()


def test_only_a_made_up_name_is_marked(api, ada):
    match = api.create([{"name": "Player One"}, {}, {"bot": "easy"}])
    assert each("default_name", match.game()["players"]) == [None, True, True]
    assert each("default_name", match.log()) == [None, True, True]
    played = ada.against(User(api), seed="x").play_out()
    for players in (ada.results()[0]["players"], ok(played.get(0, "replay"))["players"]):
        assert each("default_name", players) == [True, True]


def test_a_waiting_webhook_has_the_tag_and_follows_a_rename_and_an_erasure(
    make_api_holding_webhooks, redis
):
    api = make_api_holding_webhooks()
    ada, bo = User(api), User(api)
    ok(bo.set_profile(name="Bo", avatar="fox"))
    match = ada.against(bo, tag="blitz")

    def players():
        message = redis.lrange(f"kc:{{{match.id}}}:{MESSAGES}", 0, 0)[0]
        game = json.loads(message[message.index(b"{") :])["data"]["game"]
        assert game["tag"] == "blitz"
        return [(p["name"], p.get("default_name"), p.get("avatar")) for p in game["players"]]

    assert players() == [("Player 1", True, None), ("Bo", None, "fox")]
    path = f"/v1/admin/games/{match.id}/players/{match.game()['players'][0]['id']}/rename"
    ok(api.post(path, {"name": "Ada"}, token=ADMIN))
    ok(bo.erase())
    assert players() == [("Ada", None, None), ("Player 1", True, None)]
    assert each("avatar", [*match.game()["players"], *ada.results()[0]["players"]]) == [None] * 4
