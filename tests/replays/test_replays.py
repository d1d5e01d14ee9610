"""`getReplay` and `getReview`: which round, and for whom."""

import re

import pytest

from kings_corner.games import autoplay
from kings_corner.replays import rounds as replays
from kings_corner.replays.present import review_text
from tests.helpers.client import GOING_OUT, QUICK_WIN, code, ok, types, won
from tests.helpers.clocks import slow_cpu
from tests.helpers.rebuild import assert_replays
from tests.helpers.users import User

BOTH = pytest.mark.parametrize("action", ["replay", "review"])
TEXT = {"Accept": "text/plain"}


def test_a_replay_and_its_review(api):
    match = won(api, [{"name": "<Ada>"}, {"bot": "easy"}])
    replay, review = ok(match.get(None, "replay")), ok(match.get(None, "review"))
    first, drew, *_, last = replay["frames"]
    assert (replay["round"], replay["dealer"], replay["rules"]) == (1, 1, match.game()["rules"])
    assert [(p["name"], p.get("bot")) for p in replay["players"]] == [
        ("<Ada>", None),
        ("Bot 1", "easy"),
    ]
    assert (set(first), first["stock_count"]) == ({"seq", "hands", "piles", "stock_count"}, 34)
    assert first["hands"] == [{"seat": n, "cards": QUICK_WIN[n:14:2]} for n in (0, 1)]
    assert (drew["seat"], drew["move"], drew["drawn"]) == (0, {"type": "draw"}, "2S")
    assert ("drawn" in last, last["piles"]) == (False, match.game()["round"]["piles"])
    moves = [move | {"to_pile": "north"} for move in GOING_OUT["moves"]]
    turn = {"frame": 1, "moves": moves, "best_moves": moves, "win_chance": 1, "best_win_chance": 1}
    assert review["seats"] == [
        {
            "seat": 0,
            "chance_lost": 0,
            "turns": [turn | {"verdict": "forced", "could_go_out": True}],
        },
        {"seat": 1, "chance_lost": 0, "turns": []},
    ]


def test_the_text_calls_no_line_better_that_shows_the_same_chance():
    turn = {"frame": 1, "verdict": "good", "moves": [], "best_moves": [{"type": "draw"}]}
    turns = [
        turn | {"win_chance": 0.5, "best_win_chance": best, "could_go_out": False}
        for best in (0.502, 0.51)
    ]
    shown = {"round": 1, "seats": [{"seat": 0, "chance_lost": 0, "turns": turns}]}
    assert re.findall(r"better +(\d+)", review_text(shown, ["Ada"])) == ["51"]


def test_both_answer_in_text(api):
    match = api.dealt([{"name": "Ada"}, {"name": "Bo"}], QUICK_WIN, rules={"must_play": "none"})
    for action in ("draw", "end-turn"):
        ok(match.post(0, action))
    match.play_out()
    replay, review = (match.get(None, action, headers=TEXT).text for action in ("replay", "review"))
    assert "  1. Ada: draw (2S)\n  2. Ada: end turn\n\n     north      10S\n" in replay
    assert "     Bo         KD QD JD 9D 7D 5D 3D\n" in replay
    assert re.search(r"\n     (Ada|Bo) +-\n", replay)
    lost = ok(match.get(None, "review"))["seats"][0]
    assert f"Ada lost {lost['chance_lost']:.0%} in winning chances" in review
    assert re.search(r"% +end turn\n +better +100% +9H on north, .* on north, and out\n", review)
    assert review.count("better") < review.count("%") / 2
    losses = (turn["best_win_chance"] - turn["win_chance"] for turn in lost["turns"])
    assert lost["chance_lost"] == pytest.approx(sum(losses))


@BOTH
def test_nothing_is_told_of_a_running_round_or_a_later_deck(api, action):
    match = api.create(seed="x", rules={"max_rounds": 3})
    assert code(match.get(0, action)) == "not_found"
    ok(match.post(0, "deal", {"deck": QUICK_WIN}))
    assert code(match.get(0, action)) == code(match.get(0, action, round=1)) == "wrong_status"
    ok(match.post(0, "draw"))
    ok(match.post(0, "moves", GOING_OUT))
    first = ok(match.get(None, action))
    assert code(match.get(0, action, round=2)) == "not_found"
    for _ in range(9):
        match.step()
        assert ok(match.get(1, action)) == ok(match.get(None, action, round=1)) == first
    assert code(match.get(0, action, round=2)) == "wrong_status"
    assert (
        code(match.get(0, action, round=3)) == code(match.get(0, action, round=999)) == "not_found"
    )


@BOTH
def test_a_round_cut_short_is_for_those_who_sat_in_it(api, action):
    match = User(api).against(User(api))
    for _ in range(9):
        match.step()
    ok(match.post(1, "resign"))
    assert ok(match.get(0, action)) == ok(match.get(1, action, round=1))
    refused = match.get(None, action), User(api).get(f"{match.path}/{action}", round=1)
    assert set(map(code, refused)) == {"forbidden"}


def test_a_turn_that_a_resignation_cut_short_is_replayed_and_not_reviewed(api):
    match = api.dealt(deck=QUICK_WIN)
    for request in ((0, "draw"), (0, "play", {"card": "9H"}), (1, "resign")):
        ok(match.post(*request))
    assert len(ok(match.get(0, "replay"))["frames"]) == 3
    assert [seat["turns"] for seat in ok(match.get(0, "review"))["seats"]] == [[], []]


def test_each_round_of_a_match_knows_who_had_resigned(api):
    match = api.dealt([{}, {}, {"bot": "medium"}], rules={"max_rounds": 3, "auto_draw": True})
    while match.game()["round"]["number"] < 2:
        match.step()
    ok(match.post(1, "resign"))
    assert_replays(match.play_out())
    for number, is_away in ((1, False), (2, None), (3, True)):
        seats = ok(match.get(None, "review", round=number))["seats"]
        away = [{turn["verdict"] == "not_played" for turn in seat["turns"]} for seat in seats]
        assert (away[0], away[2]) == ({False}, {False})
        assert away[1] == {is_away} or is_away is None


def test_a_log_of_several_pages_is_read_whole(api, games):
    match = api.dealt([{}, *[{"bot": "easy"}] * 3], rules={"max_rounds": 9, "auto_draw": True})
    assert_replays(match.play_out())
    snapshot = games.store.load(match.id)
    read = [logged.seq for logged in replays._backwards(games, snapshot)]
    assert read == list(range(snapshot.table.version, 0, -1))
    assert len(read) > replays.PAGE


def test_reviews_are_limited_like_long_hints(make_api):
    match = won(make_api(rate_limit="40/minute"))
    assert [match.get(0, "review").status_code for _ in range(3)] == [200, 200, 429]
    assert [match.get(0, "replay").status_code for _ in range(41)] == [200] * 40 + [429]


@BOTH
def test_both_give_way_to_the_workers_other_requests(api, monkeypatch, action):
    match, naps = api.dealt([{}, {"bot": "easy"}]).play_out(), []
    monkeypatch.setattr(autoplay, "time", slow_cpu(naps.append))
    ok(match.get(0, action))
    assert len(naps) >= types(match.log()).count("turn_started")
