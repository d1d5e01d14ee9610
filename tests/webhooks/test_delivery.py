"""What is sent, and what becomes of a message that is refused."""

import json
import threading
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from kings_corner.games.tuning import GameTuning
from kings_corner.infra import metrics
from kings_corner.infra.settings import CannotStart, read_settings
from kings_corner.webhooks import delivery as webhooks
from kings_corner.webhooks.delivery import Webhooks
from kings_corner.webhooks.tuning import WebhookTuning
from tests.helpers.client import ok, types, won
from tests.helpers.clocks import run_due_alarms
from tests.helpers.receiver import SECRETS, expected_webhooks
from tests.helpers.tools import eventually
from tests.helpers.users import User

pytestmark = pytest.mark.backends("single", "cluster")


@pytest.fixture
def delivering(request, api_settings, receiver, tuning):
    """Makes `api` deliver its webhooks to `receiver`. Name it in a `usefixtures` mark."""
    tuning.webhooks.first_pause_ms = 20
    api_settings.update(
        webhook_url=receiver.url, webhook_secret=tuple(SECRETS), admin_keys=("a" * 32,)
    )
    request.getfixturevalue("api").service.jobs.start()


@pytest.mark.usefixtures("delivering")
def test_a_message_has_user_ids_and_no_secret(api, receiver, move_deadline, games):
    ada, bo = User(api), User(api)
    match = ada.against(bo, seed="the-seed", turn_seconds=60)
    move_deadline(match)
    run_due_alarms(games)
    ok(match.post(0, "resign"))
    ok(match.post(1, "rematch"))
    eventually(lambda: receiver.events(match.id) == expected_webhooks(match.log(), {0, 1}))
    messages = receiver.taken[match.id]
    assert types(messages) == [
        *("player_joined", "player_joined", "player_ready", "turn_started", "turn_started"),
        *("player_resigned", "game_ended", "rematch_created"),
    ]
    game = messages[-1]["data"]["game"]
    assert [player.pop("user_id") for player in game["players"]] == [ada.id, bo.id]
    assert game == match.game()
    assert "the-seed" not in json.dumps(messages)


@pytest.mark.usefixtures("delivering")
def test_a_player_who_leaves_is_told_of(api, receiver):
    match = api.create()
    ok(match.delete(1, f"players/{match.game()['players'][1]['id']}"))
    eventually(lambda: types(receiver.events(match.id))[2:] == ["player_left"])


@pytest.mark.usefixtures("delivering")
def test_a_refused_message_is_repeated_and_delays_no_other_game(api, receiver, keys):
    receiver.behave = lambda message: 400 if message["data"]["event"].get("name") == "Bad" else 204
    stuck, other = won(api, [{}, {"name": "Bad"}]), won(api)
    eventually(lambda: receiver.events(other.id) == expected_webhooks(other.log(), {0, 1}))

    def refused():
        return [m for m in receiver.tries if m["data"]["event"].get("name") == "Bad"]

    eventually(lambda: len(refused()) >= 6)
    assert (len({m["id"] for m in refused()}), len(receiver.events(stuck.id))) == (1, 1)
    assert refused()[5]["at"] - refused()[4]["at"] >= 0.7 * 0.020 * 2**4
    eventually(lambda: "kings_webhooks_waiting 1.0" in api.get("/metrics").text)

    path = f"/v1/admin/games/{stuck.id}/players/{stuck.game()['players'][1]['id']}/rename"
    ok(api.post(path, token="a" * 32))
    eventually(lambda: receiver.events(stuck.id) == expected_webhooks(stuck.log(), {0, 1}))
    assert "Bad" not in json.dumps(receiver.taken[stuck.id][1:])
    eventually(lambda: not keys("*:outbox") and not keys("kc:webhooks*"))


def test_only_a_pause_and_never_a_workers_claim_puts_off_other_jobs(make_api, receiver):
    receiver.behave = lambda message: 500
    api = make_api(webhook_url=receiver.url, webhook_secret=tuple(SECRETS))
    match, outbox = api.create(), api.service[Webhooks].outbox
    api.service[Webhooks].runner.join()
    assert outbox.claim(match.id, "one").retry_at > 0
    eventually(lambda: outbox.claim(match.id, "one").message)
    status = outbox.claim(match.id, "another")
    assert (status.message, status.failures, status.retry_at) == (None, 1, 0)


@pytest.mark.usefixtures("delivering")
def test_a_message_is_dropped_after_a_day(api, receiver, caplog, tuning):
    tuning.webhooks.give_up_ms = 100
    receiver.behave = lambda message: 500 if message["data"]["event"]["seq"] == 1 else 204
    before, match = metrics.REGISTRY.get_sample_value("kings_webhooks_dropped_total"), api.create()
    eventually(lambda: receiver.events(match.id) == match.log()[1:])
    assert metrics.REGISTRY.get_sample_value("kings_webhooks_dropped_total") == before + 1
    (dropped,) = (record for record in caplog.records if "dropped" in record.message)
    assert dropped.facts == {"game_id": match.id, "seq": 1, "cause": "status 500"}


@pytest.mark.usefixtures("delivering")
def test_a_410_drops_that_message_alone(api, receiver, caplog):
    receiver.behave = lambda message: 410 if message["data"]["event"]["seq"] == 1 else 204
    match = api.create()
    eventually(lambda: receiver.events(match.id) == match.log()[1:])
    assert len(receiver.tries) == 2
    (dropped,) = (record for record in caplog.records if "dropped" in record.message)
    assert dropped.facts == {"game_id": match.id, "seq": 1, "cause": "status 410"}


@pytest.mark.parametrize(
    ("asked", "seconds"),
    [
        *(("120", 120), (" 120 ", 120), ("in 300", 300)),
        *(("86400", 600), ("9" * 30, 600)),
        *(("0", 10), ("-5", 10), ("soon", 10), ("in -300", 10), ("1 Jan 99999 0:0 GMT", 10)),
        ("", 10),
    ],
)
@pytest.mark.usefixtures("delivering")
def test_retry_after_lengthens_a_pause_up_to_ten_minutes(api, receiver, tuning, asked, seconds):
    tuning.webhooks.first_pause_ms = 10_000
    if asked.startswith("in "):
        asked = formatdate(time.time() + int(asked[3:]), usegmt=True)
    receiver.behave, receiver.headers = lambda message: 429, {"Retry-After": asked} if asked else {}
    match = api.create(1)
    api.service[Webhooks].runner.join()
    status = api.service[Webhooks].outbox.claim(match.id, "another")
    # A pause is up to three tenths shorter by chance, and some of it has passed by now.
    assert seconds - 7 < (status.retry_at - status.now) / 1000 <= seconds + 1


@pytest.fixture
def may_answer(receiver):
    """The receiver answers nothing until this event is set."""
    event = threading.Event()
    receiver.behave = lambda message: 204 if event.wait(60) else 500
    yield event
    event.set()


def test_no_other_worker_repeats_a_message_that_awaits_its_answer(
    make_api, receiver, tuning, may_answer
):
    tuning.games.outbox_remind_ms = 0
    api, other = (make_api(webhook_url=receiver.url, webhook_secret=SECRETS) for _ in range(2))
    match, runner = api.create(1), other.service[Webhooks].runner
    eventually(lambda: receiver.tries)
    eventually(runner.start_due)
    runner.join()
    may_answer.set()
    api.service[Webhooks].runner.join()
    assert (receiver.events(match.id), len(receiver.tries)) == (match.log(), 1)


def test_a_message_is_repeated_if_its_answer_takes_too_long(make_api, receiver, tuning, may_answer):
    tuning.webhooks.answer_seconds, tuning.webhooks.first_pause_ms = 0.05, 20
    api = make_api(webhook_url=receiver.url, webhook_secret=SECRETS)
    api.service.jobs.start()
    api.create(1)
    eventually(lambda: len(receiver.tries) > 1, WebhookTuning().answer_seconds - 1)
    assert len({message["id"] for message in receiver.tries}) == 1


def test_a_receiver_may_take_over_ten_seconds_and_the_workers_claim_outlasts_that():
    assert 10 < WebhookTuning().answer_seconds < GameTuning().outbox_claim_ms / 1000


def test_pauses_grow_from_a_second_to_ten_minutes():
    pauses = [webhooks.pause_ms(failures, WebhookTuning()) for failures in range(2000)]
    assert all(earlier < later for earlier, later in pairwise(pauses[:10]))
    assert (700 <= pauses[0] <= 1000, 500_000 < max(pauses) <= 600_000) == (True, True)
    assert len(set(pauses[-10:])) > 1


def test_without_a_url_nothing_is_queued(make_api, keys):
    won(make_api())
    assert keys("*outbox") + keys("*webhooks*") == []


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"WEBHOOK_URL": "https://app.example/hook"}, "both"),
        ({"WEBHOOK_SECRET": SECRETS[0]}, "both"),
        *(
            ({"WEBHOOK_URL": url}, "URL must be")
            for url in ("app.example", "http://a:b", "http://")
        ),
        *(({"WEBHOOK_SECRET": s}, "SECRET must be") for s in ("whsec_c2hvcnQ=", SECRETS[0][6:])),
        ({"ADMIN_KEYS": f"{SECRETS[0]},short"}, "ADMIN_KEYS must be"),
        ({"ADMIN_KEYS": SECRETS[0], "API_KEYS": SECRETS[0]}, "must differ"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(settings, named):
    with pytest.raises(CannotStart, match=named) as caught:
        read_settings({f"KINGS_{name}": value for name, value in settings.items()}, {})
    assert SECRETS[0][6:20] not in str(caught.value)
