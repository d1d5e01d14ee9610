"""Users as release 029e1b8 left them in a Redis. The fixture is never edited or made again."""

import json

import pytest

from tests.helpers.client import Match, code, ok
from tests.helpers.promises import FIXTURES, includes, restore
from tests.helpers.users import ADMIN, SECRET, User

SAVED = json.loads((FIXTURES / "stored-by-029e1b8.json").read_text())
TEN_YEARS = 10 * 365 * 24 * 3600


pytestmark = [
    pytest.mark.backends("single", "cluster"),
    pytest.mark.settings(admin_keys=(ADMIN,), jwt_secret=SECRET, history_ttl=TEN_YEARS),
]


@pytest.fixture
def saved_users(api, redis):
    restore(redis, SAVED["redis"])
    found = {"ada": User(api, "ada")}
    for name, saved in SAVED["guests"].items():
        found[name] = User(api)
        found[name].id, found[name].token = saved["id"], saved["token"]
    return found


def test_records_results_replays_blocks_bans_and_reports_are_whole(api, saved_users):
    for path, then in SAVED["answers"].items():
        now = ok(saved_users["ada"].get(path))
        if "frames" in now:
            del now["frames"][:-1]
        assert includes(now, then), path
    assert ok(api.get("/v1/admin/reports", token=ADMIN)) == SAVED["reports"]
    assert code(saved_users["pest"].post("/v1/games")) == "banned"
    assert code(saved_users["cy"].get("/v1/me")) == "invalid_token"


def test_their_games_go_on_and_a_merged_guests_id_still_invites(api, saved_users):
    ada, bo = saved_users["ada"], saved_users["bo"]
    before = SAVED["answers"]["/v1/me"]["stats"]
    ok(Match(api, SAVED["running"], {1: bo.token}).post(1, "resign"))
    assert ok(ada.get("/v1/me"))["stats"]["streak"] == before["streak"] + 1
    assert ok(bo.post(f"/v1/games/{SAVED['rematch']}/players"))["game"]["status"] != "waiting"
    assert ok(bo.invite(saved_users["cy"]))["game"]["players"][1]["user_id"] == "cy"


def test_they_can_be_merged_and_erased(api, saved_users, everything):
    account = User(api, "cy")
    assert (
        ok(account.merge(saved_users["bo"]))["stats"]["played"] == 4
    )  # the game of the two counts once
    ok(account.erase())
    ok(saved_users["ada"].erase())
    assert [name for name in ("Ada", saved_users["bo"].id) if name in everything()] == []
