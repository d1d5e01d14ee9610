"""The routes that replay and review a round."""

from flask import Response

from kings_corner.games.service import GameService
from kings_corner.http.caller import Caller
from kings_corner.http.operations import GAME, Operations, Tag
from kings_corner.http.replies import as_json, as_text, wants_text
from kings_corner.http.service import use
from kings_corner.replays import present
from kings_corner.replays.rounds import past_round, review
from kings_corner.replays.schemas import Replay, Review, RoundQuery
from kings_corner.replays.store import KeptGames

api = Operations(__name__, Tag("replays", "Look back at a round that is over."))


@api.operation(
    "GET", f"{GAME}/replay", query=RoundQuery, answer=Replay, limit="replay", errors=(403, 409)
)
def get_replay(caller: Caller, round: int | None = None) -> Response:
    """Replay a round

    Every position of a round that is over, with all hands open. A round that was cut short by
    resignation is shown only to its players.
    """
    shown = present.replay(past_round(use(GameService), use(KeptGames), caller, round))
    return as_text(present.replay_text(shown)) if wants_text() else as_json(shown)


@api.operation(
    "GET", f"{GAME}/review", query=RoundQuery, answer=Review, limit="hint", errors=(403, 409)
)
def get_review(caller: Caller, round: int | None = None) -> Response:
    """Review a round

    For each turn of a round that `getReplay` shows, this gives the player's chance of winning after
    the turn, and the best moves that were found for it. Both are judged only on what that player
    could see.
    """
    past, turns = review(use(GameService), use(KeptGames), caller, round)
    shown = present.review(past, turns)
    if wants_text():
        names = [player.name for player in past.table.game.players]
        return as_text(present.review_text(shown, names))
    return as_json(shown)
