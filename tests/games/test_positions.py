"""Starting a round from a chosen position."""

import hashlib
import json
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given as for_any
from hypothesis import settings
from hypothesis import strategies as st

from kings_corner.games.store.game_store import state_key
from kings_corner.replays.store import ending_key
from tests.helpers.arrangements import given, random_position, started
from tests.helpers.client import Match, code, ok, types, wrong_fields
from tests.helpers.positions import option_mixes
from tests.helpers.rebuild import assert_log_tells_the_game, assert_replays
from tests.helpers.users import User

ENDGAME = given("8S 7H", "2C", north="9H", northeast="KS QD", stock="3D", stock_count=5, drawn=True)
GOING_OUT = {"moves": [{"type": "play", "card": card} for card in ("8S", "7H")]}
WHOLE_RUN = "KS QD JS 10D 9S 8D 7S 6D 5S 4D 3S 2D AS"


def table(shown):
    return {pile["name"]: pile["cards"] for pile in shown["piles"] if pile["cards"]}


def test_the_round_starts_as_it_was_given(api):
    match = started(api, ENDGAME)
    game = match.game(0)
    assert (game["you"]["hand"], match.game(1)["you"]["hand"]) == (["8S", "7H"], ["2C"])
    assert table(game["round"]) == table(ENDGAME)
    assert (game["round"]["stock_count"], game["round"]["cleared_count"]) == (5, 0)
    assert game["turn"] == {"seat": 0, "must_draw": False}
    assert game["fixed_deal"] and game["round"]["from_position"]
    assert "from_position" not in api.dealt().game()["round"]
    assert_log_tells_the_game(match.log(), match.game())


def test_by_default_seat_0_must_draw_from_all_the_other_cards(api):
    match = started(api, {"hands": given("8S", "2C")["hands"]})
    game = match.game()
    assert (game["turn"], game["round"]["stock_count"]) == ({"seat": 0, "must_draw": True}, 50)
    assert (table(game["round"]), game["round"]["dealer"]) == ({}, 1)


def test_the_named_stock_is_drawn_first_and_the_rest_is_shuffled_by_the_seed(api):
    def drawn(seed):
        match = started(api, given("5S", "5C", stock="9D", on_turn=1), seed=seed)
        first = ok(match.post(1, "draw"))["drawn"]
        ok(match.post(1, "end-turn"))
        return first, ok(match.post(0, "draw"))["drawn"]

    firsts, seconds = zip(*map(drawn, "aabcd"), strict=True)
    assert set(firsts) == {"9D"}
    assert seconds[0] == seconds[1] and len(set(seconds)) > 1


def test_nobody_is_shown_the_other_hands_or_the_stock(api):
    match = started(api, ENDGAME)
    assert not [c for c in ("8S", "7H", "2C", "3D") if f'"{c}"' in json.dumps(match.log())]
    assert not [c for c in ("2C", "3D") if f'"{c}"' in match.get(0).text]


@pytest.mark.parametrize(("drawn", "hand"), [(False, ["8S", "3D"]), (True, ["8S"])])
def test_auto_draw_draws_unless_the_draw_is_made(api, drawn, hand):
    match = started(api, given("8S", "2C", stock="3D", drawn=drawn), rules={"auto_draw": True})
    assert match.game(0)["you"]["hand"] == hand
    assert_replays(match.play_out())


def test_drawn_has_no_effect_when_the_end_of_a_turn_draws(api):
    logs = [
        started(api, given("8S", "2C", drawn=drawn), rules={"draw": "end"}).log()
        for drawn in (True, False)
    ]
    assert [next(e["drawn"] for e in log if "drawn" in e) for log in logs] == [False, False]


def test_chips_undo_and_the_clock_work(api, time_out):
    rules = {"scoring": "chips", "chip_ante": 2, "undo": True}
    match = started(api, ENDGAME, rules=rules, turn_seconds=60)
    assert match.game()["pot"] == 4
    ok(match.post(0, "play", {"card": "8S"}))
    assert ok(match.post(0, "undo"))["game"]["you"]["hand"] == ["8S", "7H"]
    time_out(match)
    assert [player["chips"] for player in match.game()["players"]] == [43, 37]
    assert ok(match.get(0, "review"))["seats"][0]["turns"][0]["verdict"] == "not_played"


def test_a_later_round_can_start_from_a_position_and_the_one_after_it_is_ordinary(api):
    match = started(api, ENDGAME, rules={"max_rounds": 4})
    ok(match.post(0, "moves", GOING_OUT))
    assert "from_position" not in ok(match.post(0, "deal"))["game"]["round"]
    while match.game()["status"] == "playing":
        match.step()
    assert code(match.post(1, "deal", {"position": ENDGAME})) == "forbidden"
    round_ = ok(match.post(0, "deal", {"position": given("5S", "5C")}))["game"]["round"]
    assert (round_["number"], round_["from_position"]) == (3, True)
    assert_log_tells_the_game(match.play_out().log(), match.game())
    assert_replays(match)
    assert ok(Match(api, ok(match.post(0, "rematch"))["id"], match.tokens).post(0, "deal"))["game"][
        "you"
    ]["hand"] == ["8S", "7H"]


def test_its_deck_matches_its_commitment(api):
    match = started(api, ENDGAME)
    promised = match.game()["round"]["deck_commitment"]
    ok(match.post(0, "moves", GOING_OUT))
    (result,) = match.score()["rounds"]
    assert len(set(result["deck"])) == 52
    text = f"{result['salt']}:{','.join(result['deck'])}"
    assert hashlib.sha256(text.encode()).hexdigest() == promised


def test_only_the_host_of_a_seeded_game_may_choose(api):
    unseeded, seeded = api.create(), api.create(seed="x")
    assert "only in a game with a seed" in unseeded.post(0, "deal", {"position": ENDGAME}).text
    assert code(seeded.post(1, "deal", {"position": ENDGAME})) == "forbidden"
    assert wrong_fields(seeded.post(0, "deal", {"position": ENDGAME, "deck": ["AS"]})) == ["deck"]
    assert code(api.create(1, seed="x").post(0, "deal", {"position": ENDGAME})) == (
        "not_enough_players"
    )
    assert code(api.dealt().post(0, "deal", {"position": ENDGAME})) == "wrong_status"


@pytest.mark.parametrize(
    ("position", "field", "cause"),
    [
        (given("8S 8s", "2C"), "hands.0.cards", "8S, which is already in hands.0"),
        (given("8S", "8S"), "hands.1.cards", "8S, which is already in hands.0.cards"),
        (given("8S", "2C", stock="2C"), "stock", "2C, which is already in hands.1.cards"),
        (given("8S", "2C", east="9H 8S"), "piles.1.cards", "8S, which is already in hands.0.cards"),
        (given("8S", "2C", north="9H 8H"), "piles.0.cards", "8H does not fit on 9H"),
        (given("8S", "2C", north="8C 9H"), "piles.0.cards", "from the base down"),
        (given("8S", "2C", southeast="QD"), "piles.4.cards", "a king at its base"),
        (given("8S", "2C", west="KD"), "piles.3.cards", "kings_on_sides"),
        (given("8S", "2C", west="", northeast=WHOLE_RUN), "piles.4.cards", "complete"),
        (given("8S", ""), "hands.1.cards", "Must hold a card"),
        (given("8S"), "hands", "seat 1 is missing"),
        (given("8S", "2C", "3C"), "hands.2.seat", "from 0 to 1"),
        (given("8S", "2C", on_turn=2), "on_turn", "from 0 to 1"),
        (given("8S", "2C", stock_count=47), "stock_count", "at most 46"),
        (given("8S", "2C", stock="3D 4D", stock_count=1), "stock_count", "at least 2"),
        (given("8S", "ZZ"), "hands.1.cards.0", "Must be a card"),
        ({"hands": [{"seat": 0, "cards": ["8S"]}] * 2}, "hands.1.seat", "Must not repeat 0"),
        (ENDGAME | {"piles": [{"name": "N"}, {"name": "north"}]}, "piles.1.name", "repeat north"),
        ({"drawn": True}, "hands", "Must be given"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(api, position, field, cause):
    match = api.create(seed="x")
    before = match.game()
    answer = match.post(0, "deal", {"position": position})
    assert wrong_fields(answer) == [f"position.{field}"]
    assert cause in answer.json()["detail"]
    assert match.game() == before


@pytest.mark.parametrize(
    "position",
    [
        given("8S", "2C", stock_count=46),
        given("8S", "2C", stock="3D 4D", stock_count=2),
        given("8S", "2C", stock_count=0),
        given("8S", "2C", west="", northeast=WHOLE_RUN[:-3]),
    ],
)
def test_a_position_at_a_limit_is_accepted(api, position):
    assert_replays(started(api, position).play_out())


@settings(max_examples=5)
@for_any(option_mixes(), st.integers(2, 6))
def test_every_frame_of_a_replay_is_accepted_as_it_came(api, options, players):
    """Only the last is not, if a hand is empty there, since that round is over."""
    fields = {"rules": options | {"max_rounds": 1}, "max_players": players}
    match = api.dealt([{}, *[{"bot": "medium"}] * (players - 1)], **fields).play_out()
    for frame in ok(match.get(0, "replay"))["frames"]:
        if all(hand["cards"] for hand in frame["hands"]):
            position = {name: frame[name] for name in ("hands", "piles", "stock_count")}
            game = started(api, position | {"drawn": True}, **fields).game(0)
            assert {name: game["round"][name] for name in ("piles", "stock_count")} == {
                name: frame[name] for name in ("piles", "stock_count")
            }
            assert game["you"]["hand"] == frame["hands"][0]["cards"]


def test_the_next_frame_says_who_is_on_turn_and_whether_they_have_drawn(api):
    frames = ok(api.dealt(seed="x").play_out().get(0, "replay"))["frames"]
    for frame, following in list(pairwise(frames))[:12]:
        seat, move = following["seat"], following["move"]
        position = {name: frame[name] for name in ("hands", "piles", "stock_count")}
        match = started(api, position | {"on_turn": seat, "drawn": move["type"] != "draw"})
        assert move in match.game(seat)["you"]["legal_moves"]


@settings(max_examples=25)
@for_any(option_mixes(), st.integers(2, 6), st.integers(0, 10**6))
def test_any_position_is_played_out_by_bots_and_then_replayed_and_reviewed(
    make_api, options, players, seed
):
    chance, api = Random(seed), make_api(rate_limit="off")
    position = random_position(chance, players, options.get("kings_on_sides", False))
    bots = [{"bot": chance.choice(("easy", "medium", "hard"))} for _ in range(players - 1)]
    match = started(api, position, [{}, *bots], rules=options | {"max_rounds": 1})
    while match.game()["status"] == "playing":
        ok(match.post(0, "moves", ok(match.get(0, "hint"))))
    assert_log_tells_the_game(match.log(), match.game())
    assert_replays(match)
    first = ok(match.get(0, "replay"))["frames"][0]
    assert first["hands"] == sorted(position["hands"], key=lambda hand: hand["seat"])
    assert (table(first), first["stock_count"]) == (table(position), position["stock_count"])


def test_a_kept_replay_outlives_a_game_that_a_bot_won_at_the_deal(api, redis):
    ada = User(api)
    match = ada.with_bots("hard", seed="x")
    position = given("2C", "8S", north="9H", on_turn=1, drawn=True)
    assert ok(match.post(0, "deal", {"position": position}))["game"]["winners"] == [1]
    before = ok(match.get(0, "replay"))
    ok(match.delete(0))
    assert ok(match.get(0, "replay")) == before
    kept = json.loads(redis.get(ending_key(match.id)))
    assert (kept["format"], "opening" in kept["table"]) == (7, False)
    assert ada.tally() == (0, 0)


def test_only_a_game_with_a_position_needs_the_new_format(api, redis):
    matches = api.dealt(), started(api, ENDGAME)
    assert [json.loads(redis.get(state_key(m.id)))["format"] for m in matches] == [1, 7]


def rematch_of(match):
    return Match(match.api, ok(match.post(0, "rematch"))["id"], match.tokens)


def test_a_rematch_starts_from_the_same_position_in_the_same_seats_and_says_so(api):
    match = started(api, ENDGAME)
    ids = [player["id"] for player in match.game()["players"]]
    for _ in range(2):
        ok(match.post(0, "moves", GOING_OUT))
        match = rematch_of(match)
        assert match.game()["fixed_deal"]
        assert [player["id"] for player in match.game()["players"]] == ids
        ok(match.post(1, "deal"))
        assert match.game(0)["you"]["hand"] == ["8S", "7H"]
        assert match.game()["round"]["from_position"]


def test_a_users_rematch_deals_the_position_itself_and_counts_for_nobody(api):
    ada, bo = User(api), User(api)
    match = ada.create(bo, seed="x", auto_deal=True, max_players=3)
    ok(match.post(1, "players"))
    ok(match.post(0, "deal", {"position": ENDGAME}))
    ok(match.post(0, "moves", GOING_OUT))
    again = rematch_of(match)
    assert bo.inbox()["games"][0]["fixed_deal"]
    assert ok(match.post(1, "rematch"))["you"]["hand"] == ["2C"]
    assert "game_ended" in types(ok(again.post(0, "moves", GOING_OUT))["events"])
    assert ada.tally() == bo.tally() == (0, 0)


def test_the_host_of_a_rematch_may_choose_a_deck_instead(api):
    match = started(api, ENDGAME)
    ok(match.post(0, "moves", GOING_OUT))
    again = rematch_of(match)
    assert "from_position" not in ok(again.post(0, "deal", {"deck": ["KS"]}))["game"]["round"]
    assert not rematch_of(again.play_out()).game()["fixed_deal"]


def test_a_rematch_that_has_lost_a_player_is_an_ordinary_game(api):
    match = started(api, given("8S 7H", "2C", "3C", north="9H", drawn=True))
    ok(match.post(2, "resign"))
    ok(match.post(0, "moves", GOING_OUT))
    game = ok(rematch_of(match).post(0, "deal"))["game"]
    assert (game["fixed_deal"], len(game["you"]["hand"])) == (False, 7)
