"""Rematches and joins, when they are repeated, raced or outlived by their seat."""

from functools import partial
from random import Random
from uuid import uuid4

import pytest

from kings_corner.frozen import replace
from kings_corner.rules import seating
from kings_corner.rules.dealing import deal
from tests.helpers.client import Match, code, ok, types, won
from tests.helpers.faults import deaths, staggered
from tests.helpers.rebuild import assert_log_tells_the_game
from tests.helpers.users import User

pytestmark = pytest.mark.backends("single", "cluster")

KEY = str(uuid4())


def delete_rematch(match, game):
    ok(match.api.send("DELETE", f"/v1/games/{game['id']}", token=match.tokens[1]))


def test_everyone_who_asks_for_a_rematch_gets_a_receipt(api, keys):
    match = won(api)
    game = ok(match.post(0, "rematch"))
    first, again = (match.post(1, "rematch", key=KEY) for _ in range(2))
    assert "Idempotent-Replayed" not in first.headers
    assert (ok(again), again.headers.get("Idempotent-Replayed")) == (ok(first), "true")
    delete_rematch(match, game)
    assert code(match.post(1, "rematch", key=KEY)) == "game_not_found"
    assert len(keys("*:state")) == 1
    ok(match.post(0, "rematch"))
    assert code(match.post(1, "rematch", key=KEY)) == "game_not_found"


@pytest.mark.parametrize("calls", range(1, 7))
def test_asking_at_once_with_a_version_leaves_no_spare_game(api, keys, calls):
    match = api.dealt(4).play_out()
    version = match.game()["version"]
    asks = [partial(match.post, seat, "rematch", if_version=version) for seat in range(4)]
    answers = staggered([calls] * 4, *asks)
    assert [code(answer) for answer in answers if answer.is_error] == ["stale_version"] * 3
    assert len(keys("*:state")) == 2


def test_rematches_cannot_grow_a_finished_game_without_limit(api, redis, keys):
    match = won(api)
    for _ in range(30):
        if (response := match.post(0, "rematch")).is_error:
            break
        delete_rematch(match, ok(response))
    assert (code(response), types(match.log()).count("rematch_created")) == ("game_full", 20)
    assert len(keys("*:state")) == 1


def test_requests_without_an_event_cannot_grow_a_game_without_limit(api, redis, keys):
    match = won(api)
    for _ in range(250):
        ok(match.post(0, "rematch", key=str(uuid4())))
    assert redis.hlen(*keys(f"*{match.id}*receipts")) == match.game()["version"] + 200


def test_someone_who_left_the_rematch_is_told_so(api):
    match = won(api)
    game = ok(match.post(0, "rematch", key=KEY))
    path = f"/v1/games/{game['id']}/players/{game['you']['player_id']}"
    ok(api.send("DELETE", path, token=match.tokens[0]))
    assert code(match.post(0, "rematch")) == code(match.post(0, "rematch", key=KEY)) == "forbidden"


def test_a_repeated_join_gives_the_seat_as_it_is_now(api):
    match = api.create()
    (first,) = ok(match.post(None, "players", key=KEY))["tokens"]
    ok(match.delete(0, f"players/{match.game()['players'][1]['id']}"))
    assert ok(match.post(None, "players", key=KEY))["tokens"] == [{**first, "seat": 1}]
    ok(match.delete(0, f"players/{first['player_id']}"))
    assert code(match.post(None, "players", key=KEY)) == "forbidden"


def test_a_repeated_create_gives_only_the_tokens_that_still_work(api):
    body = {"players": [{}, {}]}
    admission = ok(api.post("/v1/games", body, key=KEY))
    gone, staying = admission["tokens"]
    path = f"/v1/games/{admission['game']['id']}/players/{gone['player_id']}"
    ok(api.send("DELETE", path, token=gone["token"]))
    again = ok(api.post("/v1/games", body, key=KEY))
    assert (again["tokens"], again["game"]["you"]["seat"]) == ([{**staying, "seat": 0}], 0)


def test_a_join_may_cause_more_than_one_event(api, monkeypatch):
    match, join = api.create(1), seating.join
    monkeypatch.setattr(seating, "join", lambda *args: join(*args).then(deal, Random(0)))
    admission = ok(match.post(None, "players"))
    assert (admission["game"]["status"], admission["tokens"][0]["seat"]) == ("playing", 1)


def test_a_join_that_loses_a_race_is_judged_again(api, monkeypatch):
    match, join, rivals = api.create(1), seating.join, [{"name": "Rival"}]

    def after_a_rival(game, player):
        while rivals:
            ok(match.post(None, "players", rivals.pop()))
        return join(game, replace(player, name=player.name or "Late"))

    monkeypatch.setattr(seating, "join", after_a_rival)
    game = ok(match.post(None, "players"))["game"]
    assert [player["name"] for player in game["players"]] == ["Player 1", "Rival", "Late"]


@pytest.mark.parametrize("start", ["rematch", "deal"])
def test_a_rematch_starts_no_clock_on_someone_who_has_not_asked(api, start):
    match = api.create(turn_seconds=60, max_players=2, auto_deal=True).play_out()
    game = ok(match.post(0, "rematch"))
    again = Match(api, game["id"], match.tokens)
    assert (game["status"], "turn" in game) == ("waiting", False)
    assert ok(match.post(0, "rematch")) == game
    ok(match.post(1, "rematch", key=KEY) if start == "rematch" else again.post(0, "deal"))
    assert (again.game()["status"], "deadline" in again.game()) == ("playing", True)
    assert_log_tells_the_game(again.log(), again.game())


@pytest.mark.parametrize(
    ("fields", "status"), [({"auto_deal": True}, "playing"), ({"turn_seconds": 60}, "waiting")]
)
def test_otherwise_seat_tokens_are_ready_at_once(api, fields, status):
    game = ok(api.create(max_players=2, **fields).play_out().post(0, "rematch"))
    assert (game["status"], [player["ready"] for player in game["players"]]) == (status, [True] * 2)


def test_a_rematch_is_made_once_wherever_its_first_request_died(make_api, keys):
    api = make_api(rate_limit="off")
    for number, dying in enumerate(deaths(), 1):
        match = won(api)
        dying(partial(match.post, 0, "rematch", key=KEY))
        game = ok(match.post(1, "rematch"))
        assert (ok(match.post(0, "rematch", key=KEY))["id"], game["version"]) == (game["id"], 2)
        assert len(keys("*:state")) == 2 * number


def test_a_rematch_keeps_its_bots_and_one_that_is_deleted_soon_leaves_nothing(api, keys, redis):
    ada = User(api)
    wanted = {"players": [{}, {"bot": "easy"}], "seed": "x"}
    match = Match(api, ok(ada.post("/v1/games", wanted))["game"]["id"], {0: ada.token}).play_out()
    game = ok(match.post(0, "rematch"))
    assert {player.get("bot") for player in game["players"]} == {None, "easy"}
    ok(api.send("DELETE", f"/v1/games/{game['id']}", token=ada.token))
    assert 0 < redis.ttl(*keys(f"*{game['id']}*")) <= 5
