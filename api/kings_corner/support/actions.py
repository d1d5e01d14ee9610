"""What an app's support staff can do to a game."""

from functools import partial

from kings_corner.frozen import replace
from kings_corner.games.change import Decision, Deletion, Outcome
from kings_corner.games.hosting import PlayerToken, remove_waiting_player
from kings_corner.games.identity import (
    make_token,
    seat_of,
    seat_of_player,
    token_secret,
)
from kings_corner.games.renaming import rename_everywhere, rename_in_past
from kings_corner.games.service import GameService
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller, no_such_game
from kings_corner.infra.ids import digest
from kings_corner.infra.redis.database import even_if_full
from kings_corner.infra.redis.rewrites import request_rewrite
from kings_corner.refusal import Refusal, unless_refused
from kings_corner.replays.store import KeptGames, name_in_kept
from kings_corner.rules import seating
from kings_corner.rules.step import Step


@even_if_full()
def delete_game(games: GameService, kept: KeptGames, caller: Caller) -> None:
    """Delete the game and what is kept of it for its users. Either may be gone already."""
    was_there = False
    with unless_refused("game_not_found"):
        was_there = bool(games.change(caller, lambda table, seat: Deletion()))
    was_kept = kept.delete(caller.game_id)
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


def rename_player(
    games: GameService, kept: KeptGames, caller: Caller, player_id: str, name: str
) -> Outcome:
    """Rename the player in the game and in its kept ending. Either may be gone already."""
    outcome = None
    with unless_refused("game_not_found"):
        outcome = games.change(
            caller, lambda t, _: (t, rename_everywhere(games, t, player_id, name))
        )
    if outcome and (seat := outcome.table.game.seat_of(player_id)) is not None:
        name = outcome.table.game.players[seat].name
    kept.alter(caller.game_id, partial(name_in_kept, player_id, name))
    if not outcome:
        if (ending := kept.ending(caller.game_id)) is None:
            raise no_such_game()
        name = ending.game.players[seat_of_player(ending, player_id)].name
        rename_in_past(games, ending.id, player_id, name)
        outcome = Outcome(ending)
    request_rewrite(games.database)
    return outcome


def replace_token(games: GameService, caller: Caller, player_id: str) -> tuple[PlayerToken, bool]:
    """Give a seat a new token. Returns it, and whether the request was a repeat."""
    token = make_token(f"{caller.token}:{token_secret(caller)}", caller.game_id, player_id)

    def decide(table: Table, _: int | None) -> Decision:
        if table.game.players[seat_of_player(table, player_id)].bot or player_id in table.users:
            raise Refusal("no_seat_token", "That seat is a bot's or a user's, and has no token.")
        others = {hashed: id_ for hashed, id_ in table.tokens.items() if id_ != player_id}
        return replace(table, tokens=others | {digest(token): player_id}), Step(table.game)

    outcome = games.change(caller, decide)
    if (seat := seat_of(outcome.table, token)) is None:
        raise Refusal(
            "forbidden",
            "The token that this request made has been withdrawn since.",
            reason="token_withdrawn",
        )
    return PlayerToken(player_id, seat, token), outcome.replayed
