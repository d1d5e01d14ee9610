"""Getting, trying and revealing puzzles, with no token."""

from datetime import UTC, datetime
from random import Random

import pytest

from kings_corner.bots.going_out import can_go_out
from kings_corner.puzzles import present
from kings_corner.puzzles.catalog import RULES, all_puzzles
from kings_corner.rules.legality import table_moves
from tests.helpers.arrangements import started
from tests.helpers.client import code, ok, wrong_fields
from tests.helpers.puzzles import daily, solution

FIRST = all_puzzles()[0]
PATH = f"/v1/puzzles/{FIRST.id}"
TEXT = {"Accept": "text/plain"}


def tried(api, moves, path=PATH):
    return ok(api.post(f"{path}/try", {"moves": moves}))


def steps(shown):
    return [step["move"] for step in shown["lookahead"][0]["steps"]]


def test_a_puzzle_is_the_same_by_date_and_by_its_id_in_any_spelling(api):
    today = daily(api, "2026-12-29")
    assert today.pop("date") == "2026-12-29"
    for id_ in (today["id"], f"{today['id'][:6]}-{today['id'][6:]}".upper()):
        assert ok(api.get(f"/v1/puzzles/{id_}")) == today
    assert daily(api, "2026-1-5") == daily(api, "2026-01-05") != daily(api, "0001-01-01")


@pytest.mark.parametrize(
    ("hour", "minute", "latest", "too_early"), [(9, 59, "01", "02"), (10, 0, "02", "03")]
)
def test_a_date_opens_when_it_begins_anywhere(api, tuning, hour, minute, latest, too_early):
    tuning.puzzles.now = lambda: datetime(2027, 3, 1, hour, minute, tzinfo=UTC)
    assert daily(api)["date"] == "2027-03-01"
    assert daily(api, f"2027-03-{latest}")["date"] == f"2027-03-{latest}"
    assert code(api.get("/v1/puzzles/daily", date=f"2027-03-{too_early}")) == "not_found"


def test_today_is_todays_by_the_real_clock(api):
    before = str(datetime.now(UTC).date())
    assert daily(api)["date"] in (before, str(datetime.now(UTC).date()))
    assert ok(api.get("/v1/puzzles/daily", date=""))["date"] >= before


@pytest.mark.parametrize("date", ["2026-02-30", "12/29/2026", "2026-12-29T23:00:00.000Z", "today"])
def test_anything_but_a_calendar_date_is_refused(api, date):
    assert wrong_fields(api.get("/v1/puzzles/daily", date=date)) == ["date"]


def test_an_unknown_puzzle_is_not_found(api):
    for answer in (api.get("/v1/puzzles/000000000000"), api.post("/v1/puzzles/daily/try")):
        assert code(answer) == "not_found"


def test_next_gives_the_level_asked_for_or_any(api):
    def levels(**params):
        return {ok(api.get("/v1/puzzles/next", **params))["level"] for _ in range(60)}

    assert (levels(level="Hard"), levels(level="")) == ({"hard"}, {"easy", "medium", "hard"})
    assert wrong_fields(api.get("/v1/puzzles/next", level="tricky")) == ["level"]


def test_every_line_that_goes_out_solves_it(api):
    chance = Random(0)
    for puzzle in all_puzzles()[:14]:
        lines = set()
        for _ in range(6):
            here, line = puzzle.position, ()
            while here.hand:
                moves = table_moves(RULES, here)
                line += (chance.choice([m for m in moves if can_go_out(RULES, here.after(m))]),)
                here = here.after(line[-1])
            lines.add(line)
        for line in lines:
            said = tried(api, present.solution(line)["moves"], f"/v1/puzzles/{puzzle.id}")
            assert (said["status"], said["hand"], said["lookahead"]) == ("solved", [], [])
    assert len(lines) > 1


def test_a_lost_line_is_open_until_no_move_is_left_and_agrees_with_a_game(api):
    """Taking the first move each time solves no puzzle."""
    puzzle = ok(api.get(PATH))
    hands = [{"seat": 0, "cards": puzzle["hand"]}, {"seat": 1, "cards": ["KD"]}]
    match = started(api, {"hands": hands, "piles": puzzle["piles"], "drawn": True})
    said, moves = tried(api, []), []
    assert said == {"status": "open"} | {n: puzzle[n] for n in ("hand", "piles", "lookahead")}
    while said["status"] == "open":
        moves.append(steps(said)[0])
        said, game = tried(api, moves), ok(match.post(0, "moves", {"moves": moves[-1:]}))["game"]
        assert (said["hand"], steps(said)) == (game["you"]["hand"], game["you"]["legal_moves"])
        assert said["piles"] == game["round"]["piles"]
    assert (said["status"], steps(said)) == ("stuck", [{"type": "end_turn"}])
    assert tried(api, moves + steps(said)) == said | {"lookahead": []}


def test_an_illegal_move_is_refused_as_in_a_game(api):
    first = solution(api, {"id": FIRST.id})["moves"][0]
    for moves, refusal, index in (
        ([first, first], "card_not_in_hand", 1),
        ([{"type": "draw"}], "already_drawn", 0),
        ([{"type": "end_turn"}], "must_play", 0),
    ):
        answer = api.post(f"{PATH}/try", {"moves": moves})
        assert (code(answer), answer.json()["move_index"]) == (refusal, index)


def test_no_puzzles_own_answer_shows_which_line_wins():
    """The lookahead never goes out, and of the lines that reach its edge at least one is lost."""
    for puzzle in all_puzzles():
        graph = present.puzzle(puzzle)["lookahead"]
        edge, pending = [], [(0, puzzle.position, 1)]
        while pending:
            number, here, depth = pending.pop()
            for move, step in zip(table_moves(RULES, here), graph[number]["steps"], strict=False):
                if "next" in step:
                    pending.append((step["next"], here.after(move), depth + 1))
                else:
                    assert depth >= 3  # more if the line came by a detour
                    edge.append(can_go_out(RULES, here.after(move)))
        assert set(edge) == {True, False}


def test_nothing_is_stored_without_a_token(make_api, keys):
    api = make_api(rate_limit="off")
    assert tried(api, solution(api, daily(api))["moves"], f"/v1/puzzles/{daily(api)['id']}")
    assert keys() == []


def test_it_is_all_played_in_text(api):
    shown = api.get("/v1/puzzles/daily", date="2026-12-29", headers=TEXT).text
    assert shown.startswith(f"Puzzle {daily(api, '2026-12-29')['id']} for 2026-12-29, easy: go out")
    shown = api.get(PATH, headers=TEXT).text
    assert shown.startswith(f"Puzzle {FIRST.id}, easy: go out in this turn.\n\n  north      8S\n")
    assert f"Your hand: {' '.join(FIRST.position.hand)}\n\nYour moves:\n  {{" in shown
    assert api.get("/v1/puzzles/next", headers=TEXT).text.startswith("Puzzle ")
    assert " onto " in api.post(f"{PATH}/reveal", headers=TEXT).text

    def last_lines(moves):
        return api.post(f"{PATH}/try", {"moves": moves}, headers=TEXT).text.split("Your hand")[1]

    assert last_lines([]).endswith("}\n\nSend your moves so far, and the next, to go on.\n")
    assert last_lines(solution(api, {"id": FIRST.id})["moves"]).startswith(": -\n\nSolved")
    moves = []
    while (said := tried(api, moves))["status"] == "open":
        moves.append(steps(said)[0])
    assert last_lines(moves).startswith(f": {' '.join(said['hand'])}\n\nStuck")
