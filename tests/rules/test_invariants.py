"""Whole games, under the classic rules and under random mixes of every option."""

import dataclasses
from itertools import pairwise

import pytest
from hypothesis import given, settings

from kings_corner.frozen import replace
from kings_corner.games import present
from kings_corner.games.store.table import Table
from kings_corner.refusal import Refusal
from kings_corner.rules.cards import DECK
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.moves import DRAW, END_TURN, play, shift, tuck
from kings_corner.rules.piles import CORNERS, PILE_NAMES, SIDES
from kings_corner.rules.step import Step
from kings_corner.rules.timeouts import time_out
from kings_corner.rules.undo import MAX_UNDOS, can_undo, undo
from tests.helpers.positions import hidden_cards_rearranged, step, undone_game
from tests.helpers.random_games import at_random, chances, games, states


def shunning(*kinds):
    def policy(game, chance):
        moves = legal_moves(game.view())
        return step(game, chance.choice([m for m in moves if m.type not in kinds] or moves))

    return policy


def never_drawing(game, chance):
    may_dodge = game.view().must_draw and game.rules.missed_draw != "refuse"
    return step(game, END_TURN) if may_dodge else at_random(game, chance)


def wavering(game, chance):
    seat = game.on_turn
    return (
        undo(game, seat)
        if can_undo(game, seat) and chance.random() < 0.3
        else at_random(game, chance)
    )


def fits(card, onto):
    ranks = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
    colours_differ = (card[-1] in "HD") != (onto[-1] in "HD")
    return colours_differ and ranks.index(card[:-1]) + 1 == ranks.index(onto[:-1])


def allowed(game, move):
    """The rules page once more, in other words than the engine's."""
    rules, round_ = game.rules, game.round
    held = round_.hands[round_.turn.seat]
    if rules.draw == "start" and round_.stock and not round_.turn.drawn:
        return move == DRAW
    if move == END_TURN:
        forced = {"all": held, "kings": [c for c in held if c[0] == "K"], "none": []}
        plays = (play(card, name) for card in forced[rules.must_play] for name in PILE_NAMES)
        return not any(allowed(game, each) for each in plays)
    if move == DRAW or (move.type != "shift" and move.card not in held):
        return False
    target = round_.piles[move.to_pile]
    if move.type == "shift":
        source = round_.piles[move.from_pile]
        if not source or move.from_pile in CORNERS:
            return False
        return (
            fits(source[0], target[-1])
            if target
            else source[0][0] == "K" and move.to_pile in CORNERS
        )
    suits_a_side = move.card[0] != "K" or rules.kings_on_sides
    if move.type == "tuck":
        possible = rules.tuck and round_.turn.shifted and move.to_pile in SIDES and target
        return bool(possible and fits(target[0], move.card) and suits_a_side)
    if target:
        return fits(move.card, target[-1])
    return move.card[0] == "K" if move.to_pile in CORNERS else suits_a_side


@pytest.mark.parametrize(
    "policy",
    [
        at_random,
        shunning("shift"),
        shunning("play", "shift", "tuck"),
        shunning("end_turn"),
        never_drawing,
        wavering,
        lambda game, _: time_out(game),
    ],
    ids=[
        "random",
        "never shifting",
        "never playing",
        "greedy",
        "never drawing",
        "wavering",
        "asleep",
    ],
)
@given(games, chances)
def test_every_game_ends_with_its_cards_and_chips_in_order(policy, game, chance):
    for state in states(game, chance, policy):
        round_ = state.round
        places = (*round_.hands, *round_.piles.values(), round_.stock, round_.cleared)
        assert sorted(card for place in places for card in place) == sorted(DECK)
        for name, cards in round_.piles.items():
            assert all(fits(card, onto) for onto, card in pairwise(cards))
            assert len(cards) < 13
            if cards and (name in CORNERS or not state.rules.kings_on_sides):
                assert (cards[0][0] == "K") == (name in CORNERS)
        if state.rules.scoring == "chips":
            chips = [state.pot, *(player.chips for player in state.players)]
            assert min(chips) >= 0
            assert sum(chips) == {2: 80, 3: 78, 4: 80, 5: 80, 6: 78}[len(state.players)]


@settings(max_examples=40)
@given(games, chances)
def test_a_move_succeeds_exactly_when_it_is_listed(game, chance):
    for state in states(game, chance):
        if state.status != "playing" or chance.random() > 0.3:
            continue
        cards = {*state.view().position.hand, chance.choice(DECK)}
        moves = [DRAW, END_TURN, *(shift(a, b) for a in PILE_NAMES for b in PILE_NAMES)]
        moves += [kind(c, name) for kind in (play, tuck) for c in cards for name in PILE_NAMES]
        listed = legal_moves(state.view())
        assert sorted(listed) == sorted(move for move in moves if allowed(state, move))
        for move in moves:
            try:
                events = step(state, move).events
                made = all(event.get("reason") != "missed_draw" for event in events)
            except Refusal as refusal:
                made = False
                assert refusal.detail.endswith(".")
            assert made == (move in listed)


@given(games, chances)
def test_rearranging_hidden_cards_changes_nothing_that_is_sent(game, chance):
    def sent(state, viewer):
        shown = present.game(Table("id", state, {}, 0), viewer, lookahead=True)
        return shown, present.score(Table("", state, {}, 0), [])

    for state in states(game, chance):
        viewer = chance.choice([None, *range(len(state.players))])
        assert sent(hidden_cards_rearranged(state, viewer, chance), viewer) == sent(state, viewer)


@given(games, chances)
def test_events_name_only_cards_that_lie_open(game, chance):
    def checked(state, chance):
        made = at_random(state, chance)
        round_ = made.game.round
        hidden = {*round_.stock, *(card for cards in round_.hands for card in cards)}
        assert hidden.isdisjoint(str(value) for event in made.events for value in event.values())
        return made

    assert list(states(game, chance, checked))[-1].status == "finished"


@settings(max_examples=40)
@given(games, chances)
def test_any_run_of_moves_and_as_many_undos_give_back_the_same_game(game, chance):
    for state in states(replace(game, rules=dataclasses.replace(game.rules, undo=True)), chance):
        seat, run = state.on_turn, [state]
        while seat is not None and len(run) <= MAX_UNDOS:
            moves = [move for move in legal_moves(run[-1].view()) if move not in (DRAW, END_TURN)]
            if not moves or (moved := step(run[-1], chance.choice(moves)).game).on_turn is None:
                break
            run.append(moved)
        undone = run.pop()
        for earlier in reversed(run):
            undone = undone_game(undo(undone, seat))
            assert (undone, list(undone.round.piles)) == (
                undone_game(Step(earlier)),
                list(PILE_NAMES),
            )
