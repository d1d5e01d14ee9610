"""All that release 95e9da1 left in a Redis. The fixture is never edited or made again."""

import json

import pytest

from kings_corner.store.outbox import CLAIM_MS, Outbox
from tests.support.client import Match, ok, types
from tests.support.promises import FIXTURES, includes, restore
from tests.support.rebuild import assert_log_tells_the_game, assert_replays
from tests.support.receiver import SECRETS, Receiver
from tests.support.tools import eventually
from tests.support.users import User

SAVED = json.loads((FIXTURES / "stored-by-95e9da1.json").read_text())


@pytest.fixture
def ada(api, redis):
    restore(redis, SAVED["redis"])
    user = User(api)
    user.token = SAVED["tokens"][0]
    return user


def test_a_users_games_of_formats_2_and_3_are_listed_whole_and_go_on(api, ada):
    for name, params in (("games", {}), ("finished", {"finished": True})):
        assert includes(ok(ada.get("/v1/me/games", **params))["games"], SAVED[name])
    assert includes(Match(api, SAVED["finished"][0]["id"], {}).score(), SAVED["score"])
    assert_replays(Match(api, SAVED["finished"][0]["id"], {}))
    match = Match(api, SAVED["running"], dict(enumerate(SAVED["tokens"])))
    ok(match.post(0, "undo"))
    assert_log_tells_the_game(match.play_out().log(), match.game())
    assert_replays(match)
    assert match.id in ada.games(finished=True)
    ok(api.send("DELETE", "/v1/me", token=ada.token))
    assert ada.games() + ada.games(finished=True) == []


def test_a_waiting_quick_match_is_filled_and_its_key_still_works(api, ada):
    quick = SAVED["quick"]
    games = [User(api).quick(max_players=3, rules={"hints": True}) for _ in range(3)]
    assert [game["id"] == quick["id"] for game in games] == [True, True, False]
    assert ada.quick(quick["key"], **quick["body"])["id"] == quick["id"]


def test_a_waiting_webhook_is_delivered_under_its_id(ada, make_api, owned, keys):
    receiver, game_id = owned(Receiver()), SAVED["webhooks"]["game_id"]
    make_api(webhook_url=receiver.url, webhook_secret=SECRETS).service.webhooks.crew.start_due()
    eventually(lambda: not keys("*:outbox") and not keys("kc:webhooks*"))
    assert types(receiver.taken[game_id]) == ["player_joined"] * 2
    assert receiver.tries[0]["id"] == SAVED["webhooks"]["first_id"]


def test_old_and_new_couriers_respect_each_others_claims(ada, api, redis):
    """The old release keeps the holder and the end of the claim in the fields 1 and 2."""
    outbox = Outbox(api.service.database, "webhooks", "outbox", "courier")
    game_id = SAVED["webhooks"]["game_id"]
    key, visit = f"kc:{{{game_id}}}:courier", outbox.next(game_id, "new")
    assert redis.hmget(key, 1, 2) == [b"new", b"%d" % (visit.now + CLAIM_MS)]
    redis.hset(key, 1, "old")
    assert outbox.next(game_id, "new", visit.message).message is None
