"""Analysing a position that belongs to no game."""

from random import Random

import pytest
from hypothesis import given as for_any
from hypothesis import settings
from hypothesis import strategies as st

from kings_corner.bots import search
from kings_corner.rules.cards import DECK
from tests.helpers.arrangements import DEAD_SIDES, piles, random_position, started
from tests.helpers.client import code, ok, wrong_fields
from tests.helpers.positions import option_mixes

PATH = "/v1/analysis"
TEXT = {"Accept": "text/plain"}


def seen(hand, **fields):
    named = DEAD_SIDES | {name: fields.pop(name) for name in DEAD_SIDES if name in fields}
    return {"hand": hand.split(), "piles": piles(**named), **fields}


def play(card, **fields):
    return {"type": "play", "card": card, **fields}


@settings(max_examples=25)
@for_any(option_mixes(), st.integers(2, 6), st.integers(0, 10**6), st.integers(0, 4))
def test_it_agrees_with_a_real_game(make_api, options, players, seed, moves_first):
    chance, api = Random(seed), make_api(rate_limit="off")
    position = random_position(chance, players, options.get("kings_on_sides", False))
    match = started(api, position | {"drawn": True}, rules=options)
    seat, hands = position["on_turn"], {h["seat"]: h["cards"] for h in position["hands"]}
    game, moves = match.game(seat), []
    while len(moves) < moves_first and len(game["you"]["hand"]) > 1:
        if not (legal := [m for m in game["you"]["legal_moves"] if m["type"] != "end_turn"]):
            break
        moves.append(chance.choice(legal))
        game = ok(match.post(seat, "moves", {"moves": moves[-1:]}))["game"]
    question = {name: position[name] for name in ("piles", "stock_count")}
    others = [len(hands[(seat + step) % players]) for step in range(1, players)]
    question |= {"rules": game["rules"], "hand": hands[seat], "other_card_counts": others}
    said = ok(api.post(PATH, question | {"moves": moves}))

    you = ok(match.get(seat, lookahead=True))["you"]
    assert [said[name] for name in ("hand", "legal_moves", "lookahead", "piles")] == [
        *(you["hand"], you["legal_moves"], you["lookahead"], game["round"]["piles"])
    ]
    assert said["best_moves"] == ok(match.get(seat, "hint"))["moves"]
    game = ok(match.post(seat, "moves", {"moves": said["best_moves"]}))["game"]
    assert said["can_go_out"] == (game["you"]["hand"] == [])
    for other in range(players):
        if match.game()["status"] != "finished" and other != seat:
            ok(match.post(other, "resign"))
    if not moves:
        turn = ok(match.get(seat, "review", round=1))["seats"][seat]["turns"][0]
        assert said["win_chance"] == turn["win_chance"]


def test_it_needs_no_token_and_stores_nothing(make_api, keys):
    api = make_api(rate_limit="off", api_keys=("a-key-that-is-long-enough-for-this",))
    for token in (None, "kc_not_valid"):
        assert ok(api.post(PATH, seen("8S 2C", north="9H"), token=token))["hand"] == ["8S", "2C"]
    assert keys() == []


def test_by_default_there_is_one_other_hand_of_seven_and_the_rest_is_the_stock(api):
    def chance(**fields):
        return ok(api.post(PATH, seen("8S 2C", **fields)))["win_chance"]

    assert chance() == chance(other_card_counts=[7], stock_count=39)
    assert chance(other_card_counts=[1]) < chance() != chance(stock_count=0)


def test_the_answer_is_for_the_position_after_the_moves(api):
    said = ok(api.post(PATH, seen("8S 7H 5C", north="9H", moves=[play("8s")])))
    assert (said["hand"], said["piles"][0]["cards"]) == (["7H", "5C"], ["9H", "8S"])
    assert said["best_moves"] == [play("7H", to_pile="north"), {"type": "end_turn"}]


def test_moves_that_go_out_leave_nothing_to_do(api):
    said = ok(api.post(PATH, seen("8S", north="9H", moves=[play("8S"), play("2C")])))
    assert [said[name] for name in ("hand", "legal_moves", "lookahead", "best_moves")] == [[]] * 4
    assert (said["win_chance"], said["can_go_out"]) == (1, True)


@pytest.mark.parametrize(
    ("move", "refusal"),
    [
        (play("2C", to_pile="north"), "does_not_fit"),
        (play("8S"), "card_not_in_hand"),
        ({"type": "draw"}, "already_drawn"),
        ({"type": "tuck", "card": "2C", "to_pile": "east"}, "tuck_not_allowed"),
    ],
)
def test_a_move_is_refused_as_in_a_game(api, move, refusal):
    answer = api.post(PATH, seen("8S 2C", north="9H", moves=[play("8S"), move]))
    assert (answer.status_code, code(answer), answer.json()["move_index"]) == (409, refusal, 1)


@pytest.mark.parametrize(
    ("question", "field", "cause"),
    [
        (seen(""), "hand", "Must hold a card"),
        (seen("AC"), "piles.0.cards", "AC, which is already in hand"),
        (seen("2C", east="9H 8H"), "piles.1.cards", "8H does not fit on 9H"),
        (seen("2C", east="KH"), "piles.1.cards", "kings_on_sides"),
        (seen("2C", other_card_counts=[40, 8]), "other_card_counts", "at most 47"),
        (seen("2C", other_card_counts=[3, 0]), "other_card_counts.1", "from 1"),
        (seen("2C", other_card_counts=[1] * 6), "other_card_counts", "at most 5"),
        ({"hand": DECK[:46]}, "other_card_counts", "at most 6"),
        (seen("2C", stock_count=41), "stock_count", "at most 40"),
        (seen("2C", moves=[{"type": "end_turn"}]), "moves.0.type", "still open"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(api, question, field, cause):
    answer = api.post(PATH, question)
    assert wrong_fields(answer) == [field]
    assert cause in answer.json()["detail"]


def test_the_others_may_hold_every_card_that_is_left(api):
    assert 0 < ok(api.post(PATH, seen("2C 9D", other_card_counts=[40, 6])))["win_chance"] < 1


def test_it_shares_the_allowance_of_hints(make_api):
    api = make_api(rate_limit="3/minute")
    match = api.dealt()
    assert [api.post(PATH, seen("2C")).status_code for _ in range(2)] == [200, 200]
    assert [match.get(0, "hint").status_code, api.post(PATH, seen("2C")).status_code] == [200, 429]


def test_long_searches_are_cut_short_once_their_allowance_is_spent(make_api, monkeypatch):
    api, searched, table_moves = make_api(rate_limit="20/minute"), [], search.table_moves
    monkeypatch.setattr(search, "table_moves", lambda *at: searched.append(1) or table_moves(*at))
    hand = " ".join(card for card in DECK if card[:-1] in ("2", "4", "6", "7", "9", "10", "Q"))
    counts = []
    for _ in range(2):
        ok(api.post(PATH, seen(hand, north="", east="", south="JH", rules={"preset": "pagat"})))
        counts.append(len(searched))
        searched.clear()
    assert counts[1] <= 200 < counts[0] <= search.MAX_POSITIONS


def test_it_answers_in_text(api):
    def text(question):
        return api.post(PATH, question, headers=TEXT).text

    shown = text(seen("8S 5C", north="9H"))
    for line in ("  north      9H", "Your hand: 8S 5C", "Best: 8S on north, end turn"):
        assert f"{line}\n" in shown
    assert '  {"type":"play","card":"8S","to_pile":"north"}\n' in shown
    percent = round(100 * ok(api.post(PATH, seen("8S 5C", north="9H")))["win_chance"])
    assert shown.endswith(f"Chance of winning the round: {percent}%\n")
    assert text(seen("8S", north="9H")).endswith("You can go out: 8S on north\n")
    gone = text(seen("8S", north="9H", moves=[play("8S")]))
    assert gone.endswith("Your hand: -\n\nYou have gone out.\n")
