"""Dealing, moving, resigning, previews and hints."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from kings_corner.frozen import replace
from kings_corner.games.autoplay import Chosen, bot_moves, deal_next
from kings_corner.games.change import Outcome
from kings_corner.games.identity import HOST_ACTIONS, require_host, require_player, seat_of_player
from kings_corner.games.refusals import not_carried_out, stale_version
from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller
from kings_corner.http.problems import InvalidRequest
from kings_corner.infra.rate_limiter import RateLimiter
from kings_corner.refusal import Refusal, WrongField
from kings_corner.rules import seating, turns
from kings_corner.rules.arrangement import Arrangement
from kings_corner.rules.lookahead import Way, look_ahead
from kings_corner.rules.moves import END_TURN, Move
from kings_corner.rules.reasons import why_not
from kings_corner.rules.step import Step
from kings_corner.rules.trying import view_after
from kings_corner.rules.undo import undo

# A hint that needs a long search counts as this many requests. Long hints have their own rate
# limit, so they do not use up the one for ordinary hints.
LONG_HINT_COST = 20
# A preview is asked for only in a turn with many choices, so it is larger than a game's lookahead.
PREVIEW_POSITIONS = 150


class Batch(NamedTuple):
    moves: Sequence[Move]
    after_key: str | None = None  # of the caller's request that must have been carried out first


def deal(games: GameService, caller: Caller, chosen: Chosen) -> Outcome:
    position = chosen if isinstance(chosen, Arrangement) else None

    def decide(table: Table, seat: int | None) -> tuple[Table, Step]:
        require_player(table, seat)
        if table.game.status == "waiting" and not table.is_anyones_deal:
            require_host(table, seat, "deal")
        if chosen:
            action = "choose_position" if position else "stack_deck"
            require_host(table, seat, action)
            if table.seed is None:
                detail = f"You can {HOST_ACTIONS[action]} only in a game with a seed."
                raise Refusal("forbidden", detail, reason="no_seed", action=action)
            if table.game.round is None:
                table = replace(table, opening=position)
        step = Step(table.game)
        # Dealing a rematch accepts it for the players with seat tokens. Only users must accept for
        # themselves.
        for player_id in table.tokens.values():
            step = step.then(seating.accept, seat_of_player(table, player_id))
        return table, step.then(lambda game: deal_next(replace(table, game=game), chosen))

    try:
        return games.change(caller, decide)
    except WrongField as error:
        raise InvalidRequest(error.within("position")) from None


def make_moves(games: GameService, caller: Caller, batch: Batch) -> Outcome:
    # The receipt is read before the game, so that the game has that request's moves in it.
    is_too_early = batch.after_key and not games.receipt_of(caller._replace(key=batch.after_key))

    def decide(table: Table, seat: int | None) -> tuple[Table, Step]:
        if is_too_early:
            raise not_carried_out(table)
        return table, turns.make_moves(table.game, require_player(table, seat), batch.moves)

    return games.change(caller, decide, from_copy=True)


def undo_move(games: GameService, caller: Caller) -> Outcome:
    def decide(table: Table, seat: int | None) -> tuple[Table, Step]:
        return table, undo(table.game, require_player(table, seat))

    return games.change(caller, decide)


def resign(games: GameService, caller: Caller) -> Outcome:
    def decide(table: Table, seat: int | None) -> tuple[Table, Step]:
        return table, seating.resign(table.game, require_player(table, seat))

    return games.change(caller, decide)


def preview(games: GameService, caller: Caller, moves: Sequence[Move]) -> list[list[Way]]:
    """What would follow the moves. It works on the player's view, so it can show no hidden card."""
    snapshot, seat = games.look(caller)
    table = snapshot.table
    if caller.if_version not in (None, table.version):
        raise stale_version(table)
    table.game.require_turn(require_player(table, seat))
    view = table.game.view()
    if view.must_draw:
        raise why_not(view, END_TURN)
    position = view_after(view, moves).position
    if END_TURN in moves or not position.hand:
        return []
    return look_ahead(view.rules, position, most=PREVIEW_POSITIONS)


def hint(games: GameService, caller: Caller) -> tuple[Move, ...]:
    snapshot, seat = games.look(caller)
    table = snapshot.table
    game, seat = table.game, require_player(table, seat)
    if not game.rules.hints and sum(player.is_active_human for player in game.players) > 1:
        raise Refusal("hints_off", "This game is played without hints.")
    game.require_turn(seat)
    may_go_on = partial(may_think_long, games.rate_limiter, caller)
    return bot_moves("hard", table.game, table.seed, may_go_on)


def may_think_long(rate_limiter: RateLimiter, caller: Caller) -> bool:
    return rate_limiter.allows("long hint", caller.client, LONG_HINT_COST)
