"""What an app's support staff can do to a game."""

from dataclasses import replace
from functools import partial

from kings_corner.games.hosting import PlayerToken, remove_waiting_player
from kings_corner.games.identity import (
    Caller,
    digest,
    make_token,
    no_such_game,
    no_such_player,
    seat_of,
    seat_of_player,
    token_secret,
)
from kings_corner.games.service import Decision, Deletion, GameService, Outcome
from kings_corner.games.store.names import rewrite_names
from kings_corner.games.store.table import Table
from kings_corner.infra.redis.database import even_if_full
from kings_corner.infra.redis.rewrites import request_rewrite
from kings_corner.refusal import Refusal, unless_refused
from kings_corner.replays.store import KeptGames
from kings_corner.rules import seating
from kings_corner.rules.game import Game
from kings_corner.rules.step import Step


@even_if_full()
def delete_game(games: GameService, caller: Caller) -> None:
    """With what is kept of it, which may be all that is left."""
    was_there = False
    with unless_refused("game_not_found"):
        was_there = bool(games.change(caller, lambda table, seat: Deletion()))
    was_kept = KeptGames(games.database).delete(caller.game_id)
    request_rewrite(games.database)
    if not (was_there or was_kept):
        raise no_such_game()


def remove_player(games: GameService, caller: Caller, player_id: str) -> None:
    def decide(table: Table, _: int | None) -> Decision:
        seat = seat_of_player(table, player_id)
        if table.game.status == "waiting":
            return remove_waiting_player(games, table, seat, "removed")
        if table.game.players[seat].resigned:
            return table, Step(table.game)
        return table, seating.resign(table.game, seat)

    games.change(caller, decide)


def rename_player(games: GameService, caller: Caller, player_id: str, name: str) -> Outcome:
    """Also in what is kept of the game, which may be all that is left."""
    kept, outcome = KeptGames(games.database), None
    with unless_refused("game_not_found"):
        outcome = games.change(caller, lambda t, _: (t, renamed(games, t, player_id, name)))
    if outcome and (seat := outcome.table.game.seat_of(player_id)) is not None:
        name = outcome.table.game.players[seat].name
    kept.alter(caller.game_id, partial(name_in_kept, player_id, name))
    if not outcome:
        if (ending := kept.ending(caller.game_id)) is None:
            raise no_such_game()
        name = ending.game.players[seat_of_player(ending, player_id)].name
        rewrite_names(games.database, ending.id, player_id, name)
        outcome = Outcome(ending)
    request_rewrite(games.database)
    return outcome


def replace_token(games: GameService, caller: Caller, player_id: str) -> tuple[PlayerToken, bool]:
    """The new token, and whether this is a repeat."""
    token = make_token(f"{caller.token}:{token_secret(caller)}", caller.game_id, player_id)

    def decide(table: Table, _: int | None) -> Decision:
        if table.game.players[seat_of_player(table, player_id)].bot or player_id in table.users:
            raise Refusal("no_seat_token", "That seat is a bot's or a user's, and has no token.")
        others = {hashed: id_ for hashed, id_ in table.tokens.items() if id_ != player_id}
        return replace(table, tokens=others | {digest(token): player_id}), Step(table.game)

    outcome = games.change(caller, decide)
    if (seat := seat_of(outcome.table, token)) is None:
        raise Refusal("forbidden", "The token that this request made has been withdrawn since.")
    return PlayerToken(player_id, seat, token), outcome.replayed


def renamed(games: GameService, table: Table, player_id: str, name: str) -> Step:
    """The past is rewritten first. If a change gets in before the commit, it is done again."""
    game, seat = table.game, table.game.seat_of(player_id)
    name = name or _unused_name(game, seat)
    if not rewrite_names(games.database, table.id, player_id, name):
        raise no_such_player()
    return Step(game) if seat is None else seating.rename(game, seat, name)


def name_in_kept(player_id: str, name: str, ending: Table) -> Table:
    if (seat := ending.game.seat_of(player_id)) is None:
        return ending
    name = name or _unused_name(ending.game, seat)
    return replace(ending, game=ending.game.with_player(seat, name=name))


def _unused_name(game: Game, seat: int | None) -> str:
    return seating.unused_name(game, seat is not None and bool(game.players[seat].bot))
