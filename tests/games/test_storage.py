import json

import pytest

from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import Extras, state_key
from kings_corner.games.store.table import FORMAT
from kings_corner.http.caller import Caller
from kings_corner.rules.seating import resign
from tests.helpers.client import Match, code, ok, won
from tests.helpers.promises import includes
from tests.helpers.rebuild import assert_log_tells_the_game, assert_replays
from tests.helpers.tools import ROOT, eventually

pytestmark = pytest.mark.backends("single", "cluster")


def test_a_commit_on_an_old_version_writes_nothing(api):
    beaten, alone = api.dealt(), api.dealt()
    games = api.service[GameService]

    def resign_as_loaded(match, meanwhile):
        found = games.store.load(match.id)
        meanwhile()
        return found.table, games._commit(Caller(), found, found.table, resign(found.table.game, 0))

    assert resign_as_loaded(alone, lambda: None)[1]
    old, outcome = resign_as_loaded(beaten, lambda: ok(beaten.post(0, "draw")))
    assert (outcome, games.store.delete(old, Extras())) == (None, False)
    assert (beaten.game()["status"], beaten.log()[-1]["type"]) == ("playing", "card_drawn")


def test_all_of_a_games_keys_expire_together_and_each_change_renews_them(api, redis, keys):
    match = won(api, rules={"max_rounds": 2})
    expiry = match.game()["expires_at"]
    ok(match.post(0, "deal", key="k" * 16))
    expires_at = api.service[GameService].store.load(match.id).table.expires_at
    assert match.game()["expires_at"] > expiry
    seconds, _ = redis.time()
    left = [redis.pttl(key) + 1000 * seconds - expires_at for key in keys(f"*{match.id}*")]
    assert left == [pytest.approx(0, abs=2000)] * 4


def test_an_expired_game_leaves_nothing_behind(make_api, keys):
    api = make_api(game_ttl=1, rate_limit="off")
    match = api.create(listed=True)
    eventually(lambda: match.get().status_code == 404)
    assert ok(api.get("/v1/games"))["games"] == []
    api.service.jobs.start()
    eventually(lambda: not keys())


def test_a_deleted_game_leaves_nothing_behind(make_api, keys):
    ok(won(make_api(rate_limit="off"), turn_seconds=60).delete(0))
    assert keys() == []


def test_finished_rounds_stay_out_of_the_state(api, redis):
    match = api.dealt([{}, {"bot": "medium"}], rules={"max_rounds": 8})
    first = redis.strlen(state_key(match.id))
    next(answer for answer in match.steps() if answer["game"]["round"]["number"] == 8)
    assert redis.strlen(state_key(match.id)) < 1.1 * first
    assert len(match.score()["rounds"]) == 7


def test_scripts_are_sent_again_to_a_server_that_lacks_them(api, backend):
    match = api.dealt()
    for node in backend.primaries:
        node.client.script_flush()
    assert "drawn" in ok(match.post(0, "draw"))


def test_a_failed_publish_does_not_fail_a_move(api, backend):
    match = api.dealt()

    def permit(sign):
        for node in backend.primaries:
            node.client.execute_command("ACL", "SETUSER", "default", f"{sign}@pubsub")

    permit("-")
    try:
        assert "drawn" in ok(match.post(0, "draw"))
    finally:
        permit("+")


DAMAGE = {
    "not JSON": lambda redis, key: redis.set(key, b"\xff{"),
    "a wrong shape": lambda redis, key: redis.set(key, b'{"format":1,"table":{}}'),
    "a card twice": lambda redis, key: redis.set(key, redis.get(key).replace(b'"AS"', b'"KD"')),
    "a short log": lambda redis, key: redis.rpop(key.replace("state", "log")),
    "no log": lambda redis, key: redis.delete(key.replace("state", "log")),
    "a wrong type": lambda redis, key: redis.set(key.replace("state", "rounds"), "text"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_game_gets_a_clean_error_and_harms_no_other(api, redis, damage):
    broken, sound = api.dealt(), api.dealt()
    DAMAGE[damage](redis, state_key(broken.id))
    stored = redis.get(state_key(broken.id))
    for response in (broken.get(), broken.post(0, "draw"), broken.get(None, "stream")):
        assert code(response) == "internal_error"
        assert response.json()["detail"] == "This game is damaged and cannot be opened."
    assert redis.get(state_key(broken.id)) == stored
    ok(sound.post(0, "draw"))


def test_a_game_in_a_newer_format_is_left_for_a_newer_instance(api, redis):
    newer, sound = api.create(listed=True), api.create(listed=True)
    stored = json.dumps({"format": FORMAT + 1, "anything": []}).encode()
    redis.set(state_key(newer.id), stored)
    response = newer.post(0, "deal")
    assert (code(response), redis.get(state_key(newer.id))) == ("store_unavailable", stored)
    assert "newer version" in response.json()["detail"]
    assert [game["id"] for game in ok(api.get("/v1/games"))["games"]] == [sound.id]


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_game_stored_in_any_released_format_opens_whole(api, redis, number):
    """The fixtures are never edited or made again. A new format adds one."""
    saved = json.loads((ROOT / f"tests/fixtures/stored-format-{number}.json").read_text())
    for key, value in saved["redis"].items():
        if isinstance(value, list):
            redis.rpush(key, *value)
        elif isinstance(value, dict):
            redis.hset(key, mapping=value)
        else:
            redis.set(key, value)
    match = Match(api, saved["game"]["id"], {int(s): t for s, t in saved["tokens"].items()})

    assert includes(match.game(saved["game"]["you"]["seat"]), saved["game"])
    assert includes(match.score(), saved["score"])
    last = saved["last_request"]
    assert includes(
        ok(match.post(last["seat"], last.get("action", "draw"), key=last["key"])), last["answer"]
    )
    assert_log_tells_the_game(match.play_out().log(), match.game())
    assert_replays(match)


def test_a_bot_has_no_token(api):
    match = api.create([{}, {"bot": "easy"}])
    assert len(api.service[GameService].store.load(match.id).table.tokens) == 1


def test_a_list_of_rounds_that_does_not_fit_the_game_is_damage(api, redis, keys):
    match = won(api)
    (rounds,) = keys(f"*{match.id}*:rounds")
    redis.rpush(rounds, redis.lindex(rounds, 0))
    assert match.get(None, "score").status_code == 500
