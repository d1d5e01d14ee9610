"""The OpenAPI document's examples. The responses come from a game that the real rules play."""

from functools import cache
from random import Random
from typing import NamedTuple

from kings_corner.frozen import replace
from kings_corner.games import present
from kings_corner.games.change import Outcome
from kings_corner.games.hosting import Admission, PlayerToken
from kings_corner.games.schemas import position, requests, responses
from kings_corner.games.store.table import Logged, Table
from kings_corner.http.fields import too_long
from kings_corner.http.problem_schemas import FieldError, Problem, ProblemParams
from kings_corner.http.problems import InvalidRequest, problem
from kings_corner.http.replies import Json
from kings_corner.http.service import Examples
from kings_corner.rules.dealing import deal
from kings_corner.rules.game import Game, Player
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.moves import DRAW
from kings_corner.rules.options import Rules
from kings_corner.rules.reasons import not_taken
from kings_corner.rules.seating import join_all
from kings_corner.rules.step import Step
from kings_corner.rules.turns import make_move

NOW = 1_798_196_400_000
PLAYERS = [Player("c5r8w1zd", "Ada"), Player("p3j7g9ma", "Bot 1", "hard")]
_PLAY = {"type": "play", "card": "8S", "to_pile": "north"}
_POSITION: Json = {
    "hands": [{"seat": 0, "cards": ["8S", "7H"]}, {"seat": 1, "cards": ["2C"]}],
    "piles": [{"name": "north", "cards": ["9H"]}, {"name": "northeast", "cards": ["KS", "QD"]}],
    "stock": ["3D"],
    "stock_count": 5,
    "drawn": True,
}


class ExampleGame(NamedTuple):
    """One game at four moments. Other subjects make their examples from it too."""

    seated: Step
    dealt: Step
    drew: Step
    ended: Step


@cache
def example_game() -> ExampleGame:
    seated = join_all(Game(Rules()), PLAYERS)
    dealt = seated.then(deal, Random(1))
    drew = ended = dealt.then(make_move, DRAW)
    while ended.result is None:
        ended = ended.then(make_move, legal_moves(ended.game.view())[0])
    return ExampleGame(seated, dealt, drew, ended)


_REFUSAL = not_taken({"north": ("7H",)}, "6D", "north")


def outcome_of(step: Step, after: int = 0) -> Outcome:
    table = Table(responses.GAME_ID, step.game, {}, NOW, len(step.events), NOW + 14 * 86_400_000)
    events = [Logged(seq, NOW, event) for seq, event in enumerate(step.events, 1)]
    return Outcome(table, 0, events[after:], step.drawn)


def examples() -> Examples:
    seated, dealt, drew, ended = example_game()
    assert ended.result
    outcome = outcome_of(drew, after=len(dealt.events))
    token = PlayerToken(PLAYERS[0].id, 0, "kc_example")
    game, score = (
        present.game(outcome.table, 0),
        present.score(outcome_of(ended).table, [ended.result]),
    )
    ahead = present.game(outcome.table, 0, lookahead=True)["you"]["lookahead"]
    listed_table = replace(outcome_of(seated).table, listed=True)
    return {
        requests.NewGame: {"players": [{"name": "Ada"}, {"bot": "hard"}]},
        requests.NewPlayer: {"name": "Ada"},
        requests.RuleOptions: {"preset": "classic", "target_score": 25},
        requests.DealOptions: {},
        position.StartingPosition: _POSITION,
        position.GivenHand: _POSITION["hands"][0],
        position.GivenPile: _POSITION["piles"][0],
        requests.CardPlay: {"card": "8S", "to_pile": "north"},
        requests.PileShift: {"from_pile": "north", "to_pile": "east"},
        requests.CardTuck: {"card": "10H", "to_pile": "north"},
        requests.Move: _PLAY,
        requests.MoveList: {"moves": [_PLAY, {"type": "end_turn"}]},
        responses.Admission: present.admission(Admission(outcome_of(seated), [token])),
        responses.PlayerToken: token._asdict(),
        responses.GamePage: present.game_page([listed_table], None),
        responses.Game: game,
        responses.Rules: game["rules"],
        responses.Round: game["round"],
        responses.Turn: game["turn"],
        responses.You: game["you"],
        requests.MovesSoFar: {"moves": [ahead[0]["steps"][0]["move"]]},
        responses.Preview: {"lookahead": ahead},
        responses.LookaheadPosition: ahead[0],
        responses.LookaheadStep: ahead[0]["steps"][0],
        responses.Player: game["players"][0],
        responses.Pile: game["round"]["piles"][0],
        responses.MoveResult: present.move_result(outcome),
        responses.EventPage: present.event_page(outcome, len(dealt.events)),
        responses.GameEvent: present.event(outcome.events[0]),
        responses.Score: score,
        responses.RoundResult: score["rounds"][0],
        responses.FinalHand: score["rounds"][0]["hands"][score["losers"][0]],
        Problem: problem(_REFUSAL, 409, "9f2c4e0b7a1d83c6"),
        ProblemParams: _REFUSAL.params,
        FieldError: InvalidRequest(too_long("name", 40)).errors[0],
    }
