"""What happens to a player whose clock runs out."""

from kings_corner.rules.game import Game
from kings_corner.rules.legality import forced_plays, legal_moves
from kings_corner.rules.moves import DRAW, play
from kings_corner.rules.seating import resign
from kings_corner.rules.step import Step, with_timed_out
from kings_corner.rules.turns import end_turn, make_move

TIMEOUTS_TO_RESIGN = 3


def time_out(game: Game) -> Step:
    """Finish the turn with the least that the rules demand, and count it against the player."""
    seat, has_played = game.dealt.turn.seat, bool(game.dealt.turn.takebacks)
    timeouts = 1 if has_played else game.players[seat].timeouts + 1
    step = Step(game.with_player(seat, timeouts=timeouts))
    while step.game.on_turn == seat:
        moves = legal_moves(step.game.view())
        if moves == [DRAW]:
            step = step.then(make_move, DRAW)
        elif forced := forced_plays(game.rules, moves):
            step = step.then(make_move, play(forced[0].card))
        else:
            step = step.then(end_turn, "timeout")
    step = with_timed_out(step, True)
    if timeouts >= TIMEOUTS_TO_RESIGN and step.game.status != "finished":
        return step.then(resign, seat)
    return step


def no_show(game: Game) -> Step:
    """Resign the player on turn, who never came. Nobody wins by that."""
    seat = game.dealt.turn.seat
    return resign(game.with_player(seat, timeouts=1), seat, "abandoned")
