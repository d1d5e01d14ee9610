"""Users on two real instances, on one Redis and on a cluster."""

import os
import signal
import threading
import time
from collections import Counter
from uuid import uuid4

import pytest

from tests.helpers.client import Match, code, ok, types
from tests.helpers.crowd import RetryingApi
from tests.helpers.tools import at_once, eventually
from tests.helpers.users import SECRET, KeyServer, User, signed


@pytest.fixture(scope="module")
def pair_with_sign_in(start_pair):
    return start_pair(jwt_secret=SECRET)


def test_a_game_goes_on_with_another_jwt_on_another_instance(pair_with_sign_in):
    ada, bo = (
        User(pair_with_sign_in[0].api, "auth0|ada"),
        User(pair_with_sign_in[0].api, "auth0|bo"),
    )
    match, key = ada.against(bo), str(uuid4())
    fresh = {seat: signed(user.id, jti="refreshed") for seat, user in enumerate((ada, bo))}
    moved = Match(pair_with_sign_in[1].api, match.id, fresh)
    first, again = match.post(0, "draw", key=key), moved.post(0, "draw", key=key)
    assert (ok(again), again.headers["Idempotent-Replayed"]) == (ok(first), "true")
    assert types(match.log()).count("card_drawn") == 1
    assert moved.play_out().id in ada.games(finished=True)
    assert "auth0" not in pair_with_sign_in[0].output + pair_with_sign_in[1].output


def test_two_hundred_at_once_make_a_hundred_games(pair_with_sign_in):
    users = [User(pair_with_sign_in[number % 2].api, f"crowd-{number}") for number in range(200)]
    keys = [str(uuid4()) for _ in users]

    def ask(number):
        """A slow machine may shed a call, which is then repeated. Nothing else may go wrong."""
        answer = users[number].post("/v1/quick-match", {}, key=keys[number])
        return None if answer.is_error and code(answer) == "overloaded" else ok(answer)["game"]

    games = at_once(200, lambda number: eventually(lambda: ask(number), 90))
    assert list(Counter(game["id"] for game in games).values()) == [2] * 100
    assert sum(game["status"] == "playing" for game in games) == 100


def test_a_call_sent_to_both_instances_at_once_takes_one_seat(pair_with_sign_in):
    """Each try's table is filled by the next. For a long run, set TRIES."""
    tries = int(os.environ.get("TRIES", "30"))
    for number in range(tries):
        ada, keys = User(pair_with_sign_in[0].api, f"twice-{number}"), [str(uuid4()), str(uuid4())]
        twins = [ada.via(instance.api) for instance in pair_with_sign_in]
        keys[1] = keys[2 * number // tries]
        games = at_once(
            2, lambda n, twins=twins, keys=keys: twins[n].quick(keys[n], turn_seconds=99)
        )
        assert [games[0]["id"]] == [games[1]["id"]] == ada.games()


def test_a_kill_and_cancellations_strand_nobody_and_seat_nobody_twice(pair_with_sign_in, owned):
    tally, answered = Counter(), threading.Semaphore(0)
    api = RetryingApi([instance.url for instance in pair_with_sign_in], tally)
    owned(api.http)
    users = [User(api, f"stormy-{number}") for number in range(60)]

    def ask(number):
        if number == len(users):
            for _ in range(5):
                answered.acquire()
            return pair_with_sign_in[0].stop(signal.SIGKILL)
        game = users[number].quick(max_players=3)
        answered.release()
        return number % 4 > 0 or users[number].leave(game).status_code == 409

    staying = at_once(len(users) + 1, ask)
    pair_with_sign_in[0].start()
    lists = [ok(user.get("/v1/me/games"))["games"] for user in users]
    assert [len(games) for games in lists] == list(map(int, staying[:-1]))
    tables = {game["id"]: game for games in lists for game in games}.values()
    assert sum(len(table["players"]) for table in tables) == sum(staying[:-1])
    assert sum(table["status"] == "waiting" for table in tables) <= 1
    assert tally["lost"]


def test_a_long_game_stays_listed_and_then_nothing_is_left(either, serve):
    # The game must outlast a pause of this process, which can be a second on a busy machine.
    api = serve(redis_url=either.url, game_ttl=3, history_ttl=0, rate_limit="off").api

    def keys():
        return {key for node in either.primaries for key in node.client.keys("kc:user:*")}

    ada, others = User(api), keys()
    match, end = ada.with_bots("easy", rules={"max_rounds": 100}), time.monotonic() + 4.5
    while time.monotonic() < end:
        match.step()
        assert ada.games() == [match.id]
    assert len(keys() - others) == 2
    eventually(lambda: keys() <= others, seconds=5)


def test_keys_rotate_and_outlast_an_outage(either, serve, owned):
    provider = owned(KeyServer())
    instance = serve(redis_url=either.url, **provider.settings)

    def ask(*args, **claims):
        return instance.api.get("/v1/me/games", token=provider.token(*args, **claims))

    assert all(answer.is_success for answer in at_once(10, lambda n: ask(f"user-{n}")))
    provider.published = ["rsa", "ec"]
    ok(ask("ada", "ec"))
    provider.is_down = True
    instance.stop()
    instance.start()
    flood = at_once(30, lambda number: ask("ada", "ec", kid=str(number)))
    assert {code(answer) for answer in flood} == {"sign_in_unavailable"}
    ok(ask("someone new", "ec"))
    assert code(ask("ada", aud="another app")) == "invalid_token"
    assert provider.fetches < 15
