"""Creating, joining, leaving and deleting games."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from kings_corner.rules import seating
from kings_corner.rules.game import MAX_PLAYERS, Game, Player
from kings_corner.rules.options import Rules
from kings_corner.rules.refusal import Refusal
from kings_corner.rules.step import Step
from kings_corner.rules.terms import Level
from kings_corner.service.identity import (
    Caller,
    digest,
    make_token,
    new_id,
    no_such_game,
    require_host,
    require_player,
    seat_of,
    token_secret,
)
from kings_corner.service.receipts import key_reused
from kings_corner.service.tables import Outcome, Tables
from kings_corner.store.database import StoreUnavailable
from kings_corner.store.reservations import Reservation, Reservations
from kings_corner.store.table import Table

MAX_LOBBY_EVENTS = 200  # joins and leaves, so that churn cannot grow a log for ever


class NewPlayer(NamedTuple):
    name: str = ""
    bot: Level | None = None


@dataclass(frozen=True)
class NewGame:
    players: Sequence[NewPlayer] = (NewPlayer(),)
    max_players: int = MAX_PLAYERS
    rules: Rules = Rules()  # noqa: RUF009 - frozen
    turn_seconds: int | None = None
    listed: bool = False
    seed: str | None = None


class PlayerToken(NamedTuple):
    player_id: str
    seat: int
    token: str


class Admission(NamedTuple):
    outcome: Outcome
    tokens: list[PlayerToken]


class Hosting:
    def __init__(self, tables: Tables, reservations: Reservations) -> None:
        self._tables, self._reservations = tables, reservations

    def create(self, caller: Caller, wanted: NewGame) -> Admission:
        secret = token_secret(caller)
        reservation = Reservation(new_id(), caller.fingerprint)
        if caller.key:
            reservation = self._reservations.reserve(caller.receipt_id, reservation)
            if reservation.fingerprint != caller.fingerprint:
                raise key_reused()
        caller = caller._replace(game_id=reservation.game_id)
        outcome = None if reservation.created else self._open(caller, wanted, secret)
        if outcome is None:  # an earlier attempt with this key made the game
            snapshot, _ = self._tables.look(caller, receipt_id=caller.receipt_id)
            outcome = self._tables.replay(caller, snapshot)
            if outcome is None:
                raise no_such_game()
        if caller.key and not reservation.created:
            with suppress(StoreUnavailable):
                self._reservations.complete(caller.receipt_id, reservation)
        return _admission(outcome, wanted.players, secret)

    def join(self, caller: Caller, wanted: NewPlayer) -> Admission:
        secret = token_secret(caller)

        def decide(table: Table, seat: int | None) -> tuple[Table, Step]:
            if wanted.bot:
                require_host(table, seat, "add a bot")
            player = Player(new_id(8), *wanted)
            step = seating.join(table.game, player)
            if table.version >= MAX_LOBBY_EVENTS:
                raise Refusal("game_full", "Too many players have come and gone. Start a new game.")
            tokens = table.tokens | _hashed_tokens(table.id, [player], secret)
            return replace(table, tokens=tokens, listed=_still_listed(table)), step

        outcome = self._tables.change(caller if wanted.bot else caller._replace(token=None), decide)
        return _admission(outcome, [wanted], secret)

    def remove_player(self, caller: Caller, player_id: str) -> None:
        def decide(table: Table, seat: int | None) -> tuple[Table, Step] | None:
            leaving = table.game.seat_of(player_id)
            if require_player(table, seat) != leaving:
                require_host(table, seat, "remove another player")
            if leaving is None:
                raise Refusal("not_found", "There is no such player in this game.")
            step = seating.leave(table.game, leaving)
            if step.game.host is None:
                return None
            tokens = {hashed: id_ for hashed, id_ in table.tokens.items() if id_ != player_id}
            return replace(table, tokens=tokens, listed=_still_listed(table)), step

        self._tables.change(caller, decide)

    def delete(self, caller: Caller) -> None:
        def decide(table: Table, seat: int | None) -> None:
            if table.game.host is not None:
                require_host(table, seat, "delete the game")
            table.game.require_status("waiting", "finished")

        self._tables.change(caller, decide)

    def _open(self, caller: Caller, wanted: NewGame, secret: str) -> Outcome | None:
        now = self._tables.games.now(caller.game_id)
        players = [Player(new_id(8), *player) for player in wanted.players]
        table = Table(
            caller.game_id,
            Game(wanted.rules, wanted.max_players),
            _hashed_tokens(caller.game_id, players, secret),
            now,
            listed=wanted.listed,
            seed=wanted.seed,
            turn_seconds=wanted.turn_seconds,
        )
        return self._tables.commit(caller, now, table, seating.join_all(table.game, players))


def _still_listed(table: Table) -> bool:
    """A game that takes no more joins after this change leaves the lobby."""
    return table.listed and table.version + 1 < MAX_LOBBY_EVENTS


def _hashed_tokens(game_id: str, players: list[Player], secret: str) -> dict[str, str]:
    return {digest(make_token(secret, game_id, p.id)): p.id for p in players if not p.bot}


def _admission(outcome: Outcome, wanted: Sequence[NewPlayer], secret: str) -> Admission:
    """Tokens for the humans whom the request seated. On a retry, those that still work."""
    table, tokens = outcome.table, []
    joined = (event["player_id"] for _, _, event in outcome.events if "player_id" in event)
    humans = [id_ for player, id_ in zip(wanted, joined, strict=False) if not player.bot]
    for player_id in humans:
        token = make_token(secret, table.id, player_id)
        if (seat := seat_of(table, token)) is not None:
            tokens.append(PlayerToken(player_id, seat, token))
    if humans and not tokens:
        raise Refusal("forbidden", "The seat that this request took has been given up since.")
    return Admission(outcome._replace(seat=tokens[0].seat) if tokens else outcome, tokens)
