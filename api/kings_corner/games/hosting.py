"""Creating, joining, leaving and deleting games."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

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
from kings_corner.games.receipts import key_reused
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

MAX_LOBBY_EVENTS = 200  # joins and leaves, so that churn cannot grow a log for ever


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
        )


class PlayerToken(NamedTuple):
    player_id: str
    seat: int
    token: str


class Admission(NamedTuple):
    outcome: Outcome
    tokens: list[PlayerToken]


class Hosting:
    def __init__(self, games: GameService, reservations: Reservations) -> None:
        self._games, self._reservations = games, reservations

    def create(self, caller: Caller, wanted: NewGame) -> Admission:
        """A user's own seat is the one in `wanted` that has their ID."""
        secret = token_secret(caller)
        reservation = Reservation(new_id(), caller.fingerprint)
        if not self._reservations.has(caller.receipt_id):
            self._games.quota.spend(caller, state_key(reservation.game_id))
        if caller.key:
            reservation = self._reservations.reserve(caller.receipt_id, reservation)
            if reservation.fingerprint != caller.fingerprint:
                raise key_reused()

        def decide(table: Table, _: int | None) -> Decision:
            if table.version:  # an earlier attempt made it, and its receipt has lapsed
                raise no_such_game()
            seats = [self._named(caller, self._followed(caller, p)) for p in wanted.players]
            _require_each_user_once(seats)
            players = [_player(caller, seat) for seat in seats]
            for player, as_wanted in zip(players, seats, strict=True):
                table = _admitted(table, player, as_wanted, secret)
            if caller.user and table.tokens:
                own = next(id_ for id_, user in table.users.items() if user == caller.user)
                table = replace(table, token_holder=own)
            return table, seating.join_all(table.game, players)

        new = None if reservation.created else partial(wanted.table, reservation.game_id)
        outcome = self._games.change(caller.sent_to(reservation.game_id), decide, new=new)
        if caller.key and not reservation.created:
            with suppress(StoreUnavailable):
                self._reservations.complete(caller.receipt_id, reservation)
        return _admission(caller, outcome, wanted.players, secret)

    def join(self, caller: Caller, wanted: NewPlayer) -> Admission:
        """Seat the caller, or for the host a bot or an invited user."""
        is_for_other = bool(wanted.bot) or wanted.user_id not in ("", caller.user)
        if not is_for_other:
            caller, wanted = caller._replace(token=None), wanted._replace(user_id=caller.user or "")
        secret, wanted = token_secret(caller), self._named(caller, self._followed(caller, wanted))
        spend_once = cache(partial(self._games.quota.spend, caller, state_key(caller.game_id)))

        def decide(table: Table, seat: int | None) -> tuple[Table, Step]:
            if is_for_other:
                _require_inviter(caller, table, seat, wanted)
            if wanted.user_id and (theirs := table.seat_of_user(wanted.user_id)) is not None:
                kept = (
                    Step(table.game)
                    if is_for_other
                    else seating.accept(table.game, theirs, wanted.name)
                )
                return table, kept
            if table.is_matchmaking:
                raise CannotJoin()
            if wanted.needs_token and table.seats_only_users:
                raise only_users()
            player = _player(caller, wanted)
            step = seating.join(table.game, player)
            if table.version >= MAX_LOBBY_EVENTS:
                raise Refusal("game_full", "Too many players have come and gone. Start a new game.")
            spend_once()
            return replace(
                _admitted(table, player, wanted, secret), listed=_still_listed(table)
            ), step

        outcome = self._games.change(caller._replace(needs_token=is_for_other), decide)
        return _admission(caller, outcome, [wanted], secret)

    def remove_player(self, caller: Caller, player_id: str) -> None:
        def decide(table: Table, seat: int | None) -> Decision:
            players, leaving = table.game.players, table.game.seat_of(player_id)
            asking = require_player(table, seat)
            is_absent = leaving is not None and not players[leaving].ready
            if asking != leaving and not (is_absent and players[asking].ready):
                require_host(table, seat, "remove another player")
            leaving = seat_of_player(table, player_id)
            reason = seating.own_reason(table.game, leaving) if leaving == asking else "removed"
            return remove_waiting_player(self._games, table, leaving, reason)

        self._games.change(caller, decide)

    def delete(self, caller: Caller) -> None:
        """A user's running game against bots is first resigned, so that it counts as a loss."""

        def decide(table: Table, seat: int | None) -> Decision:
            if (game := table.without_the_erased).host is not None:
                require_host(replace(table, game=game), seat, "delete the game")
            is_alone = caller.user and sum(not player.bot for player in game.players) == 1
            if is_alone and game.status in ("playing", "between_rounds"):
                return table, seating.resign(table.game, require_player(table, seat))
            game.require_status("waiting", "finished")
            return Deletion()

        if self._games.change(caller, decide).events:
            self._games.change(caller._replace(if_version=None), decide)

    def _followed(self, caller: Caller, player: NewPlayer) -> NewPlayer:
        """An invitation to a guest who has since signed in goes to their account."""
        if player.user_id in ("", caller.user):
            return player
        return player._replace(user_id=self._games.slots.users.current_id(player.user_id))

    def _named(self, caller: Caller, player: NewPlayer) -> NewPlayer:
        """Users may call themselves anything. Others cannot rename one who has a name."""
        if player.name and player.user_id == caller.user:
            return player
        return player._replace(name=self._games.slots.users.name_of(player.user_id) or player.name)


def remove_waiting_player(
    games: GameService, table: Table, seat: int, reason: LeaveReason
) -> Decision:
    """The decision to take a player from a waiting game, which goes with its last ready human."""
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
    """A request can name one user twice, by their account and by the guest that they were."""
    users = [seat.user_id for seat in seats if seat.user_id]
    if len(set(users)) < len(users):
        raise CannotInvite("")


def _still_listed(table: Table) -> bool:
    """A game that takes no more joins after this change leaves the lobby."""
    return table.listed and table.version + 1 < MAX_LOBBY_EVENTS


def _player(caller: Caller, wanted: NewPlayer) -> Player:
    return Player(new_id(8), wanted.name, wanted.bot, ready=wanted.user_id in ("", caller.user))


def _admitted(table: Table, player: Player, wanted: NewPlayer, secret: str) -> Table:
    """The table with the player's user, or else with their token."""
    if wanted.user_id:
        return replace(table, users=table.users | {player.id: wanted.user_id})
    if player.bot:
        return table
    hashed = digest(make_token(secret, table.id, player.id))
    return replace(table, tokens=table.tokens | {hashed: player.id})


def _require_inviter(caller: Caller, table: Table, seat: int | None, wanted: NewPlayer) -> None:
    require_host(table, seat, "add a bot" if wanted.bot else "invite a player")
    if wanted.user_id and not caller.user:
        raise Refusal("forbidden", "Only a host who is a user may invite a user.")


def _admission(
    caller: Caller, outcome: Outcome, wanted: Sequence[NewPlayer], secret: str
) -> Admission:
    """Tokens for the humans whom the request seated. On a retry, those that still work."""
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
