"""Reads and writes games in Redis.

A game has four keys: its state, its log of events, its finished rounds, and the receipts of its
idempotency keys. One script reads them all, and another changes them all if the game is still as it
was read.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import msgspec

from kings_corner.games.store import scripts as game_scripts
from kings_corner.games.store.copies import Copies
from kings_corner.games.store.table import (
    Logged,
    Receipt,
    Table,
    decode_event,
    decode_receipt,
    decode_result,
    decode_table,
    encode,
    encode_table,
    with_stored_hash,
)
from kings_corner.infra.redis.database import Database
from kings_corner.infra.redis.errors import DamagedGame, StoreUnavailable
from kings_corner.infra.redis.scripts import Script, named
from kings_corner.rules.step import RoundResult

OUTBOX_SECONDS = 2 * 24 * 3600  # how long an outbox is kept after its last message is added


class ExtraWrite(NamedTuple):
    """A value that a commit writes to another key. It has its own expiry, apart from the game's."""

    value: str
    expires_at: int


@dataclass(slots=True)
class Extras:
    """What a commit or a deletion does besides changing its game, in the same atomic step."""

    values: dict[str, ExtraWrite] = field(default_factory=dict)  # by key
    outbox_messages: dict[str, list[bytes]] = field(default_factory=dict)  # by the outbox's key
    channels: list[str] = field(default_factory=list)  # each gets an empty message
    keep_after_expiry_ms: int = 0  # how long Redis keeps the game after its `expires_at`


class Commit(NamedTuple):
    """A game's next state, and the conditions on which it may be written."""

    table: Table
    events: Sequence[Logged]
    result: RoundResult | None = None  # if these events end a round
    state_hash: str = ""  # of the table on which the change was decided
    receipt_id: str = ""
    receipt: Receipt | None = None
    unless_repeated: bool = False  # fail if another attempt has written this receipt meanwhile
    not_after: int | None = None  # the commit fails if it arrives after this time


class Snapshot(NamedTuple):
    """A game at one instant, by Redis's clock."""

    now: int
    table: Table
    receipt: Receipt | None
    events: list[Logged]
    results: list[RoundResult]


def state_key(game_id: str) -> str:
    """The key of the game's state, and also the channel on which its changes are published."""
    return _keys(game_id)[0]


def log_key(game_id: str) -> str:
    return _keys(game_id)[1]


def key_beside_game(game_id: str, name: str) -> str:
    """A key on the game's shard, for an outbox or anything else that can outlive the game."""
    return f"kc:{{{game_id}}}:{name}"


def retired_id_key(game_id: str) -> str:
    """While this key exists, no game can be created with this ID."""
    return key_beside_game(game_id, "over")


def _keys(game_id: str) -> list[str]:
    # The braces make Redis Cluster keep them on one shard.
    return [f"kc:{{{game_id}}}:{part}" for part in ("state", "log", "rounds", "receipts")]


class GameStore:
    def __init__(self, database: Database, copies: int) -> None:
        self._database = database
        self.copies = Copies(copies)
        self._breaker = database.breaker
        # All the databases of one Redis server share its channels, and one may be a copy of another
        # with the same game IDs. So each message says which database it came from.
        self._sender = f"db{database.number}"

    def now(self, game_id: str = "") -> int:
        """The time on the server that holds the game."""
        return self._database.time_at(state_key(game_id or "clock"))

    def state_hash(self, game_id: str) -> tuple[int, str]:
        """The time, and a hash that shows whether the game has changed without loading it."""
        now, state_hash = self._database.run(game_scripts.STATE_HASH, [state_key(game_id)])
        return now, state_hash.decode()

    def load(
        self,
        game_id: str,
        *,
        receipt_id: str = "",
        after: int = 0,
        limit: int = 0,
        results: bool = False,
    ) -> Snapshot | None:
        """The game with up to `limit` events after seq `after`, or None if there is no such game.

        A negative `after` counts from the end of the log.
        """
        span = (after, after + limit - 1) if limit else ("", "")
        copy = self.copies.pop(game_id)
        now, state, logged, scored, receipt, events, rounds = self._database.run(
            game_scripts.LOAD, _keys(game_id), receipt_id, *span, "yes" if results else ""
        )
        if state is None:
            return None
        self.copies.set_clock(now)
        table = self.copies.decode(state, copy)
        if logged != table.version or scored not in _possible_results(table):
            raise DamagedGame("The log or the list of rounds does not match the state.")
        first = after + 1 if after >= 0 else max(logged + after, 0) + 1
        try:
            return Snapshot(
                now,
                table,
                receipt and decode_receipt(receipt, table.format),
                [
                    Logged(seq, *decode_event(event, table.format))
                    for seq, event in enumerate(events, first)
                ],
                [decode_result(result, table.format) for result in rounds],
            )
        except (msgspec.DecodeError, UnicodeError) as error:
            raise DamagedGame("An event, result or receipt cannot be decoded.") from error

    def last_seen(self, game_id: str) -> Snapshot | None:
        """This worker's copy of the game, if any. It may be out of date: see `copies.py`."""
        copy, now = self.copies.pop(game_id), self.copies.now()
        return Snapshot(now, copy.table, None, [], []) if copy and now else None

    def announced(self, game_id: str, message: bytes) -> Snapshot | None:
        """Decode the change that a commit published. None means that the log must be read."""
        sender, _, change = message.partition(b"\n")
        state, *lines = change.split(b"\n")
        if sender != self._sender.encode() or not lines:
            return None
        try:
            table = self.copies.decode(state, self.copies.pop(game_id))
            first = table.version - len(lines) + 1
            events = [Logged(n, *decode_event(e, table.format)) for n, e in enumerate(lines, first)]
        except (DamagedGame, StoreUnavailable, msgspec.DecodeError):
            return None
        return Snapshot(events[-1].at, table, None, events, [])

    def load_many(
        self,
        game_ids: Sequence[str],
        *,
        skip_unreachable: bool = False,
        key_of: Callable[[str], str] = state_key,
    ) -> dict[str, Table]:
        """Load those of the games that exist and can be read, in one round trip to each shard.

        If a shard does not answer, the call fails, unless `skip_unreachable` leaves its games out.
        """
        found = {}
        for keys in self._database.by_shard(map(key_of, game_ids)):
            read = partial(self._get_all, keys)
            states = self._breaker.attempt(keys[0], read, None) if skip_unreachable else read()
            for state in states or ():
                if state:
                    with suppress(DamagedGame, StoreUnavailable):
                        table = decode_table(state)
                        found[table.id] = table
        return found

    def load_all(self, game_ids: Sequence[str], key_of: Callable[[str], str]) -> dict[str, Table]:
        """Like `load_many`, but it fails if any game that exists cannot be read."""
        states = []
        for keys in self._database.by_shard(map(key_of, game_ids)):
            # A cluster's pipeline takes ten seconds to give up on a shard, and one command one.
            if not self._breaker.reaches(keys[0]):
                raise StoreUnavailable
            states += self._get_all(keys)
        return {table.id: table for table in map(decode_table, filter(None, states))}

    def commit(self, commit: Commit, extras: Extras) -> Table | None:
        """Write a change whole and return the stored table, or else None if another came first."""
        table, events = commit.table, commit.events
        state = encode_table(table, (event["type"] for _, _, event in events))
        # The copy is kept before the commit, because this worker may hear the published change
        # before it gets the reply. If the commit fails, the copy matches nothing in Redis and does
        # no harm.
        self.copies.keep(state, stored := with_stored_hash(table, state))
        version = table.version - len(events)
        over = [] if version else [retired_id_key(table.id)]
        is_written = self._write(
            game_scripts.COMMIT,
            [*_keys(table.id), *over],
            extras,
            version=version,
            unless_exists=over,
            not_after=commit.not_after,
            state_hash=commit.state_hash or None,
            unless_repeated=commit.unless_repeated,
            state=state.decode(),
            expires_at=table.expires_at + extras.keep_after_expiry_ms,
            events=[encode((at, event)).decode() for _, at, event in events],
            result=commit.result and encode(commit.result).decode(),
            receipt_id=commit.receipt_id,
            receipt=encode(commit.receipt).decode() if commit.receipt_id else None,
            sender=self._sender,
        )
        return stored if is_written else None

    def delete(self, table: Table, extras: Extras, keep_id_seconds: int = 0) -> bool:
        """Delete the game, or return False if it has changed since `table` was loaded.

        For `keep_id_seconds`, no game can be created with its ID, and the receipts of the requests
        that seated its users are kept. `GameService._delete` says why.
        """
        return self._write(
            game_scripts.DELETE,
            _keys(table.id),
            extras,
            version=table.version,
            state_hash=table.state_hash or None,
            keep_id_seconds=keep_id_seconds,
            # This is the version that the game would have if every user had joined and left.
            seated_by=2 * len(table.users),
        )

    def has_receipt(self, game_id: str, receipt_id: str) -> bool:
        return bool(self._database.call("HGET", _keys(game_id)[3], receipt_id))

    def wait_for_replicas(self, game_id: str) -> None:
        """Wait until the replicas have the game's latest state, or its deletion."""
        self._database.confirm(state_key(game_id))

    def confirm_receipt(self, game_id: str, receipt_id: str) -> None:
        """Wait until the replicas have a receipt that was just read. Fail if a failover lost it."""
        if not self._database.write("HGET", _keys(game_id)[3], receipt_id):
            raise StoreUnavailable

    def _write(self, script: Script, keys: list[str], extras: Extras, **fields: object) -> bool:
        outboxes = extras.outbox_messages
        change = named(
            publish=self._database.publish_command,
            values=extras.values,
            channels=extras.channels,
            outbox_messages={key: [each.decode() for each in outboxes[key]] for key in outboxes},
            outbox_seconds=OUTBOX_SECONDS,
            **fields,
        )
        written = self._database.run(
            script, [*keys, *extras.values, *outboxes], change, durable=True
        )
        if written < 0:
            raise StoreUnavailable(
                "This took too long, and changed nothing. Repeat the request.", reason="too_slow"
            )
        return bool(written)

    def _get_all(self, keys: list[str]) -> list[bytes | None]:
        if self._database.is_cluster:
            return self._database.for_each("GET", keys)
        return list(self._database.call("MGET", *keys))


def _possible_results(table: Table) -> tuple[int, int]:
    """The numbers of round results that an undamaged game can have.

    The latest round has no result while it runs, or if a resignation cut it short.
    """
    dealt = table.game.round.number if table.game.round else 0
    return dealt - 1, dealt
