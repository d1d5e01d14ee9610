"""Profiles, the names that seats get, and who may invite."""

import pytest

from kings_corner.users.my_games import MyGames
from tests.helpers.client import code, ok, wrong_fields
from tests.helpers.users import SETTINGS, User

pytestmark = pytest.mark.settings(**SETTINGS)

NOTHING = {"played": 0, "won": 0, "streak": 0, "best_streak": 0, "against": []}
MARKUP = '<b>"Ada" & \u00e9 %s {0}'


def names(game):
    return [player["name"] for player in game["players"]]


def test_a_profile_is_replaced_whole_and_an_empty_one_is_not_stored(ada, bo, keys):
    new = {"user_id": "ada", "invitations_from": "anyone", "stats": NOTHING}
    new["puzzles"] = {"solved": 0, "streak": 0, "best_streak": 0}
    assert (ok(ada.get("/v1/me")), keys()) == (new, [])
    profile = {"name": MARKUP, "avatar": "owl_2-b", "invitations_from": "nobody"}
    assert ok(ada.set_profile(**profile)) == ok(ada.get("/v1/me")) == new | profile
    seen = {"name": MARKUP, "avatar": "owl_2-b", "versus": {"played": 0, "won": 0, "lost": 0}}
    assert ok(bo.get("/v1/users/ada")) == {"user_id": "ada", "stats": NOTHING, **seen}
    assert ok(ada.set_profile(avatar="cat", name=None, invitations_from="anyone")) == new | {
        "avatar": "cat"
    }
    assert (ok(ada.set_profile()), keys()) == (new, [])
    assert ok(bo.get("/v1/users/never%7Cseen")).keys() == {"user_id", "stats", "versus"}


@pytest.mark.parametrize(
    "profile",
    [
        *({"avatar": text} for text in ("Owl", "a" * 41, "owl\n", "../x", 7)),
        *({"name": text} for text in (" ", "a\x1b[2J", "a" * 41)),
        {"invitations_from": "friends"},
        {"colour": "red"},
    ],
)
def test_a_wrong_profile_is_named_and_changes_nothing(ada, profile):
    before = ok(ada.set_profile(name="Ada"))
    assert (wrong_fields(ada.set_profile(**profile)), ok(ada.get("/v1/me"))) == ([*profile], before)


def test_a_record_is_for_users_and_a_browser_may_put_it(api):
    token = api.create().tokens[0]
    for path in ("me", "me/results", "me/inbox", "users/ada"):
        assert code(api.get(f"/v1/{path}", token=token)) == "token_required"
    asking = {"Origin": "https://app.example", "Access-Control-Request-Method": "PUT"}
    allowed = api.http.options("/v1/me/profile", headers=asking).headers
    assert "PUT" in allowed["Access-Control-Allow-Methods"]


def test_a_record_expires_after_its_last_change(make_api, redis, keys):
    api = make_api(**SETTINGS, user_ttl=500, history_ttl=900)
    ada = User(api, "ada")
    for change in (lambda: ok(ada.set_profile(name="Ada")), lambda: ada.beat(User(api))):
        change()
        for key in keys("*:record") + keys("*:results"):
            assert 490 < redis.ttl(key) <= 500
            redis.expire(key, 100)


def test_a_seat_with_no_name_takes_its_users(api, ada, bo):
    late = User(api)
    for user, name in ((ada, "Ada"), (bo, "Bo")):
        ok(user.set_profile(name=name))
    players = [{}, {"user_id": bo.id, "name": "Rude"}, {"user_id": late.id, "name": "Friend"}]
    game = ok(ada.post("/v1/games", {"players": players}))["game"]
    assert names(game) == ["Ada", "Bo", "Friend"]
    ok(late.set_profile(name="Late"))
    assert names(ok(late.post(f"/v1/games/{game['id']}/players"))["game"])[2] == "Late"
    invited = ada.create().post(0, "players", {"user_id": bo.id, "name": "Rude"})
    assert names(ok(invited)["game"]) == ["Ada", "Bo"]
    assert names(ok(bo.post(f"{api.create(1).path}/players"))["game"])[1] == "Bo"
    assert (names(ada.quick()), names(bo.quick(name="Other"))) == (["Ada"], ["Ada", "Other"])
    assert names(ok(ada.post("/v1/games", {"players": [{"name": "Me"}]}))["game"]) == ["Me"]


@pytest.mark.parametrize(
    ("setting", "expected"), [("anyone", "yyyy"), ("played_with", "nnyy"), ("nobody", "nnnn")]
)
def test_who_may_invite(api, ada, bo, setting, expected):
    friend, stranger = User(api), User(api)
    friend.beat(ada)
    void = stranger.against(ada, seed="x").play_out()
    ok(ada.set_profile(invitations_from=setting))
    answers = [
        stranger.post("/v1/games", {"players": [{}, {"user_id": "ada"}]}),
        bo.create().post(0, "players", {"user_id": "ada"}),
        friend.post("/v1/games", {"players": [{}, {"user_id": "ada"}]}),
        void.post(0, "rematch"),
    ]
    said = {"y": True, "n": "cannot_invite"}
    assert [a.is_success or code(a) for a in answers] == [said[each] for each in expected]
    assert len(ada.games()) == expected.count("y")
    ok(ada.post(f"{bo.create().path}/players"))


def test_someone_who_has_resigned_keeps_their_seat_number_and_loses_their_place(api, ada, bo):
    match = ada.create(bo, max_players=3, auto_deal=True)
    ok(match.post(1, "players"))
    match.tokens[2] = ok(match.post(None, "players"))["tokens"][0]["token"]
    for seat in (0, 2):
        game = ok(match.post(seat, "resign"))["game"]
        assert (game["your_seat"], "you" in game) == (seat, False)
        for shown in (match.get(seat), match.get(seat, "score")):
            assert (bo.id in shown.text) == (seat == 0)
        assert (ada.games(), ada.inbox()["games"]) == ([], [])
        assert api.service[MyGames].seat_index.read(ada.id, "seated") == []
    assert ("your_seat" in match.game(), ada.games(finished=True)) == (False, [match.id])


def test_an_id_may_start_with_a_slash(api, bo):
    ok(User(api, "/lead").set_profile(name="Ada"))
    assert ok(bo.get("/v1/users/%2Flead"))["name"] == "Ada"


def test_a_stranger_is_no_past_opponent_however_many_results_they_have(api, ada, bo, tuning):
    tuning.users.max_results = 1
    stranger = User(api)
    ada.beat(bo)
    for busy in (bo, stranger):
        busy.beat(User(api))
    ok(ada.set_profile(invitations_from="played_with"))
    assert (bo.invite(ada).is_success, code(stranger.invite(ada))) == (True, "cannot_invite")
