import hashlib
import re
from random import SystemRandom

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kings_corner.games import autoplay
from tests.helpers.client import GOING_OUT, QUICK_WIN, code, ok, stacked, types, won, wrong_fields
from tests.helpers.positions import option_mixes
from tests.helpers.rebuild import assert_log_tells_the_game

TEXT = {"Accept": "text/plain"}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_classic_game_is_played_to_its_score(api, players):
    match = api.create(players).play_out()
    score, game = match.score(), match.game()
    (result,) = score["rounds"]
    assert score["winners"] == result["winners"] == game["winners"] != []
    assert score["standings"][0]["seat"] == score["winners"][0]
    assert [p["points"] for p in game["players"]] == [hand["penalty"] for hand in result["hands"]]
    assert (game["status"], game["end_reason"], "turn" in game) == ("finished", "completed", False)


@settings(max_examples=12)
@given(option_mixes(), st.integers(0, 99))
def test_any_mix_plays_over_http_and_the_events_rebuild_the_table(api, options, seed):
    match = api.create([{}, {"bot": "easy"}, {"bot": "medium"}], rules=options, seed=str(seed))
    rules = match.game()["rules"]
    assert api.create(rules=rules).game()["rules"] == rules
    events = match.log()
    for result in match.steps():
        events += result["events"]
        assert_log_tells_the_game(events, result["game"])
        if "drawn" in result:
            assert {"type": "card_drawn", "seat": 0}.items() <= result["events"][0].items()
    assert match.log() == events


def test_each_move_has_its_own_endpoint(api):
    deck = stacked("7D 9C 4C 2C 2D 2H 2S", "QD QH QS QC JD JH JS", sides="5H 6C AC AD", stock="10H")
    match = api.dealt(deck=deck, rules={"tuck": True, "must_play": "none"})
    assert ok(match.post(0, "draw"))["drawn"] == "10H"
    ok(match.post(0, "shift", {"from_pile": "N", "to_pile": "East"}))
    ok(match.post(0, "tuck", {"card": "7♦\ufe0f", "to_pile": "e"}))
    ok(match.post(0, "play", {"card": " th ", "to_pile": "north"}))
    ok(match.post(0, "play", {"card": "4c"}))
    game = ok(match.post(0, "end-turn"))["game"]
    piles = [pile["cards"] for pile in game["round"]["piles"]]
    assert piles[:2] == [["10H"], ["7D", "6C", "5H", "4C"]]
    assert (game["turn"], game["you"]["legal_moves"]) == ({"seat": 1, "must_draw": True}, [])


def test_nobody_is_sent_a_hidden_card_or_the_seed(api):
    match = api.dealt(deck=QUICK_WIN, seed="the-seed")
    ok(match.post(0, "draw"))
    for seat, own in ((None, []), (0, [*QUICK_WIN[0:14:2], "2S"]), (1, QUICK_WIN[1:14:2])):
        answers = [match.get(seat, action) for action in ("", "events", "score")]
        answers.append(match.get(seat, headers=TEXT))
        text = " ".join(answer.text for answer in answers)
        assert set(re.findall(r"\b(?:10|[2-9AJQK])[SHDC]\b", text)) == {*own, *QUICK_WIN[14:18]}
        assert "the-seed" not in text
        assert all(answer.headers["Cache-Control"] == "no-store" for answer in answers)


def test_what_a_bot_draws_stays_hidden(api):
    match = api.create([{"bot": "medium"}, {}], seed="x")
    result = ok(match.post(1, "deal"))
    assert "card_drawn" in types(result["events"])
    assert "drawn" not in result
    assert result["game"]["turn"]["seat"] == 1


def test_refusals_come_in_the_documented_order(api):
    match = api.create(seed="x")
    move = {"card": "KD", "to_pile": "north"}
    assert code(match.post(1, "tuck", move, if_version=1)) == "stale_version"
    assert code(match.post(1, "tuck", move, if_version=2)) == "wrong_status"
    ok(match.post(0, "deal", {"deck": QUICK_WIN}))
    assert code(match.post(1, "tuck", move)) == "not_your_turn"
    assert code(match.post(0, "tuck", move)) == "draw_first"
    ok(match.post(0, "draw"))
    assert code(match.post(0, "tuck", move)) == "tuck_not_allowed"
    assert code(match.post(0, "play", move)) == "card_not_in_hand"
    problem = match.post(0, "play", {"card": "8S", "to_pile": "north"}).json()
    assert (problem["code"], "move_index" in problem) == ("does_not_fit", False)
    assert api.get(problem["type"]).text.startswith("does_not_fit (409): A card fits")


def test_a_batch_is_all_or_nothing(api):
    match = api.dealt(deck=QUICK_WIN)
    ok(match.post(0, "draw"))
    before = match.game(0)
    batch = [GOING_OUT["moves"][0], GOING_OUT["moves"][2]]
    problem = match.post(0, "moves", {"moves": batch}).json()
    assert (problem["code"], problem["move_index"], match.game(0)) == ("does_not_fit", 1, before)


def test_moves_after_going_out_are_dropped(api):
    match = api.dealt(deck=QUICK_WIN)
    ok(match.post(0, "draw"))
    result = ok(match.post(0, "moves", {"moves": [*GOING_OUT["moves"], {"type": "end_turn"}]}))
    assert types(result["events"])[-3:] == ["card_played", "round_ended", "game_ended"]


def test_a_batch_cannot_probe_the_stock(api):
    match = api.dealt()
    for first in ("draw", "end_turn"):
        batch = {"moves": [{"type": first}, {"type": "play", "card": "AS"}]}
        assert wrong_fields(match.post(0, "moves", batch)) == ["moves.0.type"]


def test_a_seed_repeats_a_game_and_no_seed_does_not(api):
    def story(**fields):
        match = api.create([{}, {"bot": "easy"}, {"bot": "hard"}], **fields).play_out()
        return match.score()["rounds"], [(e["type"], e.get("card")) for e in match.log()]

    assert story(seed="one") == story(seed="one") != story(seed="two")
    assert story() != story()


def test_only_the_host_of_a_seeded_game_stacks_the_deck(api):
    assert code(api.create().post(0, "deal", {"deck": ["AS"]})) == "forbidden"
    match = won(api, rules={"max_rounds": 2})
    assert match.game()["fixed_deal"]
    assert code(match.post(1, "deal", {"deck": ["AS"]})) == "forbidden"
    assert wrong_fields(match.post(0, "deal", {"deck": ["AS", "as"]})) == ["deck"]


def test_the_host_deals_round_one_and_anyone_the_next(api):
    assert code(api.create().post(1, "deal")) == "forbidden"
    assert code(api.create(1).post(0, "deal")) == "not_enough_players"
    match = won(api, rules={"target_score": 20})
    assert (match.game()["status"], match.score()["winners"]) == ("between_rounds", [])
    game = ok(match.post(1, "deal"))["game"]
    assert (game["round"]["number"], game["round"]["dealer"], game["turn"]["seat"]) == (2, 0, 1)
    assert [player["points"] for player in game["players"]] == [0, 16]


def test_a_match_adds_up_its_rounds(api):
    score = api.create(3, seed="match", rules={"max_rounds": 3}).play_out().score()
    assert [result["number"] for result in score["rounds"]] == [1, 2, 3]
    for player in score["standings"]:
        penalties = [result["hands"][player["seat"]]["penalty"] for result in score["rounds"]]
        assert player["points"] == sum(penalties)
    assert score["standings"] == sorted(score["standings"], key=lambda player: player["points"])


def test_the_deck_is_committed_at_the_deal_and_shown_with_the_result(api):
    match = api.create()
    game = ok(match.post(0, "deal"))["game"]
    assert match.score()["rounds"] == []
    (result,) = match.play_out().score()["rounds"]
    proof = f"{result['salt']}:{','.join(result['deck'])}".encode()
    assert hashlib.sha256(proof).hexdigest() == game["round"]["deck_commitment"]
    assert (result["deck"][0:14:2], len(result["salt"])) == (game["you"]["hand"], 32)


@pytest.mark.parametrize("rules", [{}, {"preset": "pagat", "scoring": "chips", "max_rounds": 2}])
def test_hints_play_a_whole_match_against_bots(api, rules):
    match = api.dealt([{}, {"bot": "easy"}, {"bot": "medium"}, {"bot": "hard"}], rules=rules)
    while (game := match.game())["status"] != "finished":
        if game["status"] == "between_rounds":
            ok(match.post(0, "deal"))
            continue
        hint = ok(match.get(0, "hint"))
        assert match.game()["version"] == game["version"]
        result = ok(match.post(0, "moves", hint))
        assert game["turn"]["must_draw"] or {"turn_ended", "round_ended"} & {
            *types(result["events"])
        }
    assert code(match.get(0, "hint")) == "wrong_status"


def test_a_hint_is_for_the_player_on_turn(api):
    match = api.dealt()
    assert ok(match.get(0, "hint")) == {"moves": [{"type": "draw"}]}
    assert code(match.get(1, "hint")) == "not_your_turn"
    assert code(match.get(None, "hint")) == "token_required"


def test_terminals_get_text(api):
    match = api.dealt([{"name": "Zoë {who}"}, {}], QUICK_WIN)
    text = match.post(0, "draw", headers=TEXT).text
    for line in ("Zoë {who} drew", "north      10S", "(you drew 2S)", '"card":"9H"'):
        assert line in text
    assert "Zoë {who} drew" in match.get(1, headers=TEXT).text
    assert match.post(1, "draw", headers=TEXT).text == "It is Zoë {who}'s turn.\n"
    assert "Game over: Zoë {who} won." in match.post(0, "moves", GOING_OUT, headers=TEXT).text
    assert "Player 1: 16 KD QD" in match.get(None, "score", headers=TEXT).text
    assert match.get(headers={"Accept": "application/json, text/plain, */*"}).json()


def test_a_bots_thought_gives_way_to_the_workers_other_requests(api, monkeypatch):
    match, pauses = api.dealt(deck=QUICK_WIN), []
    ok(match.post(0, "draw"))
    monkeypatch.setattr("kings_corner.games.autoplay.CpuYielder", lambda: lambda: pauses.append(1))
    ok(match.get(0, "hint"))
    assert pauses


def test_without_a_seed_chance_comes_from_the_system():
    assert isinstance(autoplay._chance(None, "deal", 1), SystemRandom)
