"""The puzzles that ship with the package."""

import hashlib
from collections import Counter
from datetime import date, timedelta
from fractions import Fraction
from itertools import islice

import pytest

from kings_corner.bots.going_out import can_go_out, way_out
from kings_corner.puzzles.catalog import DAILY_COUNT, RULES, all_puzzles, puzzle_of
from kings_corner.rules.arrangement import check_cards
from kings_corner.rules.legality import table_moves
from scripts import make_puzzles, puzzle_odds
from tests.helpers.positions import position, step

LEVELS = {"easy": (0.1, 0.3), "medium": (0.03, 0.1), "hard": (0, 0.03)}


def test_every_puzzle_is_a_real_position_and_is_solved_in_a_real_game():
    for puzzle in all_puzzles():
        piles, hand, _ = puzzle.position
        check_cards(RULES, {"hand": hand}, dict(piles))
        game = position(" ".join(hand), **{name: " ".join(pile) for name, pile in piles.items()})
        moves = way_out(RULES, puzzle.position)
        assert step(game, *moves).result.winners == [0]
        assert 5 <= len(hand) <= 12
        assert "shift" in [move.type for move in moves]


def test_there_are_enough_of_each_level_and_all_differ_up_to_suits_and_places():
    puzzles = all_puzzles()
    shapes = {min(puzzle_odds.shape(p.position, swap) for swap in (False, True)) for p in puzzles}
    assert len(shapes) == len({puzzle.id for puzzle in puzzles}) == len(puzzles) >= 1000
    counts = Counter(puzzle.level for puzzle in puzzles)
    assert counts.keys() == LEVELS.keys() and min(counts.values()) >= 150


def test_every_level_is_true():
    for puzzle in all_puzzles():
        above, most = LEVELS[puzzle.level]
        chance = puzzle_odds.chance(puzzle_odds.shape(puzzle.position), may_shift=True)
        assert above < round(chance, 9) <= most, puzzle.id


def test_no_rule_of_thumb_solves_a_hard_puzzle():
    solved = Counter(
        (puzzle.level, shifts_first)
        for puzzle in all_puzzles()
        for shifts_first in (False, True)
        if make_puzzles.first_moves_go_out(puzzle.position, shifts_first)
    )
    assert solved.keys() == {("easy", True), ("medium", True)}


def chance_by_the_rules(here, known):
    if (key := (here.hand, *here.piles.values())) not in known:
        moves = table_moves(RULES, here) if can_go_out(RULES, here) else []
        chances = [chance_by_the_rules(here.after(move), known) for move in moves]
        known[key] = Fraction(sum(chances), len(moves) or 1) if here.hand else 1
    return known[key]


def test_the_quick_odds_are_those_of_the_real_rules():
    for puzzle in [p for p in all_puzzles() if len(p.position.hand) <= 8][:40]:
        quick = puzzle_odds.chance(puzzle_odds.shape(puzzle.position), may_shift=True)
        assert quick == pytest.approx(float(chance_by_the_rules(puzzle.position, {})))


def test_the_script_makes_what_is_shipped():
    assert list(islice(make_puzzles.puzzles(), 3)) == all_puzzles()[:3]


def test_ids_and_dates_are_permanent():
    """Released lines are never changed. New ones may follow them."""
    text = "\n".join(puzzle.line for puzzle in all_puzzles()[:1050])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "57c451350245a858"
    assert [puzzle_of(date(*day)).id for day in ((2026, 12, 29), (2031, 1, 1))] == [
        "0pn9jdksds4w",
        "h58j5t0313k8",
    ]


def test_no_daily_puzzle_comes_twice_within_two_years_and_each_week_grows_harder():
    days = [date(2027, 1, 4) + timedelta(days=n) for n in range(2 * DAILY_COUNT)]
    ids = [puzzle_of(day).id for day in days]
    assert all(len(set(ids[n : n + 732])) == 732 for n in range(DAILY_COUNT))
    assert {(day.weekday(), puzzle_of(day).level) for day in days} == set(
        enumerate(["easy"] * 3 + ["medium"] * 2 + ["hard"] * 2)
    )
