"""The OpenAPI document's examples."""

from kings_corner.frozen import replace
from kings_corner.games.examples import NOW, PLAYERS, example_game, outcome_of
from kings_corner.games.schemas.responses import TIME, USER_ID
from kings_corner.http.service import Examples
from kings_corner.users import present, schemas
from kings_corner.users.inbox import Inbox
from kings_corner.users.profiles import Versus
from kings_corner.users.store.records import Profile, Record, Tally


def examples() -> Examples:
    _, dealt, _, ended = example_game()
    running, over = (
        replace(outcome_of(step).table, users={PLAYERS[0].id: USER_ID}) for step in (dealt, ended)
    )
    counts = {"played:human": 3, "won:human": 2, "streak": 1, "best_streak": 1}
    record = Record(Profile("Ada", "owl"), counts, None, 0, 0)
    tally = Tally(over.id, NOW, "lost" if over.game.players[0].points else "won", "hard")
    other = present.other(USER_ID, record, Versus(3, 2, 1))
    page = {"results": present.results(USER_ID, [(tally, over)])}
    inbox = present.inbox(USER_ID, Inbox([running], "1B2M2Y8AsgTpgAmY7PhCfg"))
    seat, outcomes = present.exported_seat(over, PLAYERS[0].id, ["Ada"]), present.outcomes([tally])
    export = {"exported_at": TIME, "record": present.me(USER_ID, record), "merged_guests": 0}
    return {
        schemas.UserExport: export | page | {"outcomes": outcomes, "games": [], "seats": [seat]},
        schemas.ExportedSeat: seat,
        schemas.PastOutcome: outcomes[0],
        schemas.Guest: {"user_id": USER_ID, "token": "kcg_example"},
        schemas.Profile: {"name": "Ada", "avatar": "owl"},
        schemas.GuestMerge: {"guest_token": "kcg_example"},
        schemas.OwnRecord: present.me(USER_ID, record),
        schemas.UserRecord: other,
        schemas.UserStats: other["stats"],
        schemas.OpponentStats: other["stats"]["against"][0],
        schemas.Versus: other["versus"],
        schemas.ResultPage: page,
        schemas.GameResult: page["results"][0],
        schemas.ResultPlayer: page["results"][0]["players"][0],
        schemas.Inbox: inbox,
        schemas.InboxGame: inbox["games"][0],
        schemas.InboxPlayer: inbox["games"][0]["players"][0],
    }
