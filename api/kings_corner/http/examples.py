"""The OpenAPI document's examples. Responses come from a real game, so they cannot be wrong."""

from dataclasses import replace
from random import Random

from kings_corner.games import present
from kings_corner.games.hosting import Admission, PlayerToken
from kings_corner.games.schemas.responses import GAME_ID, USER_ID
from kings_corner.games.service import Outcome
from kings_corner.games.store.table import Logged, Table
from kings_corner.http.problems import problem
from kings_corner.replays import present as present_replays
from kings_corner.replays.rounds import PastRound, reviewed
from kings_corner.rules.dealing import deal
from kings_corner.rules.game import Game, Player
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.moves import DRAW
from kings_corner.rules.options import Rules
from kings_corner.rules.replay import Record
from kings_corner.rules.seating import join_all
from kings_corner.rules.step import Step
from kings_corner.rules.turns import make_move
from kings_corner.safety.schemas import REPORT_ID
from kings_corner.safety.store.blocks import Label
from kings_corner.safety.store.reports import Report
from kings_corner.users import present as present_users
from kings_corner.users.inbox import Inbox
from kings_corner.users.profiles import Versus
from kings_corner.users.store import records

_NOW = 1_798_196_400_000
_PLAYERS = [Player("c5r8w1zd", "Ada"), Player("p3j7g9ma", "Bot 1", "hard")]
_ACE = {
    "code": "AD",
    "rank": 1,
    "suit": "diamonds",
    "color": "red",
    "image": "/v1/cards/ace-of-diamonds.svg",
}
_PLAY = {"type": "play", "card": "8S", "to_pile": "north"}


def examples() -> dict[str, present.Json]:
    """An example for each schema, by name."""
    seated = join_all(Game(Rules()), _PLAYERS)
    dealt = seated.then(deal, Random(1))
    drew = ended = dealt.then(make_move, DRAW)
    while ended.result is None:
        ended = ended.then(make_move, legal_moves(ended.game.view())[0])

    outcome = _outcome(drew, after=len(dealt.events))
    token = PlayerToken(_PLAYERS[0].id, 0, "kc_example")
    game, score = present.game(outcome.table, 0), present.score(ended.game, [ended.result])
    ahead = present.game(outcome.table, 0, lookahead=True)["you"]["lookahead"]
    message = present.webhook_message(_outcome(dealt).table, _outcome(dealt).events[-1])
    notice = {"user_id": USER_ID, "reason": "move"}
    message["data"] |= {"notify": [notice], "superseded": False}
    others = _looking_back(ended) | _of_a_user(dealt, ended) | _about_strangers()
    return others | {
        "WebhookNotice": notice,
        "NewGame": {"players": [{"name": "Ada"}, {"bot": "hard"}]},
        "NewPlayer": {"name": "Ada"},
        "RuleOptions": {"preset": "classic", "target_score": 25},
        "QuickMatchOptions": {"name": "Ada", "wait_seconds": 20, "bot": "hard"},
        "Guest": {"user_id": USER_ID, "token": "kcg_example"},
        "Renaming": {},
        "WebhookMessage": message,
        "WebhookData": message["data"],
        "DealOptions": {},
        "CardPlay": {"card": "8S", "to_pile": "north"},
        "PileShift": {"from_pile": "north", "to_pile": "east"},
        "CardTuck": {"card": "10H", "to_pile": "north"},
        "Move": _PLAY,
        "MoveList": {"moves": [_PLAY, {"type": "end_turn"}]},
        "Admission": present.admission(Admission(_outcome(seated), [token])),
        "PlayerToken": token._asdict(),
        "GamePage": present.game_page([replace(_outcome(seated).table, listed=True)], None),
        "Game": game,
        **{name.title(): game[name] for name in ("rules", "round", "turn", "you")},
        "LookaheadPosition": ahead[0],
        "LookaheadStep": ahead[0]["steps"][0],
        "Player": game["players"][0],
        "Pile": game["round"]["piles"][0],
        "MoveResult": present.move_result(outcome),
        "EventPage": present.event_page(outcome, len(dealt.events)),
        "GameEvent": present.event(outcome.events[0]),
        "Score": score,
        "RoundResult": score["rounds"][0],
        "FinalHand": score["rounds"][0]["hands"][score["losers"][0]],
        "CardList": {"cards": [_ACE], "back_image": "/v1/cards/back.svg"},
        "CardInfo": _ACE,
        "Health": {"status": "ok"},
        "Problem": problem("does_not_fit", "6D does not fit on 7H: it needs a black 6."),
        "ProblemParams": {"reason": "called_off", "cause": "declined"},
        "FieldError": {"field": "card", "message": "Must be a card, such as AS, 10H or QD."},
    }


def _looking_back(ended: Step) -> dict[str, present.Json]:
    table, _, log, *_ = _outcome(ended, after=len(_PLAYERS))
    past = PastRound(table, 1, 1, Record(Rules(), 2, ended.game.dealt.deck.split(","), log))
    replay = present_replays.replay(past)
    review = present_replays.review(past, list(reviewed(past.record)))
    return {
        "Replay": replay | {"frames": replay["frames"][:2]},
        "ReplayPlayer": replay["players"][0],
        "ReplayFrame": replay["frames"][1],
        "OpenHand": replay["frames"][1]["hands"][0],
        "Review": review,
        "SeatReview": review["seats"][0],
        "TurnReview": review["seats"][0]["turns"][0],
    }


def _of_a_user(dealt: Step, ended: Step) -> dict[str, present.Json]:
    running, over = (
        replace(_outcome(step).table, users={_PLAYERS[0].id: USER_ID}) for step in (dealt, ended)
    )
    counts = {"played:human": 3, "won:human": 2, "streak": 1, "best_streak": 1}
    record = records.Record(records.Profile("Ada", "owl"), counts, None, 0, 0)
    tally = records.Tally(over.id, _NOW, "lost" if over.game.players[0].points else "won", "hard")
    other = present_users.other(USER_ID, record, Versus(3, 2, 1))
    page = present_users.result_page(USER_ID, [(tally, over)], None)
    inbox = present_users.inbox(USER_ID, Inbox([running], "1B2M2Y8AsgTpgAmY7PhCfg"))
    return {
        "Profile": {"name": "Ada", "avatar": "owl"},
        "GuestMerge": {"guest_token": "kcg_example"},
        "OwnRecord": present_users.me(USER_ID, record),
        "UserRecord": other,
        "UserStats": other["stats"],
        "OpponentStats": other["stats"]["against"][0],
        "Versus": other["versus"],
        "ResultPage": page,
        "GameResult": page["results"][0],
        "ResultPlayer": page["results"][0]["players"][0],
        "Inbox": inbox,
        "InboxGame": inbox["games"][0],
        "InboxPlayer": inbox["games"][0]["players"][0],
    }


def _about_strangers() -> dict[str, present.Json]:
    ada, other = _PLAYERS
    report = Report(REPORT_ID, _NOW, GAME_ID, other.id, "name", ada.id, ada.name, USER_ID)
    page = present_users.report_page([report], None)
    blocks = present_users.block_list([Label(USER_ID, ada.name)])
    return {
        "Complaint": {"reason": "name"},
        "Ban": {"seconds": 86400},
        "BlockList": blocks,
        "BlockedUser": blocks["blocks"][0],
        "ReportPage": page,
        "Report": page["reports"][0],
    }


def _outcome(step: Step, after: int = 0) -> Outcome:
    table = Table("7m3kq9x2ht4c", step.game, {}, _NOW, len(step.events), _NOW + 14 * 86_400_000)
    events = [Logged(seq, _NOW, event) for seq, event in enumerate(step.events, 1)]
    return Outcome(table, 0, events[after:], step.drawn)
