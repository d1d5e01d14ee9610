"""The operations that deal, make moves and give hints."""

from collections.abc import Callable

from flask import Response
from marshmallow import Schema

from kings_corner.games import playing, present
from kings_corner.games.autoplay import Chosen
from kings_corner.games.routes.shared import move_result
from kings_corner.games.schemas.requests import (
    CardPlay,
    CardTuck,
    DealOptions,
    MoveList,
    MovesSoFar,
    PileShift,
)
from kings_corner.games.schemas.responses import MoveResult, Preview
from kings_corner.games.service import GameService
from kings_corner.http.caller import Caller
from kings_corner.http.intake import View
from kings_corner.http.operations import GAME, Operations, Tag
from kings_corner.http.replies import as_json
from kings_corner.http.service import use
from kings_corner.refusal import Refusal
from kings_corner.rules.moves import DRAW, END_TURN, MOVE_TYPES, Move

api = Operations(
    __name__, Tag("moves", "Deal and take turns. Bots move within the request before their turn.")
)


def _move(name: str, body: type[Schema] | None = None) -> Callable[[View], View]:
    kind = name.replace("-", "_")
    return api.operation(
        "POST",
        f"{GAME}/{name}",
        body=body,
        answer=MoveResult,
        token="required",
        move_type=kind if kind in MOVE_TYPES else "",
        lookahead=True,
    )


@_move("deal", DealOptions)
def deal(caller: Caller, chosen: Chosen, lookahead: bool = False) -> Response:
    """Deal a round

    The host deals round 1, and any player may deal later rounds. In a rematch or a full listed
    game, any player may deal round 1 too. The host of a game with a seed may choose the `deck` or
    the whole `position`.
    """
    return move_result(playing.deal(use(GameService), caller, chosen), lookahead)


@_move("draw")
def draw(caller: Caller, lookahead: bool = False) -> Response:
    """Draw a card

    When `turn.must_draw` is true, this is the first move of the turn. The card is in `drawn`.
    """
    return _make(caller, DRAW, lookahead=lookahead)


@_move("play", CardPlay)
def play(caller: Caller, fields: dict[str, str], lookahead: bool = False) -> Response:
    """Play a card

    A card goes on a pile whose top card is one rank higher and of the other colour, or on an empty
    side. A king can start an empty corner.
    """
    return _make(caller, Move("play", **fields), lookahead=lookahead)


@_move("shift", PileShift)
def shift(caller: Caller, fields: dict[str, str], lookahead: bool = False) -> Response:
    """Shift a pile

    Moves a whole side pile onto another pile, which leaves the side empty. The base of the moved
    pile must fit on the other's top card.
    """
    return _make(caller, Move("shift", **fields), lookahead=lookahead)


@_move("tuck", CardTuck)
def tuck(caller: Caller, fields: dict[str, str], lookahead: bool = False) -> Response:
    """Tuck a card

    With the `tuck` option, and after a shift in the same turn, puts a card under a side pile.
    """
    return _make(caller, Move("tuck", **fields), lookahead=lookahead)


@_move("undo")
def undo(caller: Caller, lookahead: bool = False) -> Response:
    """Take a move back

    With the `undo` option, takes back your last play, shift or tuck of this turn, while
    `you.can_undo` is true. A draw cannot be taken back, and the clock keeps running.
    """
    return move_result(playing.undo_move(use(GameService), caller), lookahead)


@_move("end-turn")
def end_turn(caller: Caller, lookahead: bool = False) -> Response:
    """End the turn

    This is refused while you can play a card that the rules say you must play. Under `draw: end`,
    it also draws your card.
    """
    return _make(caller, END_TURN, lookahead=lookahead)


@_move("moves", MoveList)
def make_moves(caller: Caller, batch: playing.Batch, lookahead: bool = False) -> Response:
    """Make several moves

    Either all the moves are made or none is. A refusal gives the `move_index` of the move that was
    refused. Moves listed after the turn or the round has ended are dropped.
    """
    return move_result(playing.make_moves(use(GameService), caller, batch), lookahead)


@api.operation(
    "POST",
    f"{GAME}/preview",
    body=MovesSoFar,
    answer=Preview,
    token="required",
    limit="preview",
    keyed=False,
)
def preview_moves(caller: Caller, chosen: list[Move]) -> Response:
    """See what would follow some moves

    Gives the lookahead after the moves, without making them. Nothing changes, and no other player
    learns of it. The turn's draw must have been made, and a move is refused as in `makeMoves`.
    """
    return as_json({"lookahead": present.graph(playing.preview(use(GameService), caller, chosen))})


@api.operation("GET", f"{GAME}/hint", answer=MoveList, token="required", limit="hint")
def get_hint(caller: Caller) -> Response:
    """Get a hint

    Answers with the draw if it is due, or else with the rest of the turn as the hard bot would play
    it. The answer can be sent to `makeMoves` as it is. With the `hints` option off, a hint is given
    only if all the other seats are played by bots.
    """
    return as_json({"moves": list(map(present.move, playing.hint(use(GameService), caller)))})


def _make(caller: Caller, move: Move, lookahead: bool) -> Response:
    try:
        outcome = playing.make_moves(use(GameService), caller, playing.Batch([move]))
        return move_result(outcome, lookahead)
    except Refusal as refusal:
        refusal.move_index = None  # the request had no list of moves to point into
        raise
