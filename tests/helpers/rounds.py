"""Whole games on the rules alone, with all that can happen in one, and what really happened."""

from kings_corner.rules.dealing import deal
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.moves import END_TURN
from kings_corner.rules.replay import Record
from kings_corner.rules.seating import resign
from kings_corner.rules.timeouts import time_out
from kings_corner.rules.undo import can_undo, undo
from tests.helpers.positions import step


def erratic(game, chance):
    """A move at random, or now and then an undo, a lost turn, a timeout or a resignation."""
    seat, roll = game.on_turn, chance.random()
    if roll < 0.2 and can_undo(game, seat):
        return undo(game, seat)
    if roll < 0.2 and game.view().must_draw and game.rules.missed_draw != "refuse":
        return step(game, END_TURN)
    if roll > 0.95 and not game.players[seat].resigned:
        return resign(game, seat) if roll > 0.995 else time_out(game)
    return step(game, chance.choice(legal_moves(game.view())))


def hoarding(game, chance):
    """Passes for as long as that does not end the round. It makes the longest, under pagat."""
    is_last_chance = game.round.idle_turns == 2 * len(game.players) - 1
    moves = legal_moves(game.view())
    return step(game, moves[0] if is_last_chance and not game.round.turn.played else END_TURN)


def rounds(game, chance, policy=erratic):
    """Each round's record, and the game after each step by the seq of that step's last event."""
    while game.status != "finished":
        resigned = {seat for seat, player in enumerate(game.players) if player.resigned}
        made, log, games = deal(game, chance), [], {}
        while True:
            log += [(seq, 0, event) for seq, event in enumerate(made.events, len(log) + 1)]
            game = games[len(log)] = made.game
            if game.status != "playing":
                break
            made = policy(game, chance)
        log = [entry for entry in log if entry[2]["type"] != "card_cut"]
        yield (
            Record(game.rules, len(game.players), game.round.deck.split(","), log, resigned),
            games,
        )
