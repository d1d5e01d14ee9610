"""Creating, joining, leaving and deleting games."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from kings_corner.frozen import replace
from kings_corner.games.change import Decision, Deletion, Outcome
from kings_corner.games.identity import (
    make_token,
    require_host,
    require_player,
    seat_of,
    seat_of_caller,
    seat_of_player,
    token_secret,
)
from kings_corner.games.receipts import inherit_reservation, key_reused
from kings_corner.games.refusals import CannotInvite, CannotJoin, only_users, seat_given_up
from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.reservations import Reservation, Reservations
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller, no_such_game
from kings_corner.infra.ids import digest, new_id
from kings_corner.infra.redis.errors import StoreUnavailable
from kings_corner.refusal import Refusal
from kings_corner.rules import seating
from kings_corner.rules.game import USUAL_PLAYERS, Game, Player
from kings_corner.rules.options import Rules
from kings_corner.rules.step import Step
from kings_corner.rules.terms import LeaveReason, Level

# A waiting game takes no more joins after this many events, or players who keep joining and leaving
# could grow its log for ever.
MAX_LOBBY_EVENTS = 200


class NewPlayer(NamedTuple):
    name: str = ""
    bot: Level | None = None
    user_id: str = ""

    @property
    def needs_token(self) -> bool:
        return not (self.bot or self.user_id)


@dataclass(frozen=True)
class NewGame:
    players: Sequence[NewPlayer] = (NewPlayer(),)
    max_players: int = USUAL_PLAYERS
    rules: Rules = Rules()  # noqa: RUF009 - frozen
    turn_seconds: int | None = None
    listed: bool = False
    seed: str | None = None
    auto_deal: bool = False
    bank_seconds: int | None = None
    tag: str | None = None

    def table(self, game_id: str, now: int) -> Table:
        return Table(
            game_id,
            Game(self.rules, self.max_players),
            {},
            now,
            listed=self.listed,
            seed=self.seed,
            turn_seconds=self.turn_seconds,
            auto_deal=self.auto_deal,
            bank_seconds=self.bank_seconds,
            tag=self.tag,
        )


class PlayerToken(NamedTuple):
    player_id: str
    seat: int
    token: str


class Admission(NamedTuple):
    """The outcome of creating or joining a game, with the seat tokens that it gave out."""

    outcome: Outcome
    tokens: list[PlayerToken]


class Hosting:
    def __init__(self, games: GameService, reservations: Reservations) -> None:
        self._games, self._reservations = games, reservations

    def create(self, caller: Caller, wanted: NewGame) -> Admission:
        """Create a game. If the caller is a user, `wanted` must have a seat with their user ID.

        The idempotency key first reserves a game ID, so that a retry arrives at the same game.
        """
        inherit_reservation(caller, self._games.slots.users, self._reservations)
        secret = token_secret(caller)
        reservation = Reservation(new_id(), caller.fingerprint)
        if not self._reservations.get(caller.receipt_id):
            self._games.quota.spend(caller, state_key(reservation.game_id))
        if caller.key:
            reservation = self._reservations.reserve(caller.receipt_id, reservation)
            if reservation.fingerprint != caller.fingerprint:
                raise key_reused()

        def decide(table: Table, _: int | None) -> Decision:
            if table.version:  # an earlier attempt made the game, and its receipt has expired
                raise no_such_game()
            seats = [self._as_known(caller, player) for player in wanted.players]
            _require_each_user_once(seats)
            players = [_player(caller, seat) for seat in seats]
            for player, as_wanted in zip(players, seats, strict=True):
                table = _with_identity(table, player, as_wanted, secret)
            if caller.user and table.tokens:
                own = next(id_ for id_, user in table.users.items() if user == caller.user)
                table = replace(table, token_holder=own)
            return table, seating.join_all(table.game, players)

        new = None if reservation.created else partial(wanted.table, reservation.game_id)
        outcome = self._games.change(caller.for_game(reservation.game_id), decide, new=new)
        if caller.key and not reservation.created:
            with suppress(StoreUnavailable):
                self._reservations.complete(caller.receipt_id, reservation)
        return _admission(caller, outcome, wanted.players, secret)

    def join(self, caller: Caller, wanted: NewPlayer) -> Admission:
        """Seat the caller. The host can instead add a bot or invite a user."""
        wanted = self._with_current_id(caller, wanted)
        is_for_other = bool(wanted.bot) or wanted.user_id not in ("", caller.user)
        if not is_for_other:
            caller, wanted = caller._replace(token=None), wanted._replace(user_id=caller.user or "")
        secret, wanted = token_secret(caller), self._with_chosen_name(caller, wanted)
        # `decide` runs again after a lost race, but the request must count only once.
        spend_once = cache(partial(self._games.quota.spend, caller, state_key(caller.game_id)))

        def decide(table: Table, seat: int | None) -> tuple[Table, Step]:
            if is_for_other:
                _require_inviter(caller, table, seat, wanted)
            if wanted.user_id and (theirs := table.seat_of_user(wanted.user_id)) is not None:
                if is_for_other:  # the user is already seated or invited
                    return table, Step(table.game)
                return table, seating.accept(table.game, theirs, wanted.name)
            if table.is_matchmaking:
                raise CannotJoin()
            if wanted.needs_token and table.seats_only_users:
                raise only_users()
            player = _player(caller, wanted)
            step = seating.join(table.game, player)
            if table.version >= MAX_LOBBY_EVENTS:
                raise Refusal(
                    "game_full",
                    "Too many players have come and gone. Start a new game.",
                    reason="joins",
                )
            spend_once()
            joined = _with_identity(table, player, wanted, secret)
            return replace(joined, listed=_still_listed(table)), step

        outcome = self._games.change(caller._replace(needs_token=is_for_other), decide)
        return _admission(caller, outcome, [wanted], secret)

    def remove_player(self, caller: Caller, player_id: str) -> None:
        def decide(table: Table, seat: int | None) -> Decision:
            players, leaving = table.game.players, table.game.seat_of(player_id)
            asking = require_player(table, seat)
            is_only_invited = leaving is not None and not players[leaving].ready
            if asking != leaving and not (is_only_invited and players[asking].ready):
                require_host(table, seat, "remove_player")
            leaving = seat_of_player(table, player_id)
            reason = seating.own_reason(table.game, leaving) if leaving == asking else "removed"
            return remove_waiting_player(self._games, table, leaving, reason)

        self._games.change(caller, decide)

    def delete(self, caller: Caller) -> None:
        """Delete a game that is waiting or finished.

        A user may also delete a running game against bots. That takes two changes: the first
        resigns, so that the game counts as a loss, and the second deletes.
        """

        def decide(table: Table, seat: int | None) -> Decision:
            if (game := table.without_the_erased).host is not None:
                require_host(replace(table, game=game), seat, "delete")
            is_alone = caller.user and sum(not player.bot for player in game.players) == 1
            if is_alone and game.status in ("playing", "between_rounds"):
                return table, seating.resign(table.game, require_player(table, seat))
            game.require_status("waiting", "finished")
            return Deletion()

        if self._games.change(caller, decide).events:
            self._games.change(caller._replace(if_version=None), decide)

    def _as_known(self, caller: Caller, player: NewPlayer) -> NewPlayer:
        return self._with_chosen_name(caller, self._with_current_id(caller, player))

    def _with_current_id(self, caller: Caller, player: NewPlayer) -> NewPlayer:
        """An invitation to a guest who has since signed in goes to their account."""
        if player.user_id in ("", caller.user):
            return player
        return player._replace(user_id=self._games.slots.users.current_id(player.user_id))

    def _with_chosen_name(self, caller: Caller, player: NewPlayer) -> NewPlayer:
        """Users may give their own seat any name. Nobody else can override a user's chosen name."""
        if player.name and player.user_id == caller.user:
            return player
        return player._replace(name=self._games.slots.users.name_of(player.user_id) or player.name)


def remove_waiting_player(
    games: GameService, table: Table, seat: int, reason: LeaveReason
) -> Decision:
    """Decide to take a player out of a waiting game, or to delete it if no ready human is left."""
    step = seating.leave(table.game, seat, reason)
    if step.game.host is None:
        return Deletion(reason)
    if kind := games.slots.kind_of(table):
        decision = kind.after_leaving(table, seat, step, reason)
        if isinstance(decision, Deletion):
            return decision
        table, step = decision
    player_id = table.game.players[seat].id
    tokens = {hashed: id_ for hashed, id_ in table.tokens.items() if id_ != player_id}
    return replace(table, tokens=tokens, listed=_still_listed(table)), step


def _require_each_user_once(seats: Sequence[NewPlayer]) -> None:
    """Two different IDs in a request can be one user: their account, and the guest they were."""
    users = [seat.user_id for seat in seats if seat.user_id]
    if len(set(users)) < len(users):
        raise CannotInvite("")


def _still_listed(table: Table) -> bool:
    """A game leaves the lobby with the event that brings it to `MAX_LOBBY_EVENTS`."""
    return table.listed and table.version + 1 < MAX_LOBBY_EVENTS


def _player(caller: Caller, wanted: NewPlayer) -> Player:
    return Player(new_id(8), wanted.name, wanted.bot, ready=wanted.user_id in ("", caller.user))


def _with_identity(table: Table, player: Player, wanted: NewPlayer, secret: str) -> Table:
    """The table with a record of who may act for the player: a user, or a token's hash."""
    if wanted.user_id:
        return replace(table, users=table.users | {player.id: wanted.user_id})
    if player.bot:
        return table
    hashed = digest(make_token(secret, table.id, player.id))
    return replace(table, tokens=table.tokens | {hashed: player.id})


def _require_inviter(caller: Caller, table: Table, seat: int | None, wanted: NewPlayer) -> None:
    require_host(table, seat, "add_bot" if wanted.bot else "invite")
    if wanted.user_id and not caller.user:
        raise Refusal(
            "forbidden", "Only a host who is a user may invite a user.", reason="host_not_user"
        )


def _admission(
    caller: Caller, outcome: Outcome, wanted: Sequence[NewPlayer], secret: str
) -> Admission:
    """Add the tokens of the humans whom the request seated. A retry gets those that still work."""
    table, tokens = outcome.table, []
    joined = (event["player_id"] for _, _, event in outcome.events if "player_id" in event)
    for player, player_id in zip(wanted, joined, strict=False):
        token = make_token(secret, table.id, player_id)
        if player.needs_token and (seat := seat_of(table, token)) is not None:
            tokens.append(PlayerToken(player_id, seat, token))
    seat = tokens[0].seat if tokens and not caller.user else seat_of_caller(table, caller)
    if seat is None:
        raise seat_given_up()
    return Admission(outcome._replace(seat=seat), tokens)
