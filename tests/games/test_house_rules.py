"""Undo, six seats and card values, over HTTP."""

import json
from random import Random

import pytest

from kings_corner.games.store.game_store import state_key
from tests.helpers.client import QUICK_WIN, code, ok, types, won
from tests.helpers.rebuild import assert_log_tells_the_game
from tests.helpers.users import User

TEXT = {"Accept": "text/plain"}
FAMILY = [20, *[5] * 7, *[10] * 5]


def test_undo_is_offered_can_be_repeated_safely_and_leaves_the_clock(api):
    match = api.dealt(deck=QUICK_WIN, rules={"undo": True}, turn_seconds=60)
    before = ok(match.post(0, "draw"))["game"]
    assert (before["you"]["can_undo"], code(match.post(0, "undo"))) == (False, "nothing_to_undo")
    ok(match.post(0, "play", {"card": "9H"}))
    assert "\n  undo\n" in match.post(0, "play", {"card": "8S"}, headers=TEXT).text
    assert ok(match.post(0, "undo", key="k" * 16)) == ok(match.post(0, "undo", key="k" * 16))
    assert "Player 1 took 9H back from north" in match.post(0, "undo", headers=TEXT).text
    after = match.game(0)
    assert {name for name in after if after[name] != before[name]} == {"version", "expires_at"}
    assert code(api.dealt().post(0, "undo")) == "undo_not_allowed"


def test_the_events_rebuild_a_table_on_which_every_kind_of_move_is_undone(api):
    undone = set()
    for seed in range(20):
        match, chance = api.dealt(seed=str(seed), rules={"undo": True, "tuck": True}), Random(seed)
        events, game = match.log(), match.game(0)
        while game["status"] == "playing":
            seat = game["turn"]["seat"]
            move = {
                "moves": [
                    chance.choice(
                        (game if game["you"]["seat"] == seat else match.game(seat))["you"][
                            "legal_moves"
                        ]
                    )
                ]
            }
            result = ok(match.post(seat, "moves", move))
            if result["game"]["you"]["can_undo"] and (
                chance.random() < 0.3 or len(result["events"]) > 1
            ):
                events += result["events"]
                result = ok(match.post(seat, "undo"))
                undone |= {result["events"][0]["move"], *result["events"][0].keys() & {"cards"}}
                assert_log_tells_the_game(events := events + result["events"], result["game"])
                result = ok(match.post(seat, "moves", move))
            events, game = events + result["events"], result["game"]
        if undone == {"play", "shift", "tuck", "cards"}:
            return
    pytest.fail(f"Only {undone} were undone.")


@pytest.mark.parametrize(("seats", "chips"), [(5, 16), (6, 13)])
def test_five_and_six_play(api, seats, chips):
    players = [{}, *({"bot": level} for level in ("easy", "medium", "hard") * 2)][:seats]
    match = api.dealt(players, max_players=seats, rules={"scoring": "chips", "max_rounds": 2})
    assert [player["chips"] for player in match.game()["players"]] == [chips] * seats
    assert_log_tells_the_game(match.play_out().log(), match.game())
    assert ok(match.post(0, "rematch"))["max_players"] == seats
    tables = [User(api).quick(max_players=seats) for _ in range(seats)]
    assert [table["status"] for table in tables] == ["waiting"] * (seats - 1) + ["playing"]


def test_six_hands_and_four_kings_turned_up_leave_a_stock_of_two(api):
    low = [
        rank + suit
        for rank in ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J"]
        for suit in "SHDC"
    ]
    match = api.dealt(6, [*low[:42], "KS", "KH", "KD", "KC"], max_players=6)
    assert match.game()["round"]["stock_count"] == 2
    assert "round_ended" in types(match.play_out().log())


def test_card_values_decide_the_penalty(api):
    match = won(api, rules={"penalties": [float(value) for value in FAMILY]})
    assert match.score()["rounds"][0]["hands"][1]["penalty"] == 4 * 10 + 3 * 5
    assert "Card values: A=20 2=5 " in match.get(headers=TEXT).text
    assert "Card values" not in won(api).get(headers=TEXT).text


def test_only_a_game_that_uses_one_of_these_needs_format_3(api, backend):
    matches = [api.dealt(4, rules={"undo": False, "penalties": [1] * 12 + [10]})]
    matches += [api.create(max_players=5), api.create(rules={"undo": True})]
    matches += [api.create(rules={"penalties": FAMILY})]
    assert [json.loads(backend.client.get(state_key(m.id)))["format"] for m in matches] == [
        1,
        3,
        3,
        3,
    ]
