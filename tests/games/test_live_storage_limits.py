"""What one client can store in a day, and what is refused first when Redis fills up."""

from functools import partial
from itertools import islice
from uuid import uuid4

import pytest

from kings_corner.games.service import GameService
from kings_corner.infra.settings import read_settings
from tests.helpers.client import Match, code, ok
from tests.helpers.redis_servers import Cluster
from tests.helpers.users import ADMIN, SECRET, User

KEY = "a-key-of-16-chars"


def _report(ada, bo):
    match = ada.against(bo)
    return partial(match.post, 0, f"players/{match.game()['players'][1]['id']}/report", REASON)


REASON = {"reason": "name"}
# Each sets up, and gives a request of Ada's that stores something new.
STORING = {
    "game": lambda ada, bo: partial(ada.post, "/v1/games", key=KEY),
    "quick match": lambda ada, bo: partial(ada.post, "/v1/quick-match", key=KEY),
    "join": lambda ada, bo: partial(ada.post, f"{bo.create().path}/players"),
    "bot": lambda ada, bo: partial(ada.create().post, 0, "players", {"bot": "easy"}, key=KEY),
    "rematch": lambda ada, bo: partial(ada.beat(bo).post, 0, "rematch"),
    "profile": lambda ada, bo: partial(ada.set_profile, name="Ada"),
    "block": lambda ada, bo: partial(ada.block, bo),
    "report": _report,
    "merge": lambda ada, bo: partial(ada.merge, User(ada.api)),
}


@pytest.mark.parametrize("what", STORING)
def test_whatever_stores_something_new_counts_once_and_its_repeat_is_free(make_api, what):
    api, unlimited = (make_api(jwt_secret=SECRET, daily_limit=limit) for limit in (1, "off"))
    limited, api.app.extensions["service"] = api.service, unlimited.service
    request, another = (STORING[what](User(api, name), User(api)) for name in ("ada", "cy"))
    api.app.extensions["service"] = limited

    assert request().is_success and request().is_success
    assert code(User(api, "ada").post("/v1/games")) == "rate_limited"
    User(api, "cy").create()
    refused = another()
    assert (code(refused), int(refused.headers["Retry-After"]) > 86_000) == ("rate_limited", True)


def test_an_address_that_has_spent_its_day_can_still_play_read_and_leave(single, serve):
    api = serve(redis_url=single.url, daily_limit=3, api_keys="key").api
    with_key = {"X-API-Key": "key"}
    for _ in range(5):
        created = ok(api.post("/v1/games", {"rules": {"max_rounds": 4}}, headers=with_key))
    ada = User(api)
    match = Match(api, created["game"]["id"], {0: created["tokens"][0]["token"], 1: ada.token})
    ok(match.post(1, "players"))
    answers = [User(api).set_profile(name="Flood").status_code for _ in range(3)]
    assert answers == [200, 200, 429]
    before = single.client.dbsize()
    assert "today" in ada.block(User(api)).json()["detail"]
    assert single.client.dbsize() <= before + 1  # the counter of that kind of request

    assert match.play_out().score()["winners"]
    assert ada.tally()[0] == 1
    ok(ada.erase())
    ok(api.send("PUT", "/v1/me/profile", {"name": "Bo"}, token=ada.token, headers=with_key))


def test_it_is_5000_unless_it_or_the_rate_limit_is_off(make_api):
    assert read_settings({}, {}).daily_limit == 5000
    assert read_settings({"KINGS_DAILY_LIMIT": "OFF"}, {}).daily_limit == "off"
    api = make_api(daily_limit=1, rate_limit="off")
    assert api.create() and api.create()


def undo_loop(match, **options):
    """Each answer of a game in which every play is taken back as often as the rules allow."""
    while request := match.next_request():
        seat, _, body = request
        yield match.post(*request, **options)
        if body.get("moves", [{}])[0].get("type") == "play":
            yield match.post(seat, "undo", **options)


def test_moves_alone_cannot_fill_redis(make_api, tuning):
    tuning.games.least_daily_events = 0
    api = make_api(daily_limit=3)
    plain = make_api()
    match, other = (plain.dealt(rules={"undo": True, "max_rounds": 100}).via(api) for _ in range(2))
    refused = next(answer for answer in undo_loop(match) if answer.status_code == 429)
    grown = match.game()["version"] - tuning.games.free_events
    assert 3 * tuning.games.events_each <= grown <= 4 * tuning.games.events_each
    assert "today" in refused.json()["detail"]
    assert code(match.post(*match.next_request())) == "rate_limited"

    assert other.step()  # a game of ordinary length is not counted
    with_key = undo_loop(
        match.via(make_api(daily_limit=3, api_keys=("key",))), headers={"X-API-Key": "key"}
    )
    assert all(
        answer.status_code != 429 for answer in islice(with_key, 5 * tuning.games.events_each)
    )
    ok(match.post(0, "resign"))
    ok(match.post(1, "rematch"))


def test_a_worker_remembers_only_so_many_clients_uncounted_events(make_api, tuning):
    tuning.games.free_events = 0
    tuning.games.counted_clients = 2
    match = (api := make_api()).dealt(rules={"preset": "pagat"})
    for number in range(5):
        ok(match.post(number % 2, "end-turn", headers={"X-Forwarded-For": f"192.0.2.{number}"}))
    assert len(api.service[GameService].quota._uncounted) <= 2


def test_a_change_without_events_adds_nothing(make_api, tuning):
    tuning.games.free_events = 0
    assert ok(User(make_api()).create().post(0, "players"))["game"]["version"] == 1


def test_a_repeated_move_gets_its_answer_when_the_day_is_spent(make_api, tuning):
    tuning.games.least_daily_events = tuning.games.free_events = 0
    tuning.games.events_each = 1
    match = make_api(daily_limit=8).dealt(
        [{}, {"bot": "easy"}], rules={"preset": "pagat"}, seed="slow"
    )
    first = match.via(make_api()).post(0, "end-turn", key=KEY)
    match.game(0)  # so that this worker's copy is up to date, and the repeat is legal on it
    assert ok(match.post(0, "end-turn", key=KEY))["events"] == ok(first)["events"]


def fill(redis, share):
    """Set `maxmemory` so that this share of it is used."""
    redis.client.config_set("maxmemory", int(redis.client.info()["used_memory"] / share))


def test_a_redis_that_fills_up_refuses_new_games_first(start_redis, serve):
    redis = start_redis(maxmemory="4mb")
    api = serve(redis_url=redis.url, rate_limit="100000/minute", admin_keys=ADMIN).api
    ada, bo = User(api), User(api)
    running, finished = ada.against(bo), ada.beat(bo)
    first = ok(api.post("/v1/games", key=KEY))
    six = {"players": [{"name": "x" * 40}] * 6, "max_players": 6, "auto_deal": True}
    while (answer := api.post("/v1/games", six, key=str(uuid4()))).is_success:
        pass
    assert (code(answer), "nearly full" in answer.json()["detail"]) == ("store_unavailable", True)
    assert 0.75 < redis.client.info()["used_memory"] / 2**22 < 0.85

    fill(redis, 0.85)
    for refused in (ada.post("/v1/quick-match"), finished.post(0, "rematch")):
        assert code(refused) == "store_unavailable"
    assert ok(api.post("/v1/games", key=KEY)) == first
    ok(ada.set_profile(name="Ada"))
    fill(redis, 0.94)
    assert code(bo.set_profile(name="Bo")) == "store_unavailable"
    assert running.play_out().score()["winners"]
    assert ada.tally()[0] == 2


def test_users_can_be_read_and_erased_even_when_redis_is_full(start_redis, serve):
    redis = start_redis()
    api = serve(redis_url=redis.url).api
    ada, bo = User(api), User(api)
    ok(ada.set_profile(name="Adaline"))
    match, _ = ada.against(bo, turn_seconds=60), ada.beat(bo)
    redis.client.config_set("maxmemory", 1)
    assert (ada.tally(), len(ada.results()), ada.games()) == ((1, 1), 1, [match.id])
    ok(ada.erase())
    assert ("Adaline" in match.get().text, bo.tally()) == (False, (2, 1))
    assert code(bo.set_profile(name="Bo")) == "store_unavailable"


def test_only_the_shard_that_is_nearly_full_refuses_games(tmp_path, owned, make_api):
    nodes = owned(Cluster(tmp_path))
    fill(full := nodes.nodes[0], 0.85)
    api = make_api(redis_url=nodes.url)
    assert {api.post("/v1/games").status_code for _ in range(40)} == {201, 503}
    assert full.client.keys("*:state") == []
