"""Who may ask for a rated game, and noting in it all that its result will be worked out from."""

from dataclasses import asdict
from functools import partial
from itertools import combinations

from kings_corner.frozen import replace
from kings_corner.games.service import GameService
from kings_corner.games.store.table import SeatRating, Table
from kings_corner.http.caller import Caller
from kings_corner.http.problems import InvalidRequest
from kings_corner.matchmaking.request import MatchRequest
from kings_corner.ratings.store.pairs import Pairs
from kings_corner.ratings.store.ratings import Ratings
from kings_corner.refusal import Refusal, WrongField
from kings_corner.rules.options import Rules
from kings_corner.rules.step import Step
from kings_corner.users.profiles import Users, erased_meanwhile
from kings_corner.users.store.keys import user_key

_RULES = asdict(Rules(hints=False))
_MAY_DIFFER = "auto_draw", "undo"


def require_rated_rules(_: Caller, wanted: MatchRequest) -> None:
    if not wanted.rated:
        return
    differing = [
        name
        for name, value in asdict(wanted.rules).items()
        if value != _RULES[name] and name not in _MAY_DIFFER
    ]
    why = "Must be left out: a rated game is one classic round, with no hints and no bots."
    # A preset changes several other rules, which the request may not have named.
    fields = [f"rules.{name}" for name in (["preset"] if "preset" in differing else differing)]
    if fields := fields + ["bot"] * bool(wanted.bot):
        raise InvalidRequest(
            *(WrongField(field, "conflict", why, reason="rated") for field in fields)
        )


def require_account(caller: Caller, wanted: MatchRequest) -> None:
    if wanted.rated and not caller.is_signed_in:
        raise Refusal(
            "forbidden",
            "Guests cannot play rated games here. Sign in first.",
            reason="rated_sign_in",
        )


class RatedSeating:
    def __init__(self, games: GameService, users: Users, ratings: Ratings, pairs: Pairs) -> None:
        self._users, self._ratings, self._pairs = users, ratings, pairs
        self._breaker = games.database.breaker

    def edit(self, caller: Caller, table: Table, step: Step) -> Table:
        if not (table.rated and step.events):
            return table
        if table.game.round:
            return _with_no_show(table, step) if caller.is_clock else table
        ratings = {
            player.id: table.ratings.get(player.id) or self._of_newcomer(caller)
            for player in step.game.players
        }
        table = replace(table, ratings=ratings)
        return self._with_pairs_counted(self._with_latest(table)) if step.game.round else table

    def _of_newcomer(self, caller: Caller) -> SeatRating:
        user = caller.user or ""
        self._ratings.begin(user, self._users.require_active(caller, user, unbanned=True))
        if (rating := self._current(user)) is None:
            self._users.require_active(caller, user)
            raise erased_meanwhile()
        return rating

    def _with_latest(self, table: Table) -> Table:
        """Ratings may change while a table waits. If a user's shard is down, the old one stands."""
        ratings = {}
        for player_id, earlier in table.ratings.items():
            user = table.users[player_id]
            read = partial(self._current, user)
            ratings[player_id] = self._breaker.attempt(user_key(user, ""), read, None) or earlier
        return replace(table, ratings=ratings)

    def _with_pairs_counted(self, table: Table) -> Table:
        """This is settled at the deal, so that players know from the start what is at stake."""
        ratings = dict(table.ratings)
        for one, other in combinations(ratings, 2):
            if not self._pairs.admit(table.id, table.users[one], table.users[other]):
                for own, opponent in ((one, other), (other, one)):
                    skipped = *ratings[own].unrated_against, opponent
                    ratings[own] = replace(ratings[own], unrated_against=skipped)
        if all(len(each.unrated_against) == len(ratings) - 1 for each in ratings.values()):
            return replace(table, rated=False, ratings={}, unrated_reason="played_too_often")
        return replace(table, ratings=ratings)

    def _current(self, user: str) -> SeatRating | None:
        rating = self._ratings.read(user).rating
        return rating and SeatRating(rating.id, rating.value, rating.is_provisional)


def _with_no_show(table: Table, step: Step) -> Table:
    """The clock resigns a player at their first timeout only if they never came."""
    for event in step.events:
        if event["type"] == "player_resigned" and not table.game.players[event["seat"]].timeouts:
            absent = replace(table.ratings[event["player_id"]], is_no_show=True)
            return replace(table, ratings=table.ratings | {event["player_id"]: absent})
    return table
