"""`previewMoves` says what would follow some moves, and changes nothing."""

from random import Random

import pytest

from kings_corner.rules.cards import DECK
from tests.helpers.arrangements import given, started
from tests.helpers.client import code, ok, wrong_fields

RUN = given("8S 7H 6S", "2C 3C", north="9H", stock="KD 4D", drawn=True)
EIGHT, SEVEN, SIX = (
    {"type": "play", "card": card, "to_pile": "north"} for card in ("8S", "7H", "6S")
)
END = {"type": "end_turn"}


def preview(match, *moves, seat=0, **query):
    return match.post(seat, "preview", {"moves": moves}, **query)


def first_moves(answer):
    return [step["move"] for step in ok(answer)["lookahead"][0]["steps"]]


@pytest.mark.parametrize("seed", range(4))
def test_it_gives_the_legal_moves_that_making_the_moves_would(api, seed):
    rules, chance = {"must_play": "none", "tuck": True, "auto_draw": True}, Random(seed)
    asked, made = (api.dealt(seed=str(seed), rules=rules) for _ in range(2))
    line, game = [], made.game(0)
    while choices := [move for move in game["you"]["legal_moves"] if move != END]:
        assert first_moves(preview(asked, *line)) == game["you"]["legal_moves"]
        line.append(chance.choice(choices))
        game = ok(made.post(0, "moves", {"moves": line[-1:]}))["game"]
    assert line


def test_nothing_changes(api):
    match = started(api, RUN)
    before = match.game(0), match.log()
    assert first_moves(preview(match, EIGHT)) == [SEVEN]
    assert (match.game(0), match.log()) == before


def test_moves_that_end_the_turn_show_nothing_of_the_next(api):
    assert ok(preview(started(api, RUN), EIGHT, SEVEN, SIX)) == {"lookahead": []}
    stuck = started(api, given("8S", "2C", stock="KD", drawn=True), rules={"auto_draw": True})
    assert ok(preview(stuck, END)) == {"lookahead": []}


@pytest.mark.parametrize("rules", [{}, {"missed_draw": "penalty_card"}])
def test_it_never_draws(api, rules):
    match = started(api, RUN | {"drawn": False}, rules=rules)
    for moves in ([], [{"type": "draw"}], [EIGHT]):
        assert code(preview(match, *moves)) == "draw_first"
    assert code(preview(started(api, RUN), {"type": "draw"})) == "already_drawn"


def test_it_is_refused_as_the_moves_would_be(api):
    match = started(api, RUN)
    refused = preview(match, EIGHT, SIX).json()
    assert (refused["code"], refused["move_index"]) == ("does_not_fit", 1)
    assert wrong_fields(preview(match, END, EIGHT)) == ["moves.0.type"]
    assert wrong_fields(preview(match, "8S")) == ["moves.0"]
    assert code(preview(match, seat=1)) == "not_your_turn"
    assert code(preview(match, seat=None)) == "token_required"
    version = match.game()["version"]
    ok(preview(match, if_version=version))
    assert code(preview(match, if_version=version - 1)) == "stale_version"
    ok(match.post(0, "resign"))
    assert (code(preview(match)), code(preview(match, seat=1))) == ("forbidden", "wrong_status")


def test_it_sees_further_than_the_games_lookahead_but_not_without_end(api):
    match = started(api, given("KS KH KD KC 9C", "2C", drawn=True), rules={"preset": "pagat"})
    own = ok(match.get(0, lookahead=True))["you"]["lookahead"]
    further = ok(match.post(0, "preview"))["lookahead"]
    assert (len(own), len(further)) == (50, 150)
    assert "running_out" in own[0]
    assert "running_out" not in further[0]
    assert any(step.get("more") for step in further[-1]["steps"])
    hand = [card for card in DECK if card != "2C"][:40]
    empty = dict.fromkeys(("north", "east", "south", "west"), "")
    wide = started(api, given(" ".join(hand), "2C", drawn=True, **empty))
    assert sum(len(each["steps"]) for each in ok(preview(wide))["lookahead"]) < 2000


@pytest.mark.settings(rate_limit="3/hour")
def test_it_is_rate_limited_and_moves_are_not(api):
    match = started(api, RUN)
    assert [preview(match).status_code for _ in range(4)] == [200, 200, 200, 429]
    ok(match.post(0, "moves", {"moves": [EIGHT]}))
