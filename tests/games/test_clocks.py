"""Turn clocks. The tests move each deadline, and then run the due alarms themselves."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from kings_corner.frozen import replace
from kings_corner.games.clocks.deadlines import Alarm, alarm
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.table import encode_table
from tests.helpers.client import QUICK_WIN, ok, types, won
from tests.helpers.clocks import run_due_alarms

pytestmark = pytest.mark.backends("single", "cluster")


def timeouts(match):
    return [event["seat"] for event in match.log() if event.get("reason") == "timeout"]


def test_the_clock_runs_for_a_turn_not_for_a_move(api, games):
    assert "deadline" not in api.create(turn_seconds=60).game()
    match = api.dealt(turn_seconds=60, rules={"must_play": "none"})
    deadline = match.game()["deadline"]
    assert ok(match.post(0, "draw"))["game"]["deadline"] == deadline
    assert ok(match.post(0, "end-turn"))["game"]["deadline"] > deadline
    assert games.deadlines.size() == 1
    assert "deadline" not in ok(match.post(0, "resign"))["game"]
    assert games.deadlines.size() == 0


def test_a_deadline_costs_one_turn_however_many_workers_act_on_it(api, games, move_deadline):
    match = api.dealt(turn_seconds=60)
    move_deadline(match)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(run_due_alarms, [games] * 12))
    assert timeouts(match) == [0]


def test_a_late_move_counts_if_it_beats_the_timeout(api, games, move_deadline):
    match = api.dealt(turn_seconds=60, rules={"preset": "pagat"})
    due = move_deadline(match)
    ok(match.post(0, "end-turn"))
    games.deadlines.add(due)
    assert (run_due_alarms(games), timeouts(match)) == (1, [])


def test_three_timeouts_in_a_row_resign_the_seat(api, games, move_deadline):
    match = api.dealt([{}, {"bot": "easy"}], turn_seconds=60, rules={"preset": "pagat"})
    for _ in range(3):
        move_deadline(match)
        run_due_alarms(games)
    assert (timeouts(match), match.game()["end_reason"]) == ([0, 0, 0], "last_player")


def test_the_clock_deals_the_next_round(api, games, move_deadline):
    match = won(api, turn_seconds=60, rules={"max_rounds": 2})
    move_deadline(match)
    run_due_alarms(games)
    assert (match.game()["status"], match.game()["round"]["number"]) == ("playing", 2)


def test_a_lost_alarm_is_set_again_by_any_read(api, games, move_deadline):
    match = api.dealt(deck=QUICK_WIN, turn_seconds=60)
    games.deadlines.remove(move_deadline(match, ago=6000))
    assert run_due_alarms(games) == 0
    match.game()
    assert (run_due_alarms(games), types(match.log())[-1]) == (1, "game_ended")


def test_alarms_of_damaged_and_vanished_games_do_not_stop_the_others(
    api, games, move_deadline, redis
):
    broken, sound = api.dealt(turn_seconds=60), api.dealt(turn_seconds=60)
    move_deadline(broken, ago=9)
    move_deadline(sound)
    redis.set(state_key(broken.id), "junk")
    games.deadlines.add(Alarm("zzzzzzzzzzzz", 1))
    assert (run_due_alarms(games), timeouts(sound), games.deadlines.size()) == (3, [0], 1)


def test_an_alarm_that_matches_no_clock_is_kept_while_its_commit_may_come(api, games):
    match = api.dealt()
    games.deadlines.add(Alarm(match.id, games.store.now(match.id) - 1))
    assert (run_due_alarms(games), timeouts(match), games.deadlines.size()) == (1, [], 1)


def test_an_alarm_that_comes_due_early_times_nobody_out(api, games):
    match = api.dealt(turn_seconds=60)
    games.deadlines.postpone(alarm(games.store.load(match.id).table), 1)
    assert (run_due_alarms(games), timeouts(match), games.deadlines.size()) == (1, [], 1)


def test_no_kind_of_failure_holds_up_other_clocks(api, games, move_deadline, redis, caplog):
    broken, *sound = (api.dealt(turn_seconds=60) for _ in range(10))
    move_deadline(broken, ago=5000)
    for match in sound:
        move_deadline(match)
    key = state_key(broken.id)
    redis.set(key, redis.get(key).replace(b'"turn":{"seat":0', b'"turn":{"seat":8'))
    redis.zadd("kc:deadlines", {b"not an alarm \xff": 1})
    run_due_alarms(games)
    assert [timeouts(match) for match in sound] == [[0]] * 9
    assert {"game_id": broken.id} in [record.facts for record in caplog.records]
    assert run_due_alarms(games) == 0


def test_a_finished_games_stream_is_spent_after_ten_minutes(api, games, redis):
    match = won(api)
    table = games.store.load(match.id).table
    redis.set(state_key(match.id), encode_table(replace(table, ended_at=table.ended_at - 600_000)))
    assert match.get(None, "stream", after=table.version).status_code == 204
    assert match.get(None, "stream").text.count("data: ") == table.version
