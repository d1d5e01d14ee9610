"""Starts a new game with the players of a finished one.

The first player to ask creates the rematch, with a seat kept for each of the others. They accept by
asking too. `rematch_offers.py` deals with those who leave or never answer.
"""

from functools import cache, partial

from kings_corner.frozen import replace
from kings_corner.games.called_off import called_off
from kings_corner.games.change import Decision, Outcome
from kings_corner.games.identity import require_player, seat_of_caller
from kings_corner.games.refusals import CannotInvite
from kings_corner.games.service import GameService
from kings_corner.games.slots import Slots
from kings_corner.games.store.game_store import state_key
from kings_corner.games.store.table import Table
from kings_corner.http.caller import Caller, no_such_game, require_may_create
from kings_corner.infra.ids import derived_id
from kings_corner.refusal import Refusal
from kings_corner.rules import seating
from kings_corner.rules.game import MIN_PLAYERS, Game
from kings_corner.rules.step import Event, Step, happened

# Each rematch adds an event to the finished game's log. Without a limit, a player could grow that
# log for ever by deleting each rematch and asking again.
MAX_REMATCHES = 20
_TAIL = 5 * MAX_REMATCHES  # this many of a log's last events are searched for its rematches
# An offer is open for two turns' time. The player who asked can be expected back within one.
OFFER_TURNS, SHORTEST_OFFER_SECONDS, CLOCKLESS_OFFER_SECONDS = 2, 60, 3 * 24 * 3600


def rematch(games: GameService, caller: Caller) -> Outcome:
    """Create the rematch unless it exists, record its ID in the old game, and accept it.

    Ada and Ben ask at the same moment, and both find that there is no rematch yet. Its ID is
    derived from the old game's, so both create the same game, and only one of the two commits
    succeeds.
    """
    spend_once = cache(partial(games.quota.spend, caller, state_key(caller.game_id)))

    def decide(table: Table, seat: int | None) -> tuple[Table, Step]:
        game = _with_those_who_stay(table)
        asking = game.players[require_player(replace(table, game=game), seat)]
        game.require_status("finished")
        if table.rematch_id and games.store.load(table.rematch_id):
            return table, Step(table.game)
        require_may_create(caller)
        if table.rematch_id and len(_rematch_ids(games, table.id, table.version)) >= MAX_REMATCHES:
            raise Refusal(
                "game_full",
                "This game has had too many rematches. Start a new game.",
                reason="rematches",
            )
        spend_once()
        try:
            game_id = _create_for_those_who_can_come(games, caller, table, game, asking.id)
        except Refusal:
            if games.store.state_hash(table.id)[1] == table.state_hash:
                raise
            # The old game has changed since it was loaded, so the refusal may be out of date.
            # This empty step will fail to commit, and `decide` will run again on the new state.
            return table, Step(table.game)
        linked = Event(type="rematch_created", game_id=game_id)
        return replace(table, rematch_id=game_id), happened(table.game, linked)

    outcome = games.change(caller, decide)
    game_id = _first_rematch_id(games, caller) if outcome.replayed else outcome.table.rematch_id
    snapshot = games.store.load(game_id or "")
    if snapshot is None:
        raise called_off(games.database, caller._replace(game_id=game_id or "")) or no_such_game()
    table, seat = snapshot.table, seat_of_caller(snapshot.table, caller)
    if seat is None:
        raise Refusal("forbidden", "The rematch has no seat for you.", reason="not_in_rematch")
    if not table.game.players[seat].ready:
        there = caller.for_game(table.id)._replace(key=None, if_version=None)
        name = games.slots.users.name_of(caller.user or "")
        table, seat, *_ = games.change(there, partial(_accept, name))
    else:
        # An earlier attempt may have accepted the rematch without that reaching the replicas.
        games.store.wait_for_replicas(table.id)
    return Outcome(table, seat, replayed=outcome.replayed)


def _accept(name: str, table: Table, seat: int | None) -> tuple[Table, Step]:
    return table, seating.accept(table.game, require_player(table, seat), name)


def _who_must_accept(table: Table) -> set[str]:
    """The IDs of the players who must accept the rematch.

    Users always must. Players with seat tokens must only if the game would otherwise deal itself
    and start their clocks while they are away.
    """
    starts_clock = table.auto_deal and table.turn_seconds
    return {*table.users, *(table.tokens.values() if starts_clock else ())}


def _with_those_who_stay(table: Table) -> Game:
    """The old game, in which everyone who gets no seat in the rematch is marked as resigned.

    In a game of two, a user who resigned does get a seat, or the other would have no opponent.
    """
    game = table.without_the_erased
    for seat, player in enumerate(game.players):
        if len(game.players) == MIN_PLAYERS and table.ended_at and player.id in table.users:
            game = game.with_player(seat, resigned=False)
    return game


def _create_for_those_who_can_come(
    games: GameService, caller: Caller, old: Table, game: Game, asking: str
) -> str:
    """Create the rematch without the users who cannot be invited. Refuses if too few remain."""
    game, present = _with_current_names(games.slots, old, game), {*old.users, *old.tokens.values()}
    is_anyone_erased = any(not (player.bot or player.id in present) for player in game.players)
    last_refusal = CannotInvite("") if is_anyone_erased else None
    while True:
        # After a chosen position everyone keeps their seat, and so gets the same hand again.
        step = seating.rematch(game, _who_must_accept(old) - {asking}, same_seats=bool(old.opening))
        if last_refusal and len(step.game.players) < MIN_PLAYERS:
            raise last_refusal
        try:
            return _create(games, caller, old, step)
        except CannotInvite as refusal:
            if refusal.user == caller.user:
                raise
            seat = old.seat_of_user(refusal.user)
            assert seat is not None
            game, last_refusal = game.with_player(seat, resigned=True), refusal


def _with_current_names(slots: Slots, old: Table, game: Game) -> Game:
    """Since the old game, a user may have changed their name, or it may have been forbidden."""
    for seat, player in enumerate(game.players):
        if not player.resigned:
            kept = "" if slots.forbids_name(player.name) else player.name
            chosen = slots.users.name_of(old.users.get(player.id, ""))
            game = game.with_player(seat, name=chosen or kept)
    return game


def _offer_ms(games: GameService, turn_seconds: int | None) -> int:
    seconds = OFFER_TURNS * turn_seconds if turn_seconds else CLOCKLESS_OFFER_SECONDS
    return min(1000 * max(seconds, SHORTEST_OFFER_SECONDS), 1000 * games.game_ttl // 2)


def _create(games: GameService, caller: Caller, old: Table, step: Step) -> str:
    game_id = derived_id(f"{old.id}:{old.rematch_id}")
    staying = {player.id for player in step.game.players}
    users = {id_: user for id_, user in old.users.items() if id_ in staying}
    opening = old.opening_for(step.game.max_players)

    def new(now: int) -> Table:
        return Table(
            game_id,
            Game(step.game.rules, step.game.max_players),
            {hashed: id_ for hashed, id_ in old.tokens.items() if id_ in staying},
            now,
            turn_seconds=old.turn_seconds,
            deadline=now + _offer_ms(games, old.turn_seconds),
            is_rematch=True,
            users=users,
            auto_deal=old.auto_deal,
            bank_seconds=old.bank_seconds,
            tag=old.tag,
            token_holder=_token_holder(old),
            absent=tuple(users),
            opening=opening,
            seed=old.seed if opening else None,  # which also tells everyone that the deal is fixed
        )

    def decide(table: Table, _: int | None) -> Decision:
        is_created = table.version > 0  # by another player's request, a moment ago
        return table, Step(table.game) if is_created else step

    games.change(caller.acting_in(game_id), decide, new=new)
    return game_id


def _token_holder(old: Table) -> str | None:
    """The rematch's `token_holder`. It needs one because the old game's tokens work in it too.

    A user who left the old game and joined it again has a new player ID, so they are looked up by
    their user ID.
    """
    seat = old.seat_of_user(old.users.get(old.token_holder or "", ""))
    return None if seat is None else old.game.players[seat].id


def _first_rematch_id(games: GameService, caller: Caller) -> str | None:
    """For a repeated request, the ID of the rematch that its first attempt answered with."""
    receipt = games.receipt_of(caller)
    return receipt and _rematch_ids(games, caller.game_id, receipt.after + receipt.events)[-1]


def _rematch_ids(games: GameService, game_id: str, version: int) -> list[str]:
    """The IDs of the rematches that a game had up to `version`, oldest first."""
    snapshot = games.store.load(game_id, after=max(version - _TAIL, 0), limit=min(version, _TAIL))
    if snapshot is None:
        raise no_such_game()
    return [event["game_id"] for _, _, event in snapshot.events if "game_id" in event]
