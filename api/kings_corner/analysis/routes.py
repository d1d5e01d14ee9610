"""The route of an analysis."""

from functools import partial

from flask import Response

from kings_corner.analysis import present
from kings_corner.analysis.judging import assess
from kings_corner.analysis.schemas import Analysis, Question, SeenPosition
from kings_corner.games.autoplay import SearchLimit
from kings_corner.games.playing import may_think_long
from kings_corner.http.caller import Caller
from kings_corner.http.operations import Operations, Tag
from kings_corner.http.replies import as_json, as_text, wants_text
from kings_corner.http.service import current_service
from kings_corner.rules.trying import view_after

api = Operations(__name__, Tag("analysis", "Have any position judged, with no game."))


@api.operation(
    "POST",
    "/v1/analysis",
    body=SeenPosition,
    answer=Analysis,
    token="user if valid",
    limit="hint",
    keyed=False,
    errors=(409,),
)
def analyze_position(caller: Caller, question: Question) -> Response:
    """Analyse a position

    Judges a turn whose draw is made, from what its player can see, and stores nothing. It shares
    the rate limit of `getHint`.
    """
    view = view_after(question.view, question.first)
    limit = SearchLimit(partial(may_think_long, current_service().rate_limiter, caller))
    shown = present.analysis(view, assess(view, limit))
    return as_text(present.analysis_text(shown)) if wants_text() else as_json(shown)
