"""Every operation on a game, against every kind of caller."""

import pytest

from tests.helpers.client import GOING_OUT, QUICK_WIN, Match, code, ok, stacked
from tests.helpers.contract import SPEC
from tests.helpers.users import User

CALLERS = "host", "player", "invited", "resigned", "stranger", "nobody", "wrong"
CODES = {
    "ok": "ok",
    "no": "forbidden",
    "who": "token_required",
    "bad": "invalid_token",
    "wait": "not_your_turn",
    "not_now": "wrong_status",
    "unready": "not_ready",
}
# A dash is a caller that such a game does not have. The host is on turn.
TABLE = """
status    request                    host     player   invited  resigned stranger nobody wrong
waiting   GET                        ok       ok       ok       -        ok       ok     bad
waiting   DELETE                     ok       no       no       -        no       who    bad
waiting   POST:players               ok       ok       ok       -        ok       ok     ok
waiting   POST:players:bot           ok       no       no       -        no       who    bad
waiting   POST:players:user          ok       no       no       -        no       who    bad
waiting   DELETE:players/{0}         ok       no       no       -        no       who    bad
waiting   DELETE:players/{1}         ok       ok       no       -        no       who    bad
waiting   DELETE:players/{2}         ok       ok       ok       -        no       who    bad
waiting   POST:deal                  unready  no       no       -        no       who    bad
waiting   POST:resign                not_now  not_now  not_now  -        no       who    bad
playing   GET:score                  ok       ok       -        ok       ok       ok     bad
playing   GET:events                 ok       ok       -        ok       ok       ok     bad
playing   GET:hint                   ok       wait     -        no       no       who    bad
playing   POST:play:card             ok       wait     -        no       no       who    bad
playing   POST:moves:moves           ok       wait     -        no       no       who    bad
playing   POST:end-turn              ok       wait     -        no       no       who    bad
playing   POST:resign                ok       ok       -        no       no       who    bad
playing   POST:rematch               not_now  not_now  -        no       no       who    bad
playing   DELETE                     not_now  no       -        no       no       who    bad
playing   DELETE:players/{1}         not_now  not_now  -        no       no       who    bad
between   GET:replay                 ok       ok       -        ok       ok       ok     bad
between   GET:review                 ok       ok       -        ok       ok       ok     bad
between   POST:deal                  ok       ok       -        no       no       who    bad
between   POST:deal:deck             ok       no       -        no       no       who    bad
finished  POST:rematch               ok       ok       -        no       no       who    bad
finished  DELETE                     ok       no       -        no       no       who    bad
"""
BODIES = {
    "bot": {"bot": "easy"},
    "user": {"user_id": "someone"},
    "card": {"card": "9H"},
    "moves": {"moves": [{"type": "end_turn"}]},
    "deck": {"deck": ["AS"]},
}
ROWS = [line.split() for line in TABLE.splitlines()[2:]]
HANDS = " ".join(QUICK_WIN[0:14:2]), " ".join(QUICK_WIN[1:14:2]), "2C 3C 4C 5C 6C 7C 8C"


def game_that_is(status, users):
    """Seat 2 is invited while it waits, and has resigned after that."""
    rules = {"must_play": "none", "max_rounds": 1 + (status == "between")}
    match = users[0].create(*users[1:3], seed="x", rules=rules)
    ok(match.post(1, "players"))
    if status != "waiting":
        ok(match.post(2, "players"))
        ok(match.post(0, "deal", {"deck": stacked(*HANDS) + QUICK_WIN[14:]}))
        ok(match.post(2, "resign"))
        ok(match.post(0, "draw"))
    if status in ("between", "finished"):
        ok(match.post(0, "moves", GOING_OUT))
    return match


@pytest.mark.parametrize("row", ROWS, ids=lambda row: " ".join(row[:2]))
def test_who_may_do_what(api, row):
    status, request, *expected = row
    method, action, body, *_ = (*request.split(":"), "", "")
    users, match, got = [User(api) for _ in range(4)], None, {}
    tokens = [user.token for user in (*users[:3], *users[2:])] + [None, "kc_wrong"]
    wanted = {who: CODES[e] for who, e in zip(CALLERS, expected, strict=True) if e != "-"}
    for caller in wanted:
        match = match or game_that_is(status, users)
        before = match.game()
        path = action.format(*(player["id"] for player in before["players"]))
        as_caller = Match(api, match.id, {0: tokens[CALLERS.index(caller)]})
        answer = as_caller.send(method, 0, path, BODIES.get(body))
        got[caller] = "ok" if answer.is_success else code(answer)
        if answer.is_success and method != "GET":
            match = None
        else:
            assert match.game() == before
    assert got == wanted


def test_no_operation_on_a_game_takes_a_wrong_token_but_a_join(api):
    match = api.dealt()
    ids = {"game_id": match.id, "player_id": match.game()["players"][0]["id"]}
    bodies = {"play": BODIES["card"], "moves": BODIES["moves"], "players": BODIES["bot"]}
    bodies |= {"shift": {"from_pile": "n", "to_pile": "e"}, "tuck": {"card": "AS", "to_pile": "n"}}
    bodies["report"] = {"reason": "name"}
    for path, operations in SPEC["paths"].items():
        for method in operations.keys() - {"parameters"} if "/v1/games/" in path else ():
            body = bodies.get(path.rpartition("/")[2])
            answer = api.send(method.upper(), path.format(**ids), body, token="kc_wrong")
            assert code(answer) == "invalid_token", path
