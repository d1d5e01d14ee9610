"""No-shows, stallers, our own downtime, and the time bank."""

import json
from datetime import datetime
from unittest.mock import patch

import pytest

from kings_corner.frozen import replace
from kings_corner.games import autoplay
from kings_corner.games.clocks.deadlines import alarm
from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.table import encode_table
from tests.helpers.client import GOING_OUT, QUICK_WIN, Match, ok, types, won, wrong_fields
from tests.helpers.clocks import run_due_alarms
from tests.helpers.meetings import quick_pair
from tests.helpers.rebuild import assert_log_tells_the_game
from tests.helpers.users import SETTINGS, User

pytestmark = pytest.mark.settings(**SETTINGS)

FREE = {"must_play": "none"}


@pytest.fixture
def left(games):
    """Seconds until a game's deadline or other time, to the nearest two."""

    def seconds(match, field="deadline"):
        moment = datetime.fromisoformat(match.game()[field]).timestamp()
        return pytest.approx(moment - games.store.now(match.id) / 1000, abs=2)

    return seconds


@pytest.fixture
def think(games, redis):
    def spend(match, seconds):
        table = games.store.load(match.id).table
        games.deadlines.remove(alarm(table))
        table = replace(table, deadline=table.deadline - 1000 * seconds)
        redis.set(state_key(match.id), encode_table(table), keepttl=True)

    return spend


def of_players(match, field):
    return [player.get(field) for player in match.game()["players"]]


def end_turn(match):
    seat = match.game()["turn"]["seat"]
    match.post(seat, "draw")
    ok(match.post(seat, "end-turn"))


@pytest.mark.parametrize("rules", [{}, {"auto_draw": True}])
@pytest.mark.parametrize("turns", [0, 1])
def test_a_no_show_loses_and_voids_a_quick_match(ada, bo, time_out, rules, turns):
    match = quick_pair(ada, bo, rules=FREE | rules)
    for _ in range(turns):
        end_turn(match)
    absent = match.game()["turn"]["seat"]
    time_out(match)
    game = match.game()
    assert (game["end_reason"], game["winners"]) == ("abandoned", [])
    assert (game["players"][absent]["resigned"], game["players"][absent]["timeouts"]) == (True, 1)
    records = [(user.tally(), user.results()[0]["outcome"]) for user in (ada, bo)]
    assert (records[absent], records[1 - absent]) == (((1, 0), "lost"), ((0, 0), "void"))
    assert_log_tells_the_game(match.log(), game)


def test_whoever_has_moved_or_was_invited_is_no_no_show(ada, bo, time_out):
    drew, played = quick_pair(ada, bo), quick_pair(ada, bo, rules=FREE)
    ok(drew.post(drew.game()["turn"]["seat"], "draw"))
    end_turn(played)
    end_turn(played)
    for match in (drew, played, ada.against(bo, turn_seconds=60)):
        time_out(match)
        assert "player_resigned" not in types(match.log())


def test_a_larger_table_plays_on_without_its_no_show(api, time_out):
    users = [User(api) for _ in range(3)]
    game = [user.quick(max_players=3, rules=FREE) for user in users][-1]
    match = Match(api, game["id"], {seat: user.token for seat, user in enumerate(users)})
    absent = game["turn"]["seat"]
    time_out(match)
    assert of_players(match, "resigned") == [seat == absent for seat in range(3)]
    match.post((absent + 1) % 3, "resign")
    assert users[absent].results()[0]["outcome"] == "lost"


def test_either_player_may_start_a_quick_match(api, time_out):
    starters = {quick_pair(User(api), User(api)).game()["round"]["dealer"] for _ in range(25)}
    with_bot = set()
    for _ in range(25):
        time_out(match := Match(api, User(api).quick(bot="easy")["id"], {}))
        with_bot.add(match.game()["round"]["dealer"])
    assert starters == with_bot == {0, 1}


@pytest.mark.parametrize(
    ("undo", "actions", "count"),
    [
        (False, ["draw"], 2),
        (False, ["draw", "play"], 1),
        (True, ["draw", "play"], 1),
        (True, ["draw", "play", "undo"], 2),
    ],
)
def test_only_a_move_that_stands_clears_the_count_of_timeouts(api, time_out, undo, actions, count):
    match = api.dealt(deck=QUICK_WIN, turn_seconds=60, rules=FREE | {"undo": undo})
    time_out(match)
    end_turn(match)
    assert of_players(match, "timeouts") == [1, 0]
    for action in actions:
        ok(match.post(0, action, {"card": "9H"} if action == "play" else None))
    time_out(match)
    assert of_players(match, "timeouts") == [count, 0]
    end_turn(match)
    end_turn(match)
    assert of_players(match, "timeouts") == [0, 0]


KINDS = {
    "turn": lambda api, seconds: api.dealt(turn_seconds=seconds),
    "deal": lambda api, seconds: won(api, turn_seconds=seconds, rules={"max_rounds": 2}),
    "no-show": lambda api, seconds: quick_pair(User(api), User(api), turn_seconds=seconds),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("length", "late", "again"), [(600, 11, 30), (600, 100, 100), (600, 5000, 600), (5, 11, 5)]
)
def test_a_deadline_that_is_found_late_runs_again(api, time_out, left, kind, length, late, again):
    match = KINDS[kind](api, length)
    log = match.log()
    time_out(match, 1000 * late)
    assert (match.log(), left(match)) == (log, again)
    time_out(match, 8000)
    assert match.log() != log


@pytest.mark.parametrize("in_view", [200, 1])
def test_a_wait_that_is_found_late_runs_again(
    api, ada, games, redis, left, monkeypatch, in_view, tuning
):
    """Others' coming and going can push the player's own arrival out of view."""
    tuning.matchmaking.latest_events = in_view
    match = Match(api, ada.quick(wait_seconds=20, max_players=3)["id"], {})
    ok((visitor := User(api)).leave(visitor.quick(max_players=3)))
    now = games.store.now
    games.deadlines.postpone(alarm(games.store.load(match.id).table), 1)
    with monkeypatch.context() as later:
        later.setattr(games.store, "now", lambda game_id: now(game_id) + 100_000)
        run_due_alarms(games)
    assert (left(match), left(match, "expires_at")) == (100 + 20, 100 + 14 * 86400)
    assert "bank_frozen" not in json.loads(redis.get(state_key(match.id)))["table"]


def test_a_wait_that_was_over_before_it_applied_is_not_downtime(api, ada, bo, games, monkeypatch):
    first, _ = ada.quick(max_players=3), bo.quick(max_players=3, wait_seconds=5, bot="easy")
    now = games.store.now
    monkeypatch.setattr(games.store, "now", lambda game_id: now(game_id) + 20_000)
    ok(ada.leave(first))
    games.deadlines.postpone(alarm(games.store.load(first["id"]).table), 1)
    run_due_alarms(games)
    assert games.store.load(first["id"]).table.game.round


def test_a_worker_that_stays_late_puts_a_deadline_off_only_three_times(api, games, monkeypatch):
    match, versions = api.dealt(turn_seconds=60), []
    for _ in range(4):
        table = games.store.load(match.id).table
        monkeypatch.setattr(games.store, "now", lambda _, t=table: t.deadline + 15_000)
        games.deadlines.postpone(alarm(table), 1)
        run_due_alarms(games)
        versions.append(match.game()["version"] > table.version)
    assert versions == [False, False, False, True]


def test_a_bank_is_spent_only_beyond_the_turns_time(api, think, left, time_out):
    rules = FREE | {"undo": True, "max_rounds": 2}
    match = api.dealt(deck=QUICK_WIN, turn_seconds=60, bank_seconds=300, rules=rules)
    assert (of_players(match, "bank_seconds"), left(match)) == ([300, 300], 360)
    think(match, 160)
    for request in (("draw",), ("play", {"card": "9H"}), ("undo",)):
        ok(match.post(0, *request))
    assert (of_players(match, "bank_seconds"), left(match)) == ([300, 300], 200)
    ok(match.post(0, "end-turn"))
    think(match, 50)
    end_turn(match)
    assert (of_players(match, "bank_seconds"), left(match)) == (
        pytest.approx([200, 300], abs=2),
        260,
    )
    time_out(match)
    end_turn(match)
    assert (of_players(match, "bank_seconds"), left(match)) == ([0, 300], 60)


def test_a_bank_lasts_through_rounds_and_is_full_again_in_a_rematch(api, think, left, time_out):
    rules = {"max_rounds": 2}
    match = api.dealt(
        [{}, {"bot": "easy"}], QUICK_WIN, turn_seconds=60, bank_seconds=300, rules=rules
    )
    think(match, 160)
    ok(match.post(0, "draw"))
    ok(match.post(0, "moves", GOING_OUT))
    bank, bots = of_players(match, "bank_seconds")
    assert (bank, bots, left(match)) == (pytest.approx(200, abs=2), None, 60)
    time_out(match)
    assert (of_players(match, "bank_seconds"), left(match)) == ([bank, None], 60 + bank)
    again = ok(match.play_out().post(0, "rematch"))
    assert {player.get("bank_seconds") for player in again["players"]} == {
        None,
        again["bank_seconds"],
    }
    assert again["bank_seconds"] == 300


def test_downtime_costs_no_bank(api, think, left, time_out, move_deadline):
    match = api.dealt(turn_seconds=60, bank_seconds=300, rules=FREE)
    time_out(match, 200_000)
    assert left(match) == 200
    end_turn(match)
    think(match, 160)
    end_turn(match)
    move_deadline(match, 200_000)  # and the player is back before the alarm is acted on
    end_turn(match)
    assert of_players(match, "bank_seconds") == pytest.approx([300, 200], abs=2)
    time_out(match, 200_000)
    time_out(match)
    assert of_players(match, "bank_seconds") == [300, 0]


def test_a_game_outlives_a_bank_that_is_longer_than_its_lifetime(api, ada, bo, left, redis):
    match = ada.against(bo, turn_seconds=60, bank_seconds=30 * 86400)
    ok(match.post(0, "draw"))
    assert (left(match), left(match, "expires_at")) == (30 * 86400 + 60, 44 * 86400)
    assert redis.ttl(state_key(match.id)) > 43 * 86400


def test_banks_and_long_waits_need_a_clock_that_suits_them(api, ada, bo, redis, keys):
    assert wrong_fields(api.post("/v1/games", {"bank_seconds": 60})) == ["bank_seconds"]
    for options in ({"wait_seconds": 601, "turn_seconds": 3599}, {"wait_seconds": 86401}):
        assert wrong_fields(ada.post("/v1/quick-match", options)) == ["wait_seconds"]
    slow = {"turn_seconds": 3600, "wait_seconds": 86400, "max_players": 3}
    assert ada.quick(**slow)["id"] == bo.quick(**slow)["id"]
    lasting = keys("kc:quick:*") + keys("kc:search:*") + keys("*:waits")
    assert [redis.ttl(key) > 86000 for key in lasting] == [True] * 4
    plain, banked = ada.quick(), bo.quick(bank_seconds=30)
    assert (plain["id"] != banked["id"], banked["players"][0]["bank_seconds"]) == (True, 30)


def test_a_resigned_seat_is_played_by_a_medium_bot(api):
    match = api.dealt(3, rules=FREE)
    ok(match.post(1, "resign"))
    with patch.object(autoplay, "choose", wraps=autoplay.choose) as choose:
        end_turn(match)
    assert {call.args[0] for call in choose.call_args_list} == {"medium"}


def test_going_out_on_time_from_the_bank_is_the_players_own_turn(api, redis, keys):
    match = won(api, turn_seconds=60, bank_seconds=60)
    (log,) = keys(f"*{match.id}*:log")
    stored = [json.loads(event) for event in redis.lrange(log, 0, -1)]
    began = types(event for _, event in stored).index("turn_started")
    redis.lset(log, began, json.dumps([stored[began][0] - 90_000, stored[began][1]]))
    (turn,) = ok(match.get(0, "review"))["seats"][0]["turns"]
    assert turn["verdict"] != "not_played"


def test_a_waiting_game_does_not_live_longer_for_its_bank(api, left):
    game = User(api).quick(turn_seconds=3600, wait_seconds=9999, bank_seconds=60)
    assert left(Match(api, game["id"], {}), "expires_at") == api.service[GameService].game_ttl
