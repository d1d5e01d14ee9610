"""A round folded from its deck and its events."""

from collections import defaultdict
from copy import deepcopy
from itertools import pairwise
from random import Random

from hypothesis import given, settings

from kings_corner.replays.rounds import frames
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.moves import DRAW, END_TURN
from kings_corner.rules.replay import replay
from tests.helpers.positions import seated, step
from tests.helpers.random_games import chances, games
from tests.helpers.rounds import rounds

CARD_MOVES = {"card_played", "card_tucked", "pile_shifted"}


def followed(record):
    """The cards after each event, by its seq. It shares no code with the rules."""
    stock, count, places = list(record.deck), record.players, {}
    hands, piles = [[] for _ in range(count)], defaultdict(list)
    for number in range(7 * count):
        hands[(record.dealer + 1 + number) % count].append(stock.pop(0))
    earlier = []  # the hands and piles before each move that can be taken back
    for seq, _, event in record.log:
        kind, target = event["type"], piles[event.get("to_pile")]
        if kind in CARD_MOVES:
            earlier.append(deepcopy((hands, piles)))
        if kind == "card_laid":
            target.append(stock.pop(0))
        elif kind == "card_drawn":
            hands[event["seat"]].append(stock.pop(0))
        elif kind in ("card_played", "card_tucked"):
            hands[event["seat"]].remove(event["card"])
            target.insert(13 * (kind == "card_played"), event["card"])
        elif kind in ("pile_shifted", "pile_cleared"):
            target += piles.pop(event["from_pile"])
        elif kind == "move_undone":
            hands, piles = earlier.pop()
        lying = {name: tuple(cards) for name, cards in piles.items() if name and cards}
        places[seq] = tuple(map(tuple, hands)), lying, tuple(stock)
    return places


def cards_of(game):
    round_ = game.round
    return round_.hands, {name: pile for name, pile in round_.piles.items() if pile}, round_.stock


@settings(max_examples=40)
@given(games, chances)
def test_each_frame_is_the_position_that_the_game_really_had(game, chance):
    for record, really in rounds(game, chance):
        shown, places = list(frames(record)), followed(record)
        assert all(places[seq] == cards_of(state) for seq, state in really.items())
        assert [cards_of(frame.game) for frame in shown] == [places[frame.seq] for frame in shown]
        assert cards_of(shown[-1].game) == cards_of(really[max(really)])
        assert (shown[0].move, {len(hand) for hand in shown[0].game.round.hands}) == (None, {7})
        for before, frame in pairwise(shown):
            made = step(before.game, frame.move)
            assert (frame.seat, frame.drawn) == (before.game.on_turn, made.drawn)
            assert (cards_of(made.game), before.seq < frame.seq) == (cards_of(frame.game), True)
        happened = [event["type"] for _, _, event in record.log]
        moves = [frame.move for frame in shown[1:]]
        assert moves.count(END_TURN) == happened.count("turn_ended")
        assert sum(frame.drawn is not None for frame in shown) == happened.count("card_drawn")
        assert DRAW not in moves or game.rules.draw == "start"


@settings(max_examples=40)
@given(games, chances)
def test_a_turn_is_a_players_own_unless_it_was_taken_from_them(game, chance):
    for record, really in rounds(game, chance):
        events = {seq: event for seq, _, event in record.log}
        for turn in replay(record):
            if turn.frames and (last := turn.frames[-1]).move == END_TURN:
                before = really[max((seq for seq in really if seq < last.seq), default=min(really))]
                is_given_up = before.players[last.seat].resigned
                assert turn.is_own == (events[last.seq]["reason"] == "ended" and not is_given_up)


def test_going_out_after_the_deadline_is_the_clocks_doing():
    ((record, _),) = rounds(seated(), Random(0), lambda g, _: step(g, legal_moves(g.view())[0]))
    *_, (began, _, _) = (entry for entry in record.log if entry[2]["type"] == "turn_started")
    for seconds, at, is_own in ((60, 59_999, True), (60, 60_000, False), (None, 10**9, True)):
        log = [(seq, at * (seq > began), event) for seq, _, event in record.log]
        assert list(replay(record._replace(log=log, turn_seconds=seconds)))[-1].is_own == is_own
