"""An analysis as a response body, as JSON or as text for a terminal."""

from kings_corner.analysis.judging import Assessment
from kings_corner.games import present, terminal
from kings_corner.http.replies import Json
from kings_corner.rules.lookahead import look_ahead
from kings_corner.rules.view import View


def analysis(view: View, assessed: Assessment) -> Json:
    position = view.position
    graph = look_ahead(view.rules, position) if position.hand else []
    return {
        "hand": position.hand,
        "piles": present.piles(position.piles),
        "legal_moves": present.moves(way.move for ways in graph[:1] for way in ways),
        "lookahead": present.graph(graph),
        **assessed._asdict(),
        "best_moves": present.moves(assessed.best_moves),
    }


def analysis_text(shown: Json) -> str:
    best = terminal.said(shown["best_moves"])
    if not shown["hand"]:
        verdict = ["You have gone out."]
    elif shown["can_go_out"]:
        verdict = [f"You can go out: {best}"]
    else:
        verdict = [f"Best: {best}", f"Chance of winning the round: {shown['win_chance']:.0%}"]
    return terminal.joined([*terminal.position_parts(shown, shown["legal_moves"]), verdict])
