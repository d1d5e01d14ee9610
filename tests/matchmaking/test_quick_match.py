from datetime import datetime
from functools import partial
from operator import sub
from random import Random
from uuid import uuid4

import pytest

from kings_corner.games import autoplay
from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.matchmaking import quick_match
from kings_corner.matchmaking.quick_match import QuickMatch
from tests.helpers.client import Match, code, ok, wrong_fields
from tests.helpers.clocks import run_due_alarms
from tests.helpers.faults import deaths
from tests.helpers.users import User

pytestmark = pytest.mark.backends("single", "cluster")

KEY = str(uuid4())


@pytest.fixture
def users(api):
    return [User(api) for _ in range(4)]


def test_those_who_want_the_same_game_meet(users):
    ada, bo, cy, di = users
    table = ada.quick(name="Ada", rules={"preset": "pagat"})
    assert (table["status"], table["turn_seconds"], "deadline" in table) == ("waiting", 60, True)
    assert ada.quick(rules={"preset": "pagat"}) == table
    others = [bo.quick(), bo.quick(max_players=3), bo.quick(turn_seconds=30)]
    assert len({game["id"] for game in (table, *others)}) == 4
    dealt = cy.quick(rules={**table["rules"], "preset": "classic"}, wait_seconds=5)
    assert (dealt["id"], dealt["status"], dealt["you"]["seat"]) == (table["id"], "playing", 1)
    assert di.quick(rules={"preset": "pagat"})["id"] != table["id"]


def test_a_waiting_table_has_no_host_and_no_way_in_by_id(api, users):
    ada, bo, cy, _ = users
    table, other = ada.quick(max_players=3), bo.quick(max_players=3)
    match = Match(api, table["id"], {0: ada.token, 2: cy.token})
    refused = [match.post(0, "deal"), match.delete(0), match.post(0, "players", {"bot": "easy"})]
    refused += [match.delete(0, f"players/{other['you']['player_id']}"), match.post(2, "players")]
    assert {code(response) for response in (*refused, match.post(None, "players"))} == {"forbidden"}
    assert ("host" in table, ok(api.get("/v1/games"))["games"]) == (False, [])
    assert code(api.post("/v1/quick-match")) == "token_required"


def test_a_cancelled_table_never_comes_back(api, users):
    ada, bo, *_ = users
    table = ada.quick(KEY)
    ok(ada.leave(table))
    assert code(ada.post("/v1/quick-match", key=KEY)) == "game_not_found"
    assert (ada.games(), bo.quick()["id"] != table["id"]) == ([], True)
    assert code(api.get(f"/v1/games/{table['id']}")) == "game_not_found"


def test_a_retry_gets_the_same_game_although_it_has_been_dealt(users):
    ada, bo, cy, _ = users
    table, _, _ = ada.quick(KEY), bo.quick(KEY), cy.quick()
    assert ada.quick(KEY)["id"] == bo.quick(KEY)["id"] == table["id"]
    assert ada.games() == [table["id"]]
    assert code(ada.post("/v1/quick-match", {"name": "A"}, key=KEY)) == "idempotency_key_reused"


@pytest.mark.parametrize("opening", [True, False])
def test_a_request_that_dies_at_any_step_is_completed_by_its_retry(make_api, opening):
    api = make_api(rate_limit="off")
    for number, dying in enumerate(deaths()):
        ada, bo, cy, kind = User(api), User(api), User(api), {"turn_seconds": 100 + number}
        if not opening:
            bo.quick(**kind)
        dying(partial(ada.post, "/v1/quick-match", kind, key=KEY))
        if opening:
            bo.quick(**kind)
        cy.quick(**kind)
        game = ada.quick(KEY, **kind)
        assert ada.games() == [game["id"]]
        tables = [ok(user.get("/v1/me/games"))["games"][0] for user in (ada, bo, cy)]
        assert sorted(table["status"] for table in tables) == ["playing", "playing", "waiting"]


def test_a_late_repeat_opens_a_table_that_others_find(api, redis, keys):
    for number, dying in enumerate(deaths()):
        ada, kind = User(api), {"turn_seconds": 100 + number}
        dying(partial(ada.post, "/v1/quick-match", kind, key=KEY))
        if not ada.games():
            for key in keys("kc:quick:*") + keys("kc:search:*"):  # as they expire
                redis.delete(key)
        assert ada.quick(KEY, **kind)["id"] == User(api).quick(**kind)["id"]


def test_someone_who_keeps_cancelling_closes_no_table_on_others(users):
    ada, pest, cy, di = users
    table, seen = ada.quick(max_players=3), []
    for _ in range(12):
        seen.append(pest.quick(max_players=3))
        ok(pest.leave(seen[-1]))
    assert [game["id"] == table["id"] for game in seen] == [True] * 3 + [False] * 9
    assert pest.quick(max_players=3)["id"] != table["id"]
    assert cy.quick(max_players=3)["id"] == di.quick(max_players=3)["id"] == table["id"]


def test_a_table_takes_only_so_many_visitors(users, tuning):
    tuning.matchmaking.max_joins = 2
    ada, bo, cy, _ = users
    table = ada.quick(max_players=3)
    ok(bo.leave(bo.quick(max_players=3)))
    assert cy.quick(max_players=3)["id"] != table["id"] == ada.quick(max_players=3)["id"]


def test_the_list_holds_only_open_tables_and_nothing_stays_for_good(api, users, redis, keys):
    for user in (*users, User(api)):
        user.quick(str(uuid4()))
    for user in users[:2]:
        user.quick(max_players=3)
    assert [redis.zcard(key) for key in keys("kc:quick:*")] == [1, 1]
    assert all(redis.ttl(key) > 0 for key in keys() if "deadlines" not in key)


def test_a_damaged_table_is_passed_over(users, redis):
    ada, bo, cy, _ = users
    redis.set(state_key(ada.quick()["id"]), "junk")
    assert bo.quick()["id"] == cy.quick()["id"]
    assert ada.quick()["status"] == "waiting"


@pytest.mark.parametrize(("bots", "seated"), [(("hard", None), None), ((None, "easy"), "easy")])
def test_a_table_waits_as_the_longest_waiting_player_asked(api, users, move_deadline, bots, seated):
    ada, bo, cy, _ = users
    first = ada.quick(max_players=4, wait_seconds=10, bot=bots[0])
    second = bo.quick(max_players=4, wait_seconds=300, bot=bots[1])
    match = Match(api, first["id"], {})
    ok(cy.leave(cy.quick(max_players=4, wait_seconds=600, bot="medium")))
    assert match.game()["deadline"] == first["deadline"]
    ok(ada.leave(first))
    times = (datetime.fromisoformat(game["deadline"]) for game in (match.game(), first))
    assert 290 <= sub(*times).total_seconds() < 300
    assert bo.quick(max_players=4)["id"] == second["id"]
    move_deadline(match)
    run_due_alarms(api.service[GameService])
    if seated:
        assert [player.get("bot") for player in match.game()["players"]] == [None] + [seated] * 3
    else:
        assert code(match.get()) == "game_not_found"


@pytest.mark.parametrize(
    ("callers", "bot", "seated"),
    [(1, None, None), (2, None, [None] * 2), (1, "hard", [None, "hard", "hard"])],
)
def test_when_the_wait_is_over(api, users, move_deadline, monkeypatch, callers, bot, seated):
    monkeypatch.setattr(autoplay, "SystemRandom", partial(Random, 0))  # no bot goes out at once
    tables = [user.quick(max_players=3, bot=bot) for user in users[:callers]]
    match = Match(api, tables[0]["id"], {})
    assert tables[0]["deadline"] == tables[-1]["deadline"]
    move_deadline(match)
    run_due_alarms(api.service[GameService])
    if seated:
        game = match.game()
        assert (game["status"], [p.get("bot") for p in game["players"]]) == ("playing", seated)
    else:
        assert (code(match.get()), users[0].games()) == ("game_not_found", [])
    assert users[3].quick(max_players=3)["id"] != match.id


def test_times_must_fit_a_games_life(make_api):
    user = User(make_api(game_ttl=100))
    assert wrong_fields(user.post("/v1/quick-match", {"wait_seconds": 100})) == ["wait_seconds"]


def test_a_search_that_queues_too_long_in_a_worker_is_turned_away(api, users, tuning):
    tuning.matchmaking.queue_seconds = 0.01
    with api.service[QuickMatch]._in_turn(quick_match.MatchRequest().kind):
        assert code(users[0].post("/v1/quick-match")) == "overloaded"
    assert users[0].games() == []
