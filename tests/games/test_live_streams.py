"""Streams that carry the game, and the short cuts that make a heard move cheap."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from kings_corner.games.events.feed import Feed
from kings_corner.games.events.watching import Stream
from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.http.caller import Caller
from tests.helpers.client import QUICK_WIN, Match, batches_of, code, ok, types
from tests.helpers.tools import eventually
from tests.helpers.users import ADMIN, SECRET, User, signed


def until_game(frames):
    events = []
    while "event" not in (frame := next(frames)):
        events += [frame["data"]] if "data" in frame else []
    return events, frame["data"]


def test_each_listener_gets_their_own_hand_and_no_other(either, serve):
    here, there = (serve(redis_url=either.url, heartbeat=300).api for _ in range(2))
    match = here.dealt([{}, {}, {"bot": "easy"}])
    version = match.game()["version"]
    with ExitStack() as stack:
        streams = [
            (
                seat,
                stack.enter_context(
                    match.via(api).stream(seat=seat, with_game=True, after=version)
                ),
            )
            for seat in (0, 1, None)
            for api in (here, there)
        ]
        events = []
        while True:
            games = {seat: match.game(seat) for seat in (0, 1, None)}
            assert all(until_game(frames) == (events, games[seat]) for seat, frames in streams)
            if games[0]["status"] == "finished":
                break
            events = match.step()["events"]


def test_a_token_that_is_replaced_resigns_or_expires_stops_seeing_a_hand(single, serve):
    api = serve(redis_url=single.url, heartbeat=300, admin_keys=ADMIN, jwt_secret=SECRET).api
    match = api.dealt(3)
    path = f"/v1/admin/games/{match.id}/players/{match.game()['players'][1]['id']}/token"
    for seat, act in (
        (1, lambda: api.post(path, token=ADMIN)),
        (2, lambda: match.post(2, "resign")),
    ):
        with match.stream(seat=seat, with_game=True) as frames:
            assert until_game(frames)[1]["you"]["seat"] == seat
            ok(act())
            assert "you" not in until_game(frames)[1]

    match = User(api, "ada").against(User(api))
    brief = Match(api, match.id, {0: signed("ada", exp=int(time.time()) - 58)})
    with brief.stream(seat=0, with_game=True) as frames:
        assert until_game(frames)[1]["you"]["hand"]
        eventually(lambda: brief.get(0).is_error)
        match.step()
        assert {frame.get("") for frame in frames} - {"waiting"} == {"token_expired"}


def test_a_heartbeat_decodes_nothing_yet_finds_a_change_that_was_not_published(
    api, backend, monkeypatch
):
    match = api.dealt()
    stream = Stream(api.service[Feed], Caller(game_id=match.id), match.game()["version"], 0.05)
    batches = batches_of(stream)
    eventually(lambda: next(batches) == [] and backend.client.pubsub_channels(f"*{match.id}*"))
    assert [next(batches) for _ in range(3)] == [[]] * 3
    with monkeypatch.context() as patch:
        patch.setattr(api.service[GameService].store, "load", None)
        assert [next(batches) for _ in range(3)] == [[]] * 3
    backend.client.execute_command("ACL", "SETUSER", "default", "-publish")
    try:
        ok(match.post(0, "draw"))
    finally:
        backend.client.execute_command("ACL", "SETUSER", "default", "+publish")
    assert next(batches)[0].event["type"] == "card_drawn"
    stream.close()


def test_a_player_who_polls_on_costs_no_read_and_no_new_subscription(api, backend, until_polling):
    match = api.dealt(deck=QUICK_WIN)
    version = match.game()["version"]
    with ThreadPoolExecutor() as pool:
        for number, move in enumerate(
            [{"type": "draw"}, *({"type": "play", "card": c} for c in ("9H", "8S"))]
        ):
            if number == 1:
                backend.client.config_resetstat()
            poll = pool.submit(match.get, 1, "events", after=version + number, wait=30)
            until_polling(api)
            assert (
                ok(match.post(0, "moves", {"moves": [move]}))["events"]
                == ok(poll.result())["events"]
            )
    used = backend.client.info("commandstats")
    assert (used["cmdstat_evalsha"]["calls"], "cmdstat_subscribe" in used) == (2, False)


def test_a_long_poll_checks_its_caller_although_the_feed_has_the_game(api, until_polling):
    match = api.dealt()
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(match.get, 1, "events", after=match.game()["version"], wait=30)
        until_polling(api)
        version = ok(match.post(0, "draw"))["game"]["version"]
        poll.result()
    eventually(lambda: api.service[Feed].latest(match.id))
    refused = api.get(f"{match.path}/events", token="kc_wrong", after=version, wait=1)
    assert code(refused) == "invalid_token"


def test_a_move_is_never_settled_on_a_stale_copy(make_api, backend):
    match = make_api().dealt(deck=QUICK_WIN, rules={"undo": True})
    elsewhere = match.via(make_api())
    ok(elsewhere.post(0, "draw"))
    ok(match.post(0, "play", {"card": "9H"}, key="k" * 16))  # which its copy would refuse
    ok(match.post(0, "undo"))
    assert match.post(0, "play", {"card": "9H"}, key="k" * 16).headers["Idempotent-Replayed"]

    # As after a failover: the same version, and another game.
    key = state_key(match.id)
    state = backend.client.get(key).replace(b'"9H"', b"!").replace(b'"9D"', b'"9H"')
    backend.client.set(key, state.replace(b"!", b'"9D"'), keepttl=True)
    assert code(match.post(0, "play", {"card": "9H"})) == "card_not_in_hand"
    assert types(match.log()).count("card_played") == 1


def test_a_worker_keeps_only_so_many_copies(make_api, tuning):
    tuning.games.copies = 2
    api = make_api()
    matches = [api.create() for _ in range(4)]
    kept = [bool(api.service[GameService].store.copies.pop(match.id)) for match in matches]
    assert kept == [False, False, True, True]
