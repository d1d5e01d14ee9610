"""What happens without a human: automatic deals and bots' turns, and the randomness they use."""

import time
from collections.abc import Callable
from random import Random, SystemRandom

from kings_corner.bots.levels import choose
from kings_corner.frozen import replace
from kings_corner.games.store.table import Table
from kings_corner.rules.arrangement import Arrangement
from kings_corner.rules.cards import Card
from kings_corner.rules.dealing import deal, deal_position, next_round_number
from kings_corner.rules.game import Game
from kings_corner.rules.moves import Move
from kings_corner.rules.step import Step
from kings_corner.rules.terms import Level
from kings_corner.rules.turns import make_moves

THINK_SECONDS = 0.001  # the longest that a bot thinks before other requests get a turn
LONG_SEARCH = 200  # a search counts as long once it has looked at this many positions

Chosen = tuple[Card, ...] | Arrangement  # the top of the deck, or a whole position


def deal_next(table: Table, chosen: Chosen = ()) -> Step:
    """Deal as the host has chosen. If they have not, a rematch starts from its game's position."""
    game = table.game
    chance = _chance(table.seed, "deal", next_round_number(game))
    if not (chosen or game.round):
        chosen = table.opening_for(len(game.players)) or ()
    if isinstance(chosen, Arrangement):
        return deal_position(game, chance, chosen)
    return deal(game, chance, chosen, any_dealer=table.quick_match)


def with_automatic_moves(table: Table, step: Step) -> Step:
    """Extend `step` with all that follows without a human: an automatic deal, and bots' turns."""
    game = step.game
    if (
        table.auto_deal
        and game.status == "waiting"
        and len(game.players) == game.max_players
        and all(player.ready for player in game.players)
    ):
        step = step.then(lambda game: deal_next(replace(table, game=game)))
    return let_bots_move(step, table.seed)


def let_bots_move(step: Step, seed: str | None) -> Step:
    """Play on until it is a human's turn or the round is over."""
    drawn = step.drawn
    while (seat := step.game.on_turn) is not None and not step.game.players[seat].is_active_human:
        player = step.game.players[seat]
        step = step.then(make_moves, seat, bot_moves(player.bot or "medium", step.game, seed))
    return step._replace(drawn=drawn)  # what a bot drew is not the caller's to see


def bot_moves(
    level: Level, game: Game, seed: str | None, may_think_long: Callable[[], bool] = lambda: True
) -> tuple[Move, ...]:
    """The moves that a bot of this level would make for the player on turn.

    If the search turns out to be long, `may_think_long` is asked once whether it may go on.
    """
    view, round_ = game.view(), game.dealt
    moment = (
        round_.number,
        round_.turn.number,
        len(view.position.hand),
        *view.position.piles.values(),
    )
    return choose(level, view, _chance(seed, "bot", moment), SearchLimit(may_think_long))


def _chance(seed: str | None, purpose: str, moment: object) -> Random:
    """Real randomness, unless the game has a seed. Then the same moment gives the same result."""
    return SystemRandom() if seed is None else Random(f"{seed}:{purpose}:{moment}")


class CpuYielder:
    """Call it often during long work, so that the worker's other requests get a turn."""

    def __init__(self) -> None:
        self._since = time.monotonic()

    def __call__(self) -> None:
        if time.monotonic() - self._since > THINK_SECONDS:
            time.sleep(1e-6)  # not 0, because gevent would then skip polling its sockets
            self._since = time.monotonic()


class SearchLimit:
    """Lets other requests run during a search, and asks once whether a long one may go on."""

    def __init__(self, may_think_long: Callable[[], bool]) -> None:
        self._yield_cpu, self._positions, self._may_think_long = CpuYielder(), 0, may_think_long

    def __call__(self) -> bool:
        """Called for each position of a search. Returns True to cut the search short."""
        self._yield_cpu()
        self._positions += 1
        return self._positions == LONG_SEARCH and not self._may_think_long()
