"""Carrying out a player's moves."""

from collections.abc import Sequence

from kings_corner.frozen import replace
from kings_corner.refusal import Refusal
from kings_corner.rules.cards import KINGS
from kings_corner.rules.chips import pay
from kings_corner.rules.game import Game, Turn
from kings_corner.rules.legality import first_play, legal_moves
from kings_corner.rules.moves import DRAW, END_TURN, Move, play
from kings_corner.rules.piles import first_empty_corner
from kings_corner.rules.reasons import why_not
from kings_corner.rules.scoring import end_round
from kings_corner.rules.step import Event, EventType, Step, happened
from kings_corner.rules.terms import TurnEnd
from kings_corner.rules.undo import remember
from kings_corner.rules.view import View

IDLE_TURNS_EACH = 2  # a round is blocked after this many idle turns for each player
REMEMBERED_TURNS = 12


def make_moves(game: Game, seat: int, moves: Sequence[Move]) -> Step:
    """Make all of `moves` or raise a Refusal. Those after the end of the turn are dropped."""
    game.require_turn(seat)
    step = Step(game)
    for index, move in enumerate(moves):
        try:
            step = step.then(make_move, move)
        except Refusal as refusal:
            refusal.move_index = index
            raise
        if step.game.on_turn != seat:
            break
    # Only progress resets the count of timeouts. If a draw did, or a card that is played and taken
    # back, a player could stall for ever.
    progressed = step.game.on_turn != seat or not (DRAW in moves or step.game.dealt.turn.takebacks)
    if progressed and game.players[seat].timeouts:
        return step._replace(game=step.game.with_player(seat, timeouts=0))
    return step


def make_move(game: Game, move: Move) -> Step:
    """Make one move for the player on turn. A play may leave its pile to be chosen."""
    view = game.view()
    if view.must_draw and move != DRAW and game.rules.missed_draw != "refuse":
        return end_turn(game, "missed_draw")
    move = accepted(view, move)

    if move == DRAW:
        return _draw(game)
    if move == END_TURN:
        return end_turn(game, "ended")
    step = _move_cards(remember(game, move), move)
    return step if step.game.dealt.hands[view.seat] else step.then(end_round, "went_out")


def accepted(view: View, move: Move) -> Move:
    """The legal move that `move` means, with a play's pile filled in. Otherwise it is refused."""
    if move.type == "play" and not move.to_pile:
        move = first_play(view.rules, view.position, move.card) or move
    if move not in legal_moves(view):
        raise why_not(view, move)
    return move


def start_turn(game: Game) -> Step:
    step = happened(game, Event(type="turn_started", seat=game.dealt.turn.seat))
    if game.rules.auto_draw and game.dealt.stock and not game.dealt.turn.drawn:
        # Not in `drawn`, which goes to whoever brought this turn about.
        return step.then(_draw)._replace(drawn=None)
    return step


def end_turn(game: Game, reason: TurnEnd) -> Step:
    """End the turn unchecked: the closing draw, the chip for not playing, the next player."""
    rules, turn = game.rules, game.dealt.turn
    step = Step(game)
    penalty_card = reason == "missed_draw" and rules.missed_draw == "penalty_card"
    if game.dealt.stock and (rules.draw == "end" or penalty_card):
        step = step.then(_draw)
    if not turn.played:  # as it stood before the draw: a king drawn now saves no chip
        step = step.then(pay, turn.seat, 1)
    ended = Event(type="turn_ended", seat=turn.seat, reason=reason)
    return step.then(happened, ended).then(_pass_turn)


def _draw(game: Game) -> Step:
    round_ = game.dealt
    card = round_.stock[0]
    turn = replace(round_.turn, drawn=True, card=card if game.rules.auto_draw else "")
    round_ = round_.with_hand((*round_.hands[turn.seat], card), stock=round_.stock[1:], turn=turn)
    step = Step(replace(game, round=round_), (Event(type="card_drawn", seat=turn.seat),), card)
    if card in KINGS and game.rules.drawn_king == "corner":
        return step.then(_move_cards, play(card, first_empty_corner(round_.piles)))
    return step


def _move_cards(game: Game, move: Move) -> Step:
    round_, before = game.dealt, game.view().position
    after = before.after(move)
    seat, target = round_.turn.seat, move.to_pile
    if move.type == "shift":
        events = [Event(type="pile_shifted", seat=seat, from_pile=move.from_pile, to_pile=target)]
    else:
        kind: EventType = "card_played" if move.type == "play" else "card_tucked"
        events = [Event(type=kind, seat=seat, card=move.card, to_pile=target)]

    cleared = round_.cleared
    if not after.piles[target]:
        cleared += before.built(move)
        events.append(Event(type="pile_cleared", from_pile=target))
    turn = replace(round_.turn, played=True, shifted=after.shifted)
    round_ = round_.with_hand(after.hand, piles=after.piles, cleared=cleared, turn=turn)
    return happened(replace(game, round=round_), *events)


def _pass_turn(game: Game) -> Step:
    round_, count = game.dealt, len(game.players)
    turn = round_.turn
    idle_turns = 0 if turn.drawn or turn.played else round_.idle_turns + 1
    if idle_turns >= IDLE_TURNS_EACH * count:
        return end_round(game, "blocked")
    tops = tuple(pile[-1] for pile in round_.piles.values() if pile)
    round_ = replace(
        round_,
        turn=Turn((turn.seat + 1) % count, turn.number + 1),
        idle_turns=idle_turns,
        recent_tops=(tops, *round_.recent_tops)[:REMEMBERED_TURNS],
    )
    return start_turn(replace(game, round=round_))
