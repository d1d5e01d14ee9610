"""Reports, from the player to the staff."""

import json
from functools import partial

import pytest

from kings_corner.games.store.game_store import key_beside_game
from kings_corner.games.store.outbox import parse_message
from tests.helpers.client import code, ok, wrong_fields
from tests.helpers.faults import deaths, interleaved
from tests.helpers.users import ADMIN, SETTINGS, User

pytestmark = [
    pytest.mark.backends("single", "cluster"),
    pytest.mark.settings(**SETTINGS),
    pytest.mark.usefixtures("held_webhooks"),
]


@pytest.fixture
def told(redis):
    def messages(match):
        stored = redis.lrange(key_beside_game(match.id, "outbox"), 0, -1)
        bodies = [json.loads(parse_message(message).body) for message in stored]
        return [body["data"] for body in bodies if body["type"] == "player_reported"]

    return messages


def reporting(match, seat, other, reason="name"):
    path = f"players/{match.game()['players'][other]['id']}/report"
    return partial(match.post, seat, path, {"reason": reason})


def reports(api, **params):
    return ok(api.get("/v1/admin/reports", token=ADMIN, **params))


def test_a_report_outlives_its_game_and_its_player_for_thirty_days(api, ada, bo, told, redis, keys):
    ok(bo.set_profile(name="<Rude>"))
    match = ada.against(bo)
    ids = [player["id"] for player in match.game()["players"]]
    ok(match.post(0, "resign"))
    ok(reporting(match, 0, 1, "Harassment")())
    ok(reporting(match, 0, 1, "harassment")())
    ((report,), (message,)) = reports(api)["reports"], told(match)
    assert report | {"id": "", "created_at": ""} == {
        "id": "", "created_at": "", "game_id": match.id, "reporter_id": ids[0],
        "reason": "harassment", "player_id": ids[1], "name": "<Rude>", "user_id": bo.id,
    }  # fmt: skip
    assert (message["report_id"], message["user_id"]) == (report["id"], bo.id)
    assert (message["event"]["player_id"], message["event"]["reason"]) == (ids[1], "harassment")
    ok(bo.erase())
    ok(api.send("DELETE", f"/v1/admin/games/{match.id}", token=ADMIN))
    assert reports(api) == {"reports": [report]}
    assert [round(redis.ttl(key) / 86400) for key in keys("*{reports}*")] == [30, 30]
    close = partial(api.send, "DELETE", f"/v1/admin/reports/{report['id']}", token=ADMIN)
    ok(close())
    assert (code(close()), keys("*{reports}*")) == ("not_found", [])


def test_a_second_reason_is_a_second_report(api, ada, bo, told):
    match = ada.against(bo)
    for reason in ("name", "stalling", "name"):
        ok(reporting(match, 0, 1, reason)())
    assert {each["reason"] for each in reports(api)["reports"]} == {"name", "stalling"}
    assert [message["event"]["reason"] for message in told(match)] == ["name", "stalling"]


def test_who_may_report_whom(api, ada):
    match = api.create([{}, {"name": "Gone"}, {"bot": "easy"}])
    of_gone, of_bot = reporting(match, 0, 1), reporting(match, 0, 2)
    assert code(reporting(match, 0, 0)()) == "forbidden"
    assert code(reporting(match, None, 1)()) == "token_required"
    assert wrong_fields(reporting(match, 0, 1, "rude")()) == ["reason"]
    assert code(of_gone(if_version=1)) == "stale_version"
    assert code(match.post(0, "players/nobody/report", {"reason": "name"})) == "not_found"
    assert code(ada.post(f"{match.path}/{of_gone.args[1]}", {"reason": "name"})) == "forbidden"
    assert code(ada.get("/v1/admin/reports")) == "invalid_token"
    ok(match.delete(1, of_gone.args[1].removesuffix("/report")))
    ok(of_gone())
    ok(of_bot())
    first = reports(api, limit=1)
    last = reports(api, limit=1, cursor=first["next_cursor"])
    assert {page["reports"][0]["name"] for page in (first, last)} == {"Bot 1", "Gone"}
    assert list(last) == ["reports"]


def test_an_invitee_can_report_after_a_block_has_withdrawn_the_invitation(api, ada, bo):
    report = reporting(ada.create(bo), 1, 0)
    ok(bo.block(ada))
    ok(report())
    assert [each["user_id"] for each in reports(api)["reports"]] == [ada.id]


def test_deleting_the_game_does_not_spare_its_host_a_report(api, ada, bo, told):
    match = ada.beat(bo)
    report = reporting(match, 1, 0)
    ok(match.delete(0))
    assert (
        code(User(api).post(f"{match.path}/{report.args[1]}", report.args[2])) == "game_not_found"
    )
    ok(report())
    assert (reports(api)["reports"][0]["user_id"], len(told(match))) == (ada.id, 1)


def test_one_report_and_one_message_whatever_dies_or_races(api, told):
    for dying in deaths():
        report = reporting(match := api.dealt(), 0, 1)
        dying(report)
        ok(report())
        assert len(told(match)) == 1
    made = len(reports(api, limit=100)["reports"])
    for seed in range(4):
        report = reporting(match := api.dealt(), 0, 1)
        answers = interleaved(seed, report, report, partial(match.post, 0, "draw"))
        assert ([answer.status_code for answer in answers], len(told(match))) == (
            [204, 204, 200],
            1,
        )
    assert len(reports(api, limit=100)["reports"]) == made + 4


@pytest.mark.usefixtures("quick_erasures")
def test_a_report_does_not_bring_back_another_player_who_is_erased(api, everything):
    for seed in range(12):
        other = User(api, f"Adaline {seed}")
        ok(other.set_profile(name="Adaline"))
        match = User(api).create(User(api), other)
        for seat in (1, 2):
            ok(match.post(seat, "players"))
        ok(match.post(0, "deal"))
        ok(interleaved(seed, reporting(match, 0, 1), other.erase)[0])
        assert "Adaline" not in everything()
