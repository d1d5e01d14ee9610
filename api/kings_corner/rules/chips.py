"""Chips and the pot. Under points scoring nobody has chips, and nothing here has an effect."""

from kings_corner.frozen import replace
from kings_corner.rules.game import Game
from kings_corner.rules.step import Step, happened

CHIPS = 80


def ante_up(game: Game) -> Step:
    """Take each player's ante, after sharing out the chips if this is the first deal."""
    if game.rules.scoring == "chips" and game.pot is None:
        share = CHIPS // len(game.players)
        game = replace(game, players=tuple(replace(p, chips=share) for p in game.players), pot=0)
    step = Step(game)
    for seat in range(len(game.players)):
        step = step.then(pay, seat, game.rules.chip_ante)
    return step


def pay(game: Game, seat: int, owed: int) -> Step:
    """Put chips in the pot. Nobody pays more than they have."""
    count = min(owed, game.players[seat].chips or 0)
    if not count:
        return Step(game)
    return happened(
        _to_pot(game, seat, count), {"type": "chips_paid", "seat": seat, "count": count}
    )


def pay_out(game: Game, winner: int) -> Step:
    """Everyone else pays, and the player who went out takes the pot."""
    step = Step(game)
    for seat, hand in enumerate(game.dealt.hands):
        if seat != winner:
            step = step.then(pay, seat, len(hand) if game.rules.chip_payout == "per_card" else 1)
    return step.then(_take_pot, winner)


def _take_pot(game: Game, seat: int) -> Step:
    if not game.pot:
        return Step(game)
    return happened(
        _to_pot(game, seat, -game.pot), {"type": "chips_won", "seat": seat, "count": game.pot}
    )


def _to_pot(game: Game, seat: int, count: int) -> Game:
    chips = (game.players[seat].chips or 0) - count
    return replace(game.with_player(seat, chips=chips), pot=(game.pot or 0) + count)
