"""Taking back a play, shift or tuck."""

from kings_corner.frozen import replace
from kings_corner.refusal import Refusal
from kings_corner.rules.game import Game, Takeback
from kings_corner.rules.moves import Move, Position
from kings_corner.rules.piles import COMPLETE
from kings_corner.rules.step import Event, Step, happened

MAX_UNDOS = 20  # in a turn, so that a log cannot grow for ever


def remember(game: Game, move: Move) -> Game:
    """The game, ready for a legal move that its player may take back."""
    if not game.rules.undo:
        return game
    round_, turn = game.dealt, game.dealt.turn
    touched = {name: round_.piles[name] for name in (move.from_pile, move.to_pile) if name}
    takeback = Takeback(move, round_.hands[turn.seat], touched, turn.played, turn.shifted)
    turn = replace(turn, takebacks=(*turn.takebacks, takeback))
    return replace(game, round=replace(round_, turn=turn))


def can_undo(game: Game, seat: int) -> bool:
    if game.on_turn != seat:
        return False
    return bool(game.dealt.turn.takebacks) and game.dealt.turn.undos < MAX_UNDOS


def undo(game: Game, seat: int) -> Step:
    if not game.rules.undo:
        raise Refusal("undo_not_allowed", "This game is played without undo.")
    if not can_undo(game, seat):
        if game.on_turn == seat and game.dealt.turn.undos >= MAX_UNDOS:
            detail = f"A turn has only {MAX_UNDOS} undos."
            raise Refusal("nothing_to_undo", detail, reason="limit", max=MAX_UNDOS)
        raise Refusal("nothing_to_undo", "You have no move to undo.", reason="no_move")
    round_, turn = game.dealt, game.dealt.turn
    *earlier, last = turn.takebacks
    move, cleared = last.move, round_.cleared

    event = Event(type="move_undone", seat=seat, move=move.type, to_pile=move.to_pile)
    if move.type == "shift":
        event["from_pile"], event["count"] = move.from_pile, len(last.piles[move.from_pile])
    else:
        event["card"] = move.card
    if len(built := Position(last.piles, last.hand).built(move)) == COMPLETE:
        event["cards"], cleared = list(built), cleared[:-COMPLETE]

    turn = replace(
        turn,
        played=last.played,
        shifted=last.shifted,
        takebacks=tuple(earlier),
        undos=turn.undos + 1,
    )
    piles = {**round_.piles, **last.piles}
    round_ = round_.with_hand(last.hand, piles=piles, cleared=cleared, turn=turn)
    return happened(replace(game, round=round_), event)
