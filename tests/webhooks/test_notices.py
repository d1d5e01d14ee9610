"""What a webhook says of whom to tell, and of why something happened."""

import json

import pytest

from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import key_beside_game
from kings_corner.games.store.outbox import parse_message
from kings_corner.webhooks.delivery import Webhooks
from tests.helpers.client import GOING_OUT, QUICK_WIN, Match, ok, stacked, types
from tests.helpers.clocks import run_due_alarms
from tests.helpers.receiver import SECRETS, Receiver
from tests.helpers.tools import eventually
from tests.helpers.users import ADMIN, SETTINGS, User

pytestmark = [pytest.mark.settings(**SETTINGS), pytest.mark.usefixtures("held_webhooks")]


@pytest.fixture
def news(redis):
    """A game's messages since the last look."""

    def take(match):
        stored = redis.lpop(key_beside_game(match.id, "outbox"), 100) or []
        return [json.loads(parse_message(message).body) for message in stored]

    return take


def told(messages):
    return [(m["type"], n["user_id"], n["reason"]) for m in messages for n in m["data"]["notify"]]


def test_whoever_must_act_is_told_once_unless_they_caused_it(api, ada, news):
    bo = User(api, "bo")
    match = ada.create(bo, seed="x", rules={"max_rounds": 2, "must_play": "none"})
    assert told(news(match)) == [("player_joined", "bo", "accept")]
    for seat, request, expected in (
        (1, ["players"], [("player_ready", "ada", "deal")]),
        (None, ["players"], []),
        (0, ["players/{}"], []),
        (0, ["deal", {"deck": QUICK_WIN}], []),
        (0, ["draw"], []),
        (0, ["moves", GOING_OUT], [("round_ended", "bo", "deal")]),
        (0, ["deal"], [("turn_started", "bo", "move")]),
        (1, ["resign"], [("game_ended", "ada", "result")]),
    ):
        if request == ["players/{}"]:
            ok(match.delete(seat, f"players/{match.game()['players'][2]['id']}"))
        else:
            ok(match.post(seat, *request))
        assert told(news(match)) == expected, request


def test_the_clock_tells_everyone_but_those_who_have_gone(api, ada, news, move_deadline):
    bo, cy = User(api, "bo"), User(api, "cy")
    rules = {"preset": "pagat", "max_rounds": 9}
    match = ada.create(
        bo, cy, max_players=3, auto_deal=True, turn_seconds=60, seed="x", rules=rules
    )
    for seat, action in ((1, "players"), (2, "players"), (2, "resign")):
        ok(match.post(seat, action))
    assert news(match)[-1]["data"]["timed_out"] is False
    messages = []
    while "deadline" in match.game():
        move_deadline(match)
        run_due_alarms(api.service[GameService])
        messages += news(match)
    assert {(user, why) for _, user, why in told(messages)} == {
        (user, why) for user in ("ada", "bo") for why in ("move", "result")
    }
    assert [m["data"]["timed_out"] for m in messages if m["type"] == "player_resigned"] == [True]


def test_a_departure_names_its_user_and_every_deletion_is_told(api, ada, bo, news, move_deadline):
    match = ada.create(bo)
    ok(bo.leave(match.game(1)))
    assert news(match)[-1]["data"]["user_id"] == bo.id
    by_support, by_leaving, by_clock = api.dealt(), ada.create(), Match(api, bo.quick()["id"], {})
    ok(match.delete(0))
    ok(api.send("DELETE", f"/v1/admin/games/{by_support.id}", token=ADMIN))
    ok(ada.leave(by_leaving.game(0)))
    move_deadline(by_clock)
    run_due_alarms(api.service[GameService])
    for each in (match, by_support, by_leaving, by_clock):
        last = news(each)[-1]
        assert (last["type"], last["data"]["game"]["id"]) == ("game_deleted", each.id)


def test_a_message_says_at_each_delivery_whether_a_later_one_waits(make_api, owned, tuning):
    tuning.webhooks.first_pause_ms = 20
    receiver = owned(Receiver())
    receiver.behave = lambda message: 500
    api = make_api(**SETTINGS, webhook_url=receiver.url, webhook_secret=tuple(SECRETS))
    api.service.jobs.start()
    match = api.create(1)
    assert eventually(lambda: receiver.tries)[0]["data"]["superseded"] is False
    ok(match.delete(0))
    eventually(lambda: receiver.tries[-1]["data"]["superseded"])
    receiver.behave = lambda message: 204
    eventually(lambda: types(receiver.taken[match.id]) == ["player_joined", "game_deleted"])
    assert [m["data"]["superseded"] for m in receiver.taken[match.id]] == [True, False]


def test_a_message_that_supersedes_a_need_repeats_it(api, ada, bo, news):
    match = ada.create(bo, User(api), User(api), seed="x", rules={"must_play": "none"})
    for seat in (1, 2, 3):
        ok(match.post(seat, "players"))
    ok(match.post(0, "deal"))
    news(match)
    ok(match.post(3, "resign"))
    assert told(news(match)) == []
    ok(match.post(0, "draw"))
    ok(match.post(0, "end-turn"))
    ok(match.post(2, "resign"))
    ok(match.post(0, f"players/{match.game()['players'][2]['id']}/report", {"reason": "other"}))
    kinds = "turn_started", "player_resigned", "player_reported"
    assert told(news(match)) == [(kind, bo.id, "move") for kind in kinds]


def test_a_merge_does_not_notify_whoever_asked_for_it(api, ada, bo, news):
    news(match := ada.against(bo))
    ok(ada.merge(bo))
    messages = news(match)
    assert ("game_ended" in types(messages), told(messages)) == (True, [])


def test_a_deal_that_bots_finish_at_once_is_told_again_but_not_to_the_resigned(api, ada, bo, news):
    cy, rules = User(api), {"max_rounds": 9, "must_play": "none"}
    players = [{}, {"bot": "medium"}, {"user_id": bo.id}, {"user_id": cy.id}]
    game = ok(ada.post("/v1/games", {"players": players, "rules": rules, "seed": "x"}))["game"]
    match = Match(api, game["id"], {0: ada.token, 2: bo.token, 3: cy.token})
    for seat in (2, 3):
        ok(match.post(seat, "players"))
    hands = " ".join(QUICK_WIN[0:14:2]), " ".join(QUICK_WIN[1:14:2])
    rest = "2C 3C 4C 5C 6C 7C 8C", "2D 4D 6D 8D 10D 9C 10C"
    ok(match.post(0, "deal", {"deck": stacked(*hands, *rest) + QUICK_WIN[14:]}))
    for seat, *request in ((3, "resign"), (0, "draw"), (0, "moves", GOING_OUT)):
        news(match)
        ok(match.post(seat, *request))
    assert told(news(match)) == [("round_ended", bo.id, "deal")]
    ok(match.post(0, "deal", {"deck": stacked(*hands, *rest) + QUICK_WIN[14:]}))
    assert told(news(match)) == [("round_ended", bo.id, "deal")]


def test_a_report_is_sent_at_once(make_api, owned):
    receiver = owned(Receiver())
    api = make_api(**SETTINGS, webhook_url=receiver.url, webhook_secret=tuple(SECRETS))
    match = api.create()
    api.service[Webhooks].runner.join()
    ok(match.post(0, f"players/{match.game()['players'][1]['id']}/report", {"reason": "other"}))
    api.service[Webhooks].runner.join()
    assert types(receiver.tries)[-1] == "player_reported"


def test_after_a_merge_waiting_messages_name_the_account_and_keep_its_name(api, ada, bo, news):
    ok(bo.set_profile(name="Bo"))
    match = User(api).create(bo)
    ok(match.post(0, f"players/{match.game()['players'][1]['id']}/report", {"reason": "name"}))
    ok(ada.merge(bo))
    messages = news(match)
    assert {user for _, user, _ in told(messages)} == {ada.id}
    seats = [message["data"]["game"]["players"][1] for message in messages]
    assert {(seat["user_id"], seat["name"]) for seat in seats} == {(ada.id, "Bo")}


def test_a_need_is_not_repeated_to_whoever_made_the_change(api, ada, bo, news):
    match = ada.against(bo)
    ok(match.post(0, f"players/{match.game()['players'][1]['id']}/report", {"reason": "other"}))
    assert told(news(match)[-1:]) == []
