"""What is special about a quick match's table: who may sit down, and how its wait ends."""

from operator import countOf

from kings_corner.frozen import replace
from kings_corner.games.autoplay import deal_next
from kings_corner.games.change import MOVE_EVENTS, Change, CommitHook, Decision, Deletion
from kings_corner.games.service import GameService
from kings_corner.games.slots import TableKind
from kings_corner.games.store.game_store import ExtraWrite, retired_id_key
from kings_corner.games.store.reservations import ADMISSION_SECONDS
from kings_corner.games.store.table import Table
from kings_corner.infra.ids import new_id
from kings_corner.matchmaking.request import MatchRequest
from kings_corner.matchmaking.store import Wait, note_wait, read_wait
from kings_corner.matchmaking.tuning import MatchTuning
from kings_corner.refusal import Refusal
from kings_corner.rules import seating
from kings_corner.rules.cards import KINGS
from kings_corner.rules.game import MIN_PLAYERS, Game, Player
from kings_corner.rules.step import Step
from kings_corner.rules.terms import LeaveReason


class QuickTables(TableKind, CommitHook):
    def __init__(self, games: GameService, tuning: MatchTuning) -> None:
        self._games, self._store, self._tuning = games, games.store, tuning

    def includes(self, table: Table) -> bool:
        return table.quick_match

    def is_open(self, table: Table) -> bool:
        return table.is_matchmaking and len(table.users) < self._tuning.max_joins

    def kept_seconds(self, wanted: MatchRequest) -> int:
        """For how long a table's ID is given out to searches.

        It must not outlive the table, or a search would create a second game with the same ID.
        """
        return min(wanted.longest_wait + 60, ADMISSION_SECONDS, self._games.game_ttl)

    def sit(self, user: str, wanted: MatchRequest, table: Table, seat: int | None) -> Decision:
        """The decision to seat a user. A user who has a seat there already keeps it."""
        if seat is not None and (table.is_matchmaking or self._has_just_sat(table, seat)):
            return table, Step(table.game)
        visits = countOf(table.users.values(), user)
        if not self.is_open(table) or visits >= self._tuning.max_joins_per_user:
            raise Refusal("game_full", "This table has no seat for you.", reason="table")
        player = Player(new_id(8), wanted.name)
        # A player who is neither the first nor the last to sit becomes the first if those before
        # them leave. The table will then need to know how they wanted to wait.
        if 0 < len(table.game.players) < table.game.max_players - 1:
            wait = Wait(self._store.now(table.id) + 1000 * wanted.wait_seconds, wanted.bot)
            note_wait(self._games.database, table.id, player.id, wait, self.kept_seconds(wanted))
        seated = replace(table, users=table.users | {player.id: user})
        return seated, seating.join(table.game, player)

    def wait_began(self, table: Table) -> int:
        return self._arrival(table, 0) or table.created_at

    def stop_waiting(self, table: Table) -> Decision:
        """Fill the table with the first player's bots, or else deal it, or else delete it."""
        game = table.game
        if table.stand_in:
            empty = range(game.max_players - len(game.players))
            bots = [Player(new_id(8), "", table.stand_in) for _ in empty]
            return table, seating.join_all(game, bots)
        if len(game.players) >= MIN_PLAYERS:
            return table, deal_next(table)
        return Deletion("no_opponent")

    def after_leaving(self, table: Table, seat: int, step: Step, reason: LeaveReason) -> Decision:
        """The table takes the deadline and the bot that its new first player asked for."""
        if wait := read_wait(self._games.database, table.id, step.game.players[0].id):
            # A deadline in the past would look like downtime, and be put off.
            deadline = max(wait.deadline, self._store.now(table.id))
            table = replace(table, deadline=deadline, stand_in=wait.bot)
        return table, step

    def is_no_show(self, table: Table, seat: int) -> bool:
        return self._arrival(table, seat) is not None

    def prepare(self, change: Change) -> None:
        """Keep a finished game's ID in use for as long as a search may still be sent to it.

        Otherwise a search that came after the game had expired would create another with that ID.
        """
        table, is_soon_gone = change.after, self._games.finished_ttl < ADMISSION_SECONDS
        if table and table.quick_match and table.ended_at and change.ends_game and is_soon_gone:
            until = table.ended_at + 1000 * ADMISSION_SECONDS
            change.extras.values[retired_id_key(table.id)] = ExtraWrite("", until)

    def _has_just_sat(self, table: Table, seat: int) -> bool:
        """Whether a call is a double tap: the player came a moment ago, and has yet to move."""
        if table.game.players[seat].resigned or table.ended_at:
            return False
        came = self._arrival(table, seat)
        return came is not None and self._store.now(table.id) <= came + self._tuning.double_tap_ms

    def _arrival(self, table: Table, seat: int) -> int | None:
        """When the player sat down, or None if they have made a move since."""
        count = self._tuning.latest_events
        if (latest := self._store.load(table.id, after=-count, limit=count)) is None:
            return None
        own = [event for _, _, event in latest.events if event.get("seat") == seat]
        if sum(event["type"] in MOVE_EVENTS for event in own) > _automatic_moves(
            latest.table.game, seat
        ):
            return None
        player_id = table.game.players[seat].id
        joins = (at for _, at, event in latest.events if event.get("player_id") == player_id)
        return next(joins, None)


def _automatic_moves(game: Game, seat: int) -> int:
    """How many moves `auto_draw` has made for a player in this turn."""
    card = game.dealt.turn.card if game.on_turn == seat else ""
    return bool(card) + (card in KINGS and game.rules.drawn_king == "corner")
