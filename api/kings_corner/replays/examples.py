"""The OpenAPI document's examples."""

from kings_corner.games.examples import PLAYERS, example_game, outcome_of
from kings_corner.http.service import Examples
from kings_corner.replays import present, schemas
from kings_corner.replays.rounds import PastRound, reviewed
from kings_corner.rules.options import Rules
from kings_corner.rules.replay import Record


def examples() -> Examples:
    ended = example_game().ended
    table, _, log, *_ = outcome_of(ended, after=len(PLAYERS))
    past = PastRound(table, 1, 1, Record(Rules(), 2, ended.game.dealt.deck.split(","), log))
    replay = present.replay(past)
    review = present.review(past, list(reviewed(past.record)))
    return {
        schemas.Replay: replay | {"frames": replay["frames"][:2]},
        schemas.ReplayPlayer: replay["players"][0],
        schemas.ReplayFrame: replay["frames"][1],
        schemas.OpenHand: replay["frames"][1]["hands"][0],
        schemas.Review: review,
        schemas.SeatReview: review["seats"][0],
        schemas.TurnReview: review["seats"][0]["turns"][0],
    }
