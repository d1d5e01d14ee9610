"""What is stored for a game: its table, its events and its receipts. Times are Unix ms."""

from collections.abc import Iterable
from hashlib import sha1
from typing import NamedTuple

import msgspec

from kings_corner.frozen import replace
from kings_corner.games.store.formats import ADDITIONS, Decoder, shed_unused
from kings_corner.infra.redis.errors import DamagedGame, StoreUnavailable
from kings_corner.rules.arrangement import Arrangement
from kings_corner.rules.cards import DECK, Card
from kings_corner.rules.game import Game
from kings_corner.rules.step import Event, EventType, RoundResult
from kings_corner.rules.terms import Level

FORMAT = max(ADDITIONS)  # the newest that this release reads


class SeatRating(msgspec.Struct, frozen=True):
    """A player's rating in a rated game, as it was at the deal."""

    id: str
    value: int
    is_provisional: bool
    unrated_against: tuple[str, ...] = ()  # the IDs of the players whom they have met too often
    is_no_show: bool = False


class Table(msgspec.Struct, frozen=True, eq=False):
    """A game as the rules know it, with all that the service adds: ID, tokens, clock and so on.

    A table is equal only to itself, so that what is worked out from one can be cached cheaply.
    """

    id: str
    game: Game
    tokens: dict[str, str]  # maps a seat token's hash to its player's ID
    created_at: int
    version: int = 0  # how many events are in the log
    expires_at: int = 0
    listed: bool = False
    seed: str | None = None
    turn_seconds: int | None = None
    deadline: int | None = None
    ended_at: int | None = None
    rematch_id: str | None = None
    is_rematch: bool = False
    # Maps a player's ID to their user's. Players who have left stay in it, so that their names can
    # still be erased from the log.
    users: dict[str, str] = {}
    auto_deal: bool = False
    quick_match: bool = False
    stand_in: Level | None = None  # the level of the bots that fill a quick match's empty seats
    bank_seconds: int | None = None  # what each human's time bank starts at
    bank_frozen: bool = False  # this turn was put off by `found_late`, and costs no bank
    # If a user created the game and was given other seats' tokens, this is that user's player ID.
    token_holder: str | None = None
    # In a rematch, the player IDs of the users who have done nothing since the deal.
    absent: tuple[str, ...] = ()
    opening: Arrangement | None = None  # the position of round 1, from which a rematch starts too
    rated: bool = False
    ratings: dict[str, SeatRating] = {}  # by player ID
    unrated_reason: str | None = None  # why a table that waited as a rated one was not dealt as one
    tag: str | None = None  # the app's own label
    avatars: dict[str, str] = {}  # by player ID
    # Maps the ID of each merged guest to their account's, which may repeat the guest's requests.
    merged_guests: dict[str, str] = {}
    # These two describe the stored state from which the table was read, and are not fields of it.
    format: int = 1  # never falls, because the log keeps its events
    state_hash: str = ""  # the SHA-1 of the stored state

    @property
    def in_lobby(self) -> bool:
        game = self.game
        return self.listed and game.status == "waiting" and len(game.players) < game.max_players

    @property
    def is_matchmaking(self) -> bool:
        return self.quick_match and self.game.status == "waiting"

    @property
    def seats_only_users(self) -> bool:
        """Whether only users may join, because all its humans are users and strangers can find it.

        A banned or blocked user could otherwise join it without their token. Strangers find a
        listed game in the lobby, and a rematch by watching the game before it.
        """
        return (self.listed or self.is_rematch) and bool(self.users) and not self.tokens

    @property
    def is_anyones_deal(self) -> bool:
        """Whether the first deal need not wait for the host, who may have gone."""
        return self.is_rematch or (self.listed and not self.in_lobby)

    @property
    def without_the_erased(self) -> Game:
        """The game, with erased users marked as resigned. They are humans with no token or user."""
        game, present = self.game, {*self.tokens.values(), *self.users}
        for seat, player in enumerate(game.players):
            if not player.bot and player.id not in present:
                game = game.with_player(seat, resigned=True)
        return game

    @property
    def seated_users(self) -> list[str]:
        """The users who have a seat. Unlike `users`, it omits those who left before the deal."""
        return [self.users[player.id] for player in self.game.players if player.id in self.users]

    def opening_for(self, players: int) -> Arrangement | None:
        """The chosen position, if there is one and it has a hand for each of so many players."""
        return self.opening if self.opening and len(self.opening.hands) == players else None

    def seat_of_user(self, user: str) -> int | None:
        players = enumerate(self.game.players)
        return next((seat for seat, p in players if self.users.get(p.id) == user), None)


class Logged(NamedTuple):
    """An event in the log. `seq` is its position there, counting from 1, and so is not stored."""

    seq: int
    at: int
    event: Event


class Receipt(NamedTuple):
    """What an idempotency key was used for, and enough to answer the same again."""

    fingerprint: str
    after: int  # the game's version before the request
    events: int  # how many events the request caused
    drawn: Card | None
    at: int


class _Stored(msgspec.Struct):
    format: int
    table: msgspec.Raw = msgspec.Raw()


encode = msgspec.json.Encoder().encode
decode_state = Decoder(Table)
decode_event = Decoder(tuple[int, Event])
decode_result = Decoder(RoundResult)
decode_receipt = Decoder(Receipt)
_decode_stored = msgspec.json.Decoder(_Stored).decode
_DECK = frozenset(DECK)


def encode_table(table: Table, events: Iterable[EventType] = ()) -> bytes:
    """Encode the state in the lowest format that holds both it and the `events` logged with it."""
    plain = msgspec.to_builtins(table)
    del plain["format"], plain["state_hash"]
    return encode({"format": max(table.format, shed_unused(plain, events)), "table": plain})


def decode_table(data: bytes) -> Table:
    try:
        stored = _decode_stored(data)
        if stored.format > FORMAT:
            # A 503, because during an upgrade the retry may reach an instance that can read it.
            raise StoreUnavailable(
                "This game was saved by a newer version of the service.", reason="newer_format"
            )
        table = decode_state(bytes(stored.table), stored.format)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise DamagedGame("The state cannot be decoded.") from error
    if round_ := table.game.round:
        left_table = round_.cleared + round_.out_of_play
        places = (*round_.hands, *round_.piles.values(), round_.stock, left_table)
        if sum(map(len, places)) != len(_DECK) or _DECK.difference(*places):
            raise DamagedGame("The round does not hold the 52 cards.")
    return with_stored_hash(table, data)


def with_stored_hash(table: Table, data: bytes) -> Table:
    """The table with the `format` and the `state_hash` of `data`, which is its stored form."""
    state_hash = sha1(data, usedforsecurity=False).hexdigest()
    return replace(table, format=_decode_stored(data).format, state_hash=state_hash)
