"""The path from a decision to its commit."""

import re
import time
from datetime import datetime

import pytest

from kings_corner.frozen import replace
from kings_corner.games.change import CommitHook
from kings_corner.games.service import GameService
from kings_corner.http.caller import Caller
from kings_corner.lobby.finding import Lobby
from kings_corner.rules.step import Step
from tests.helpers.client import code, ok
from tests.helpers.tools import ROOT

pytestmark = pytest.mark.backends("single", "cluster")


def altering(**fields):
    return lambda table, _: (replace(table, **fields), Step(table.game))


def test_a_decision_without_an_event_is_stored_and_indexed(api):
    match = api.create(listed=True)
    before = match.game()
    api.service[GameService].change(Caller(game_id=match.id), altering(listed=False))
    assert match.game() == {**before, "listed": False}
    assert api.service[Lobby].index.page(None, 10) == []


def test_a_decision_without_an_event_is_not_overwritten_by_one_that_raced_it(api):
    match, games = api.create(), api.service[GameService]
    caller, rivals = Caller(game_id=match.id), [altering(turn_seconds=60)]

    def decide(table, seat):
        while rivals:
            games.change(caller, rivals.pop())
        return altering(listed=True)(table, seat)

    games.change(caller, decide)
    assert (match.game()["listed"], match.game().get("turn_seconds")) == (True, 60)
    assert [game["id"] for game in ok(api.get("/v1/games"))["games"]] == [match.id]


def test_a_side_effect_is_given_the_game_before_and_after(api):
    seen = []

    class Witness(CommitHook):
        def prepare(self, change):
            seen.append([table and len(table.tokens) for table in (change.before, change.after)])

        def finish(self, change):
            seen.append(len(change.events))

    api.service[GameService].slots.commit_hooks.append(Witness())
    match = api.create(1)
    ok(match.post(None, "players"))
    ok(match.delete(0))
    assert seen == [[None, 1], 1, [1, 2], 1, [2, None], 0]


def test_a_side_effect_that_fails_after_the_commit_fails_nothing_else(api, caplog):
    class Broken(CommitHook):
        def finish(self, change):
            raise KeyError

    api.service[GameService].slots.commit_hooks.insert(0, Broken())
    match = api.create(listed=True)
    ok(match.post(0, "deal"))
    assert api.service[Lobby].index.page(None, 10) == []
    assert caplog.records[-1].facts == {"game_id": match.id}


def test_nothing_outside_the_one_path_commits():
    writes = re.compile(r"(store|games)\.(commit|delete)\b")
    files = (ROOT / "api").rglob("*.py")
    assert [path.name for path in files if writes.search(path.read_text())] == ["service.py"]


def test_a_move_on_the_workers_copy_obeys_if_version_and_tells_the_time(api):
    match = api.dealt(rules={"preset": "pagat"}, turn_seconds=60)
    dealt = match.game()
    assert code(match.post(0, "end-turn", if_version=dealt["version"] - 1)) == "stale_version"
    time.sleep(0.05)  # the player thinks, so the next deadline must be this much later
    moved = ok(match.post(0, "end-turn", if_version=dealt["version"]))["game"]
    earlier, later = (datetime.fromisoformat(game["deadline"]) for game in (dealt, moved))
    assert 0.04 < (later - earlier).total_seconds() < 10
