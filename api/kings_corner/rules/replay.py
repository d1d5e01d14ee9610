"""A round played again: a fold of the rules over its deck and its events."""

import dataclasses
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kings_corner.rules.cards import Card
from kings_corner.rules.dealing import start_position, start_round
from kings_corner.rules.game import Game, Player
from kings_corner.rules.moves import DRAW, END_TURN, Move, play, shift, tuck
from kings_corner.rules.options import Rules
from kings_corner.rules.step import Event, EventType, Step
from kings_corner.rules.turns import make_move

Entry = tuple[int, int, Event]  # an event, after its seq and its time

# The events that a move can be told from. Chips change no card.
_MOVE_EVENTS: set[EventType] = {
    *("card_drawn", "card_played", "card_tucked"),
    *("pile_shifted", "pile_cleared", "turn_ended"),
}


class Record(NamedTuple):
    """All that a round is replayed from."""

    rules: Rules
    players: int
    deck: Sequence[Card]
    log: Sequence[Entry]  # from its `round_started` to its end
    resigned: Collection[int] = ()  # the seats that had been given up before it
    turn_seconds: int | None = None

    @property
    def dealer(self) -> int:
        return self.log[0][2]["seat"]


class Frame(NamedTuple):
    """The game as dealt, or after a move."""

    seq: int  # of the move's last event
    game: Game
    seat: int | None = None
    move: Move | None = None
    drawn: Card | None = None


class ReplayedTurn(NamedTuple):
    before: Frame
    frames: list[Frame]
    is_own: bool  # false if the clock or a stand-in moved, or the turn was lost


def replay(record: Record) -> Iterator[ReplayedTurn]:
    """Each turn, with the moves that stood. A resignation may leave the last one unfinished."""
    rules = dataclasses.replace(record.rules, auto_draw=False, undo=False, scoring="points")
    players = tuple(Player("", "") for _ in range(record.players))
    game = _as_dealt(Game(rules, players=players), record).game
    # For each seat: the seq from which a stand-in has played it.
    given_up = dict.fromkeys(record.resigned, 0)
    given_up |= {e["seat"]: seq for seq, _, e in record.log if e["type"] == "player_resigned"}
    latest = None
    for (seq, began, started), *entries in _turns(record.log):
        before = latest = latest or Frame(seq, game)
        seat, traces, frames = started["seat"], _standing(entries), []
        timed_out = next((e["timed_out"] for _, _, e in entries if "timed_out" in e), None)
        is_own = not traces or _is_own(record, began, traces[-1], given_up.get(seat), timed_out)
        while traces:
            move = _move(rules, traces[0][2], traces[-1][2].get("reason"))
            step = make_move(latest.game, move)
            count = sum(event["type"] in _MOVE_EVENTS for event in step.events)
            latest = Frame(traces[count - 1][0], step.game, seat, move, step.drawn)
            frames.append(latest)
            del traces[:count]
        yield ReplayedTurn(before, frames, is_own)


def _as_dealt(game: Game, record: Record) -> Step:
    started = record.log[0][2]
    if "card_counts" not in started:
        return start_round(game, record.dealer, record.deck)
    layout = [event for _, _, event in record.log if event["type"] == "card_laid"]
    return start_position(game, started, layout, record.deck)


def _turns(log: Sequence[Entry]) -> list[Sequence[Entry]]:
    starts = [place for place, (_, _, event) in enumerate(log) if event["type"] == "turn_started"]
    return [log[start:end] for start, end in pairwise([*starts, len(log)])]


def _standing(entries: Sequence[Entry]) -> list[Entry]:
    """The traces of the moves that were not taken back."""
    traces: list[Entry] = []
    for entry in entries:
        event = entry[2]
        if event["type"] in _MOVE_EVENTS:
            traces.append(entry)
        elif event["type"] == "move_undone":
            del traces[-2 if "cards" in event else -1 :]  # with its `pile_cleared`
    return traces


def _is_own(
    record: Record, began: int, last: Entry, given_up: int | None, timed_out: bool | None
) -> bool:
    seq, at, event = last
    if given_up is not None and given_up < seq:
        return False
    if event["type"] == "turn_ended":
        return event["reason"] == "ended"
    if timed_out is not None:
        return not timed_out
    # The clock can go out for a player too. Older logs show that only by how long the turn took.
    return not record.turn_seconds or at < began + 1000 * record.turn_seconds


def _move(rules: Rules, first: Event, ending: str | None) -> Move:
    """The move whose first event is `first`, in a turn that ended for that reason."""
    match first["type"]:
        case "card_played":
            return play(first["card"], first["to_pile"])
        case "card_tucked":
            return tuck(first["card"], first["to_pile"])
        case "pile_shifted":
            return shift(first["from_pile"], first["to_pile"])
        case "card_drawn" if rules.draw == "start" and ending != "missed_draw":
            return DRAW
    return END_TURN
