"""Strangers on two real instances."""

import subprocess
from collections import defaultdict
from functools import partial
from itertools import combinations
from random import Random
from uuid import uuid4

import pytest

from tests.helpers.client import code, ok
from tests.helpers.instance import COMMAND, environment
from tests.helpers.meetings import (
    ADMIN,
    EXPECTED,
    WAYS,
    ban,
    invitations_between,
    outcomes,
)
from tests.helpers.receiver import Receiver
from tests.helpers.tools import at_once, eventually
from tests.helpers.users import SECRET, User

SETTINGS = {"admin_keys": ADMIN, "jwt_secret": SECRET, "rate_limit": "off"}


@pytest.fixture(scope="module")
def two_apis(start_pair):
    return [instance.api for instance in start_pair(**SETTINGS)]


def test_an_obstacle_that_one_instance_sets_holds_on_the_other_even_in_a_race(two_apis):
    assert {way: outcomes(two_apis[0], way, two_apis[1]) for way in WAYS} == EXPECTED
    for way in [*WAYS.values()] * 3:
        actor, target = User(two_apis[0]), User(two_apis[0])
        both = way(actor, target), partial(target.via(two_apis[1]).block, actor)
        ok(at_once(2, lambda n, both=both: both[n]())[1])
        assert invitations_between(actor, target) == []


def test_two_hundred_with_random_blocks_are_all_matched_as_far_as_they_can_be(two_apis):
    users, chance = [User(two_apis[number % 2], str(uuid4())) for number in range(200)], Random(1)
    # A clique must end up waiting more often than blocks at random alone would make it.
    blocks = {*combinations(range(0, 200, 10), 2)}
    blocks |= {tuple(sorted(chance.sample(range(200), 2))) for _ in range(300)}
    for blocker, other in (chance.sample(each, 2) for each in blocks):
        ok(users[blocker].block(users[other]))

    def ask(number, key):
        answer = users[number].post("/v1/quick-match", {"wait_seconds": 600}, key=key)
        return None if answer.is_error and code(answer) == "overloaded" else ok(answer)["game"]

    seated = defaultdict(tuple)
    games = at_once(200, lambda n: eventually(partial(ask, n, str(uuid4())), 60))
    for number, game in enumerate(games):
        seated[game["id"]] += (number,)
    waiting = sorted(table[0] for table in seated.values() if len(table) == 1)
    assert blocks.isdisjoint(seated.values())
    assert set(combinations(waiting, 2)) <= blocks


def test_an_id_that_ends_like_a_route_is_told_from_that_route(two_apis):
    user, path = User(two_apis[0], "team/ban"), "/v1/admin/users/team%2Fban"
    ok(user.set_profile(name="Ada"))
    assert code(two_apis[0].send("PUT", path, token=ADMIN)) == "method_not_allowed"
    ok(ban(user))
    ok(two_apis[0].send("DELETE", path, token=ADMIN))
    assert ("name" in ok(user.get("/v1/me")), code(user.post("/v1/games"))) == (False, "banned")


def test_a_report_is_posted_to_the_back_end(single, owned, serve):
    receiver = owned(Receiver())
    match = serve(redis_url=single.url, **receiver.settings).api.create()
    ok(match.post(0, f"players/{match.game()['players'][1]['id']}/report", {"reason": "name"}))
    eventually(lambda: "player_reported" in [m["type"] for m in receiver.taken[match.id]])


def test_a_word_list_that_cannot_be_read_stops_the_start(tmp_path):
    env = environment(forbidden_words=tmp_path, data_dir=tmp_path, port=0)
    done = subprocess.run([*COMMAND, "serve"], env=env, capture_output=True, text=True, timeout=60)
    (line,) = done.stderr.splitlines()
    assert (done.returncode > 0, "KINGS_FORBIDDEN_WORDS" in line) == (True, True)
