"""Judging turns, and going out."""

from contextlib import suppress
from functools import partial
from random import Random

import pytest
from hypothesis import given, settings

from kings_corner.bots import review, search
from kings_corner.bots.going_out import can_go_out, way_out
from kings_corner.bots.judge import Network
from kings_corner.bots.levels import choose
from kings_corner.bots.review import Reviewer
from kings_corner.refusal import Refusal
from kings_corner.replays.rounds import frames, reviewed
from kings_corner.rules.cards import DECK, FITS_ON
from kings_corner.rules.legality import table_moves
from kings_corner.rules.moves import DRAW, END_TURN, Position, play
from kings_corner.rules.options import house_rules
from kings_corner.rules.piles import CORNERS, PILE_NAMES
from tests.helpers.positions import hand, position, seated, step
from tests.helpers.random_games import chances, games
from tests.helpers.rounds import erratic, hoarding, rounds

BOUNDS = {
    "forced": (0, 1e-9),
    "good": (0, 0.03),
    "inaccuracy": (0.03, 0.07),
    "mistake": (0.07, 0.15),
    "blunder": (0.15, 2),
    "not_played": (0, 2),
}


def judged(game, *moves):
    return Reviewer(lambda: None).judge(game.view(), moves)


def playing(level):
    return lambda game, chance: step(game, *choose(level, game.view(), chance))


def goes_out_somehow(rules, start):
    """Every order of every move."""
    pending, seen = [start], set()
    while pending:
        if not (here := pending.pop()).hand:
            return True
        if (key := (frozenset(here.piles.items()), here.hand, here.shifted)) not in seen:
            seen.add(key)
            pending += [here.after(move) for move in table_moves(rules, here)]
    return False


def random_position(chance):
    """From few ranks, so that much fits."""
    ranks = chance.randint(5, 13)
    lowest = chance.choice((0, 13 - ranks))
    cards = [card for number, card in enumerate(DECK) if lowest <= number % 13 < lowest + ranks]
    chance.shuffle(cards)
    piles = dict.fromkeys(PILE_NAMES, ())
    for name in PILE_NAMES:
        bases = [card for card in cards if card[0] == "K" or name not in CORNERS]
        fitting = bases if chance.random() < (0.4 if name in CORNERS else 0.95) else []
        while fitting and len(cards) > 6:
            cards.remove(fitting[0])
            piles[name] += (fitting[0],)
            fitting = [c for c in cards if c in FITS_ON[piles[name][-1]] and chance.random() < 0.3]
    return Position(piles, tuple(cards[: chance.randint(1, 5)]))


@pytest.mark.parametrize("options", [{}, {"tuck": True, "kings_on_sides": True}])
def test_going_out_agrees_with_an_exhaustive_search(options):
    rules, chance, answers = house_rules(**options), Random(0), []
    for _ in range(700):
        start = random_position(chance)._replace(shifted=chance.random() < 0.5)
        answers.append(can_go_out(rules, start))
        assert answers[-1] == goes_out_somehow(rules, start), start
        for move in (moves := way_out(rules, start)):
            assert move in table_moves(rules, start)
            start = start.after(move)
        assert answers[-1] == bool(moves) == (not start.hand)
    assert 0.2 < sum(answers) / len(answers) < 0.8


def test_a_search_that_is_cut_short_still_goes_out():
    chance, rules = Random(1), house_rules("pagat")
    for start in filter(partial(can_go_out, rules), (random_position(chance) for _ in range(300))):
        (line,) = search.lines(rules, start, lambda: True)
        assert line.position.hand == ()


@settings(max_examples=25)
@given(games, chances)
def test_every_line_can_be_played_from_its_frame_and_is_judged_by_its_loss(game, chance):
    record, _ = next(rounds(game, chance))
    shown = list(frames(record))
    for seat, frame, said in reviewed(record):
        start = shown[frame].game
        assert [each.move for each in shown[frame + 1 :][: len(said.moves)]] == list(said.moves)
        best = step(start, *said.best_moves)
        assert (start.on_turn, DRAW in said.moves) == (seat, False)
        assert "missed_draw" not in str(best.events)
        assert (best.game.on_turn == seat) == (said.best_moves == (DRAW,))
        assert said.could_go_out == (hand(best.game, seat) == "") or said.win_chance > 0.999
        assert 0 <= said.win_chance <= said.best_win_chance <= 1
        assert (said.best_moves == said.moves) == (not said.chance_lost) or start.view().must_draw
        least, beyond = BOUNDS[said.verdict]
        assert least <= said.chance_lost < beyond


@settings(max_examples=20)
@given(games, chances)
def test_a_player_who_follows_hints_loses_nothing(game, chance):
    record, _ = next(rounds(game, chance, playing("hard")))
    said = [turn.judgement for turn in reviewed(record)]
    assert {each.verdict for each in said} <= {"good", "forced"}
    assert sum(each.chance_lost for each in said) < 0.01


@settings(max_examples=20)
@given(games, chances)
def test_cards_that_a_player_never_saw_change_nothing_in_their_review(game, chance):
    record, _ = next(rounds(game, chance, erratic))
    shown, compared = list(frames(record)), 0
    for seat in range(record.players):
        final = shown[-1].game.round
        unseen = [
            *final.stock,
            *(c for s, held in enumerate(final.hands) if s != seat for c in held),
        ]
        for _ in range(3):
            swap = dict(zip(unseen, chance.sample(unseen, len(unseen)), strict=True))
            other = record._replace(deck=[swap.get(card, card) for card in record.deck])
            with suppress(Refusal):  # with those cards, the others could not have played so
                if [frame.seq for frame in frames(other)] == [frame.seq for frame in shown]:
                    mine = [[t for t in reviewed(r) if t.seat == seat] for r in (record, other)]
                    assert mine[0] == mine[1]
                    compared += 1
                    break
    assert compared or game.rules.must_play != "none" or game.rules.drawn_king == "corner"


def test_a_worse_player_loses_more_and_the_chances_of_a_table_add_up():
    for players in (2, 5):
        lost, firsts = {}, []
        for level in ("medium", "easy"):
            records = (
                next(rounds(seated(players), Random(n), playing(level)))[0] for n in range(12)
            )
            said = [[turn.judgement for turn in reviewed(record)] for record in records]
            lost[level] = sum(each.chance_lost for game in said for each in game)
            firsts += [each.win_chance for game in said for each in game[:players]]
        assert 0 < lost["medium"] < lost["easy"]
        assert players * sum(firsts) / len(firsts) == pytest.approx(1, abs=0.3)


def test_verdicts():
    sides = {"north": "9H", "east": "7H", "south": "7D", "west": "JD"}
    out = play("8S", "north")
    assert judged(position("QC", **sides), END_TURN).verdict == "forced"
    assert judged(position("KS", **sides), play("KS", "northeast")).verdict == "forced"
    assert judged(position("8S", **sides, must_play="none"), out).verdict == "good"
    missed = judged(position("8S", **sides, must_play="none"), END_TURN)
    assert (missed.best_moves, missed.best_win_chance, missed.could_go_out) == ((out,), 1, True)
    assert missed.verdict not in ("good", "forced")
    by_luck = position("KS 2C", north="", east="7H", south="7D", west="JD", preset="pagat")
    moves = play("2C", "north"), play("KS", "northeast")
    assert judged(by_luck, *moves).verdict == "good"
    in_order = position("6C 7H", north="", east="JS", south="JH", west="JD")
    assert judged(in_order, play("7H", "north"), play("6C", "north")).verdict == "good"
    lost = judged(position("8S", **sides, drawn=False, missed_draw="lose_turn"), END_TURN)
    assert (lost.best_moves, lost.chance_lost, lost.could_go_out) == ((DRAW,), 0, False)


def test_not_going_out_is_never_forced_however_little_it_costs(monkeypatch):
    """No real position makes the fitted network this sure, so a confident one stands in."""
    monkeypatch.setattr(review, "fitted", lambda players: Network([], [], [], offset=50))
    game = position("8S", north="9H", east="7H", south="7D", west="JD", must_play="none")
    missed = judged(game, END_TURN)
    assert (missed.could_go_out, missed.chance_lost, missed.verdict) == (True, 0, "good")


def test_the_work_is_bounded_on_a_round_of_hoarders(monkeypatch):
    record, _ = next(rounds(seated(preset="pagat", tuck=True), Random(0), hoarding))
    pauses = []
    monkeypatch.setattr("kings_corner.replays.rounds.CpuYielder", lambda: lambda: pauses.append(1))
    turns = list(reviewed(record))
    assert len(turns) > 90
    assert 2 * review.ALLOWANCE < len(pauses) < 2 * review.ALLOWANCE + 40 * len(turns)
