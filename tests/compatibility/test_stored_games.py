"""All that release 95e9da1 left in a Redis. The fixture is never edited or made again."""

import json

import pytest

from kings_corner.webhooks.delivery import Webhooks
from tests.helpers.client import Match, ok, types
from tests.helpers.clocks import run_due_alarms
from tests.helpers.promises import FIXTURES, includes, restore
from tests.helpers.rebuild import assert_log_tells_the_game, assert_replays
from tests.helpers.receiver import SECRETS, Receiver
from tests.helpers.tools import eventually
from tests.helpers.users import User

pytestmark = pytest.mark.backends("single", "cluster")

SAVED = json.loads((FIXTURES / "stored-by-95e9da1.json").read_text())


@pytest.fixture
def saved_user(api, redis):
    restore(redis, SAVED["redis"])
    user = User(api)
    user.token = SAVED["tokens"][0]
    return user


def test_a_users_games_of_formats_2_and_3_are_listed_whole_and_go_on(api, saved_user):
    for name, params in (("games", {}), ("finished", {"finished": True})):
        assert includes(ok(saved_user.get("/v1/me/games", **params))["games"], SAVED[name])
    assert includes(Match(api, SAVED["finished"][0]["id"], {}).score(), SAVED["score"])
    assert_replays(Match(api, SAVED["finished"][0]["id"], {}))
    match = Match(api, SAVED["running"], dict(enumerate(SAVED["tokens"])))
    ok(match.post(0, "undo"))
    assert_log_tells_the_game(match.play_out().log(), match.game())
    assert_replays(match)
    assert match.id in saved_user.games(finished=True)
    ok(api.send("DELETE", "/v1/me", token=saved_user.token))
    assert saved_user.games() + saved_user.games(finished=True) == []


def test_a_waiting_quick_matchs_key_still_works_and_its_wait_ends(
    api, saved_user, move_deadline, games
):
    quick = SAVED["quick"]
    assert saved_user.quick(quick["key"], **quick["body"])["id"] == quick["id"]
    move_deadline(Match(api, quick["id"], {}))
    run_due_alarms(games)
    assert saved_user.get(f"/v1/games/{quick['id']}").json()["params"]["cause"] == "no_opponent"


def test_a_waiting_webhook_is_delivered_under_its_id(saved_user, make_api, owned, keys):
    receiver, game_id = owned(Receiver()), SAVED["webhooks"]["game_id"]
    make_api(webhook_url=receiver.url, webhook_secret=SECRETS).service[Webhooks].runner.start_due()
    eventually(lambda: not keys("*:outbox") and not keys("kc:webhooks*"))
    assert types(receiver.taken[game_id]) == ["player_joined"] * 2
    assert receiver.tries[0]["id"] == SAVED["webhooks"]["first_id"]
