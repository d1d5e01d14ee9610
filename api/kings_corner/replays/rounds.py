"""Replaying and reviewing a round that is over."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from kings_corner.bots.review import Judgement, Reviewer
from kings_corner.games.autoplay import CpuYielder
from kings_corner.games.identity import seat_of_caller
from kings_corner.games.playing import LONG_HINT_COST
from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import Snapshot
from kings_corner.games.store.table import Logged, Table
from kings_corner.http.caller import Caller, no_such_game
from kings_corner.refusal import Refusal
from kings_corner.replays.store import KeptGames, PlayedRound
from kings_corner.rules.moves import DRAW
from kings_corner.rules.replay import Frame, Record, replay
from kings_corner.rules.step import RoundResult

PAGE = 500  # events that are read from the log at a time


class PastRound(NamedTuple):
    table: Table
    number: int
    round_count: int  # how many of the game's rounds are over
    record: Record


class ReviewedTurn(NamedTuple):
    seat: int
    frame: int  # the replay's frame from which the player began to choose
    judgement: Judgement


def past_round(
    games: GameService, kept: KeptGames, caller: Caller, number: int | None
) -> PastRound:
    """The round with that number, or by default the latest whose hands the caller may see."""
    ending = kept.ending(caller.game_id) if caller.user else None
    if ending and seat_of_caller(ending, caller) is not None:
        rounds = kept.rounds(ending)
        number = _dealt(number or len(rounds), len(rounds))
        return _past(ending, number, len(rounds), rounds[number - 1])

    snapshot, seat = games.look(caller, results=True)
    table, game = snapshot.table, snapshot.table.game
    dealt = game.round.number if game.round else 0
    over = dealt - (game.status == "playing")
    number = _dealt(number or (len(snapshot.results) if seat is None else over), dealt)
    if number > len(snapshot.results):
        if game.status == "playing":
            detail = f"Not now: round {number} is being played."
            raise Refusal("wrong_status", detail, reason="round", round=number)
        if seat is None:
            detail = "A round cut short by resignation is shown only to its players."
            raise Refusal("forbidden", detail, reason="round_cut_short")
    latest_first = played_rounds(table, snapshot.results, _backwards(games, snapshot))
    return _past(table, number, over, next(islice(latest_first, dealt - number, None)))


def played_rounds(
    table: Table, results: Sequence[RoundResult], backwards: Iterable[Logged]
) -> Iterator[PlayedRound]:
    """A game's rounds, the latest first, from its log read backwards."""
    game, log = table.game, list[Logged]()
    resigned = {seat for seat, player in enumerate(game.players) if player.resigned}
    for logged in backwards:
        event = logged.event
        # A replay needs no names, and a kept round without any needs no erasing.
        if "name" not in event:
            log.append(logged)
        if event["type"] == "player_resigned":
            resigned.discard(event["seat"])
        elif event["type"] == "round_started":
            last = game.dealt
            deck = last.deck if event["round"] == last.number else results[event["round"] - 1].deck
            yield PlayedRound(deck, log[::-1], sorted(resigned))
            log = []


def frames(record: Record) -> Iterator[Frame]:
    yield_cpu = CpuYielder()
    for number, turn in enumerate(replay(record)):
        yield from turn.frames if number else [turn.before, *turn.frames]
        yield_cpu()


def review(
    games: GameService, kept: KeptGames, caller: Caller, number: int | None
) -> tuple[PastRound, list[ReviewedTurn]]:
    past = past_round(games, kept, caller, number)
    games.rate_limiter.spend("review", caller.client, LONG_HINT_COST)
    return past, list(reviewed(past.record))


def reviewed(record: Record) -> Iterator[ReviewedTurn]:
    """A review of each turn that was played to its end."""
    yield_cpu, start = CpuYielder(), 0
    reviewers = [Reviewer(yield_cpu) for _ in range(record.players)]
    for turn in replay(record):
        seat = turn.before.game.dealt.turn.seat
        if turn.frames and turn.frames[-1].game.on_turn != seat:
            drew = turn.frames[0].move == DRAW
            view = (turn.frames[0] if drew else turn.before).game.view()
            moves = tuple(frame.move for frame in turn.frames[drew:] if frame.move)
            judgement = reviewers[seat].judge(view, moves)
            if not turn.is_own:
                judgement = judgement._replace(verdict="not_played")
            yield ReviewedTurn(seat, start + drew, judgement)
        start += len(turn.frames)


def _dealt(number: int, dealt: int) -> int:
    if (number := max(number, 1)) > dealt:
        detail = f"Round {number} has not been dealt."
        raise Refusal("not_found", detail, reason="round", round=number)
    return number


def _past(table: Table, number: int, count: int, played: PlayedRound) -> PastRound:
    game, (deck, log, resigned) = table.game, played
    longest = table.turn_seconds and table.turn_seconds + (table.bank_seconds or 0)
    parts = len(game.players), deck.split(","), log, resigned, longest
    return PastRound(table, number, count, Record(game.rules, *parts))


def _backwards(games: GameService, snapshot: Snapshot) -> Iterator[Logged]:
    """The log, newest event first, because the wanted round is usually the latest."""
    for end in range(snapshot.table.version, 0, -PAGE):
        after = max(end - PAGE, 0)
        if not (page := games.store.load(snapshot.table.id, after=after, limit=end - after)):
            raise no_such_game()
        yield from reversed(page.events)
