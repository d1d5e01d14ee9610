"""Joining, leaving, resigning and sitting down again."""

from collections.abc import Container
from itertools import count

from kings_corner.frozen import replace
from kings_corner.refusal import Refusal
from kings_corner.rules.dealing import next_dealer
from kings_corner.rules.game import MAX_PLAYERS, MIN_PLAYERS, Game, Player
from kings_corner.rules.scoring import end_game
from kings_corner.rules.step import Event, Step, happened
from kings_corner.rules.terms import GameEnd, LeaveReason

_DEFAULT_NAMES = {f"{kind} {n + 1}" for kind in ("Player", "Bot") for n in range(MAX_PLAYERS + 1)}
_DEFAULT_NAMES.add("Player")


def join(game: Game, player: Player, reserved_names: frozenset[str] = frozenset()) -> Step:
    """Seat a player. One with an empty name gets a "Player N" or "Bot N" that nobody has."""
    game.require_status("waiting")
    seat = len(game.players)
    if seat >= game.max_players:
        detail = f"All {game.max_players} seats are taken."
        raise Refusal("game_full", detail, reason="seats", max=game.max_players)
    if not player.name:
        player = replace(player, name=unused_name(game, bool(player.bot), reserved_names))
    joined = Event(type="player_joined", seat=seat, player_id=player.id, name=player.name)
    if not player.ready:
        joined["ready"] = False
    return happened(replace(game, players=(*game.players, player)), joined)


def unused_name(game: Game, for_bot: bool = False, reserved: frozenset[str] = frozenset()) -> str:
    taken = reserved | {player.name for player in game.players}
    names = (f"{'Bot' if for_bot else 'Player'} {number}" for number in count(1))
    return next(name for name in names if name not in taken)


def is_default_name(name: str) -> bool:
    """Whether it has the form of an `unused_name`, or is the "Player" of someone with no seat."""
    return name in _DEFAULT_NAMES


def rename(game: Game, seat: int, name: str) -> Step:
    return happened(
        game.with_player(seat, name=name),
        Event(type="player_renamed", seat=seat, player_id=game.players[seat].id, name=name),
    )


def accept(game: Game, seat: int, name: str = "") -> Step:
    """Take the seat that was kept for a player. Nothing happens if they have it already."""
    player = game.players[seat]
    if player.ready:
        return Step(game)
    name = name or player.name
    return happened(
        game.with_player(seat, ready=True, name=name),
        Event(type="player_ready", seat=seat, player_id=player.id, name=name),
    )


def join_all(game: Game, players: list[Player]) -> Step:
    step = Step(game)
    for player in players:
        step = step.then(join, player, frozenset(other.name for other in players))
    return step


def own_reason(game: Game, seat: int) -> LeaveReason:
    """For a player who goes of their own accord."""
    return "left" if game.players[seat].ready else "declined"


def leave(game: Game, seat: int, reason: LeaveReason) -> Step:
    game.require_status("waiting")
    return happened(
        replace(game, players=game.players[:seat] + game.players[seat + 1 :]),
        Event(type="player_left", seat=seat, player_id=game.players[seat].id, reason=reason),
    )


def resign(game: Game, seat: int, if_one_is_left: GameEnd = "last_player") -> Step:
    """Give a seat up to a bot, and end the game if that leaves no contest."""
    game.require_status("playing", "between_rounds")
    game = game.with_player(seat, resigned=True)
    step = happened(game, Event(type="player_resigned", seat=seat, player_id=game.players[seat].id))
    if sum(not player.resigned for player in game.players) == 1:
        return step.then(end_game, if_one_is_left)
    return step.then(end_game, "abandoned") if game.host is None else step


def rematch(game: Game, invited: Container[str] = (), same_seats: bool = False) -> Step:
    """A new game for the unresigned players, with whoever would deal next sitting last.

    The players whose IDs are `invited` have yet to accept. With `same_seats`, nobody moves.
    """
    game.require_status("finished")
    last = len(game.players) - 1 if same_seats else next_dealer(game)
    staying = [game.players[seat] for seat in game.seats_from(last)]
    players = [
        Player(p.id, p.name, p.bot, ready=p.id not in invited) for p in staying if not p.resigned
    ]
    return join_all(Game(game.rules, max(len(players), MIN_PLAYERS)), players[1:] + players[:1])
