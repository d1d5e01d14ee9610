"""No race, repeat or crash gives a user two seats, or a seat in a game where they have none.

These run on one Redis only, because test_live_users.py has races on a cluster.
"""

from functools import partial
from itertools import count, product
from unittest.mock import patch
from uuid import uuid4

import pytest

from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import GameStore
from kings_corner.games.store.reservations import Reservations
from kings_corner.users.my_games import MyGames
from tests.helpers.client import Match, code, ok
from tests.helpers.faults import deaths, interleaved, staggered
from tests.helpers.users import User

KEY, SEEDS = str(uuid4()), range(9)

pytestmark = pytest.mark.settings(rate_limit="off")


@pytest.fixture
def apis(api, make_api, api_settings):
    return [api, make_api(**api_settings), make_api(**api_settings)]


@pytest.fixture
def kinds():
    return ({"turn_seconds": seconds} for seconds in count(100))


def entries(user):
    return user.api.service[MyGames].seat_index.read(user.id, "seated", "invited")


@pytest.mark.parametrize("keys", [(KEY, KEY), (KEY, str(uuid4())), (None, None)], ids=range(3))
def test_two_calls_at_once_take_one_seat(apis, api, kinds, keys):
    for seed, kind in zip(SEEDS, kinds, strict=False):
        ada, bo, earlier = User(api), User(api), [User(api) for _ in range(seed % 3)]
        for user in earlier:  # nobody, someone waiting, or a table that has just filled
            user.quick(**kind)
        twins = [partial(ada.via(apis[n]).quick, key, **kind) for n, key in enumerate(keys)]
        first, second, _ = interleaved(seed, *twins, partial(bo.via(apis[2]).quick, **kind))
        assert [first["id"]] == [second["id"]] == [entry.game_id for entry in entries(ada)], seed
        tables = {game_id for user in (ada, bo, *earlier) for game_id in user.games()}
        assert len(tables) == (len(earlier) + 3) // 2, seed


def test_a_repeat_that_overtakes_its_original_at_a_full_table_takes_one_seat(apis, api, kinds):
    for calls, kind in zip(product(range(2, 8), range(8, 24, 3)), kinds, strict=False):
        ada, _, _ = User(api), User(api).quick(**kind), User(api).quick(**kind)
        twins = [partial(ada.via(each).quick, KEY, **kind) for each in apis[:2]]
        first, second = staggered(calls, *twins)
        assert [first["id"]] == [second["id"]] == ada.games(), calls
        assert User(api).quick(**kind)["id"] == first["id"], calls


def test_a_repeat_seats_nobody_again_once_others_have_played_and_deleted_the_game(api, redis, keys):
    ada, others = User(api), [User(api) for _ in range(3)]
    kind = {"max_players": 3, "rules": {"max_rounds": 2}}  # a stand-in may go out at once
    others[0].quick(**kind)
    with patch.object(Reservations, "complete"):  # as if the worker died just before
        ok(ada.leave(ada.quick(KEY, **kind)))
    (game_id,) = {user.quick(**kind)["id"] for user in others}
    match = Match(api, game_id, dict(enumerate(user.token for user in others)))
    for seat in (1, 2):
        ok(match.post(seat, "resign", key=KEY))
    ok(match.delete(0))
    assert code(ada.post("/v1/quick-match", kind, key=KEY)) == "game_not_found"
    assert [redis.hlen(key) for key in keys("*:receipts")] == [1]


@pytest.mark.parametrize("company", [0, 1])
def test_a_repeat_never_seats_someone_who_has_cancelled(api, kinds, company):
    for dying, kind in zip(deaths(), kinds, strict=False):
        ada, kind = User(api), kind | {"max_players": 3}
        for _ in range(company):
            User(api).quick(**kind)
        request = partial(ada.post, "/v1/quick-match", kind, key=KEY)
        dying(request)
        ok(ada.leave(next(iter(ok(ada.get("/v1/me/games"))["games"]), 0) or ok(request())["game"]))
        assert code(request()) == ("forbidden" if company else "game_not_found")
        assert ada.games() == []


def test_a_repeat_goes_on_if_the_table_was_cancelled_before_it_sat(api, kinds):
    for dying, kind in zip(deaths(), kinds, strict=False):
        ada, opener = User(api), User(api)
        table = opener.quick(**kind)
        dying(partial(ada.post, "/v1/quick-match", kind, key=KEY))
        opener.leave(table)
        assert [ada.quick(KEY, **kind)["id"]] == ada.games()


def test_a_repeat_never_brings_back_a_game_that_its_user_deleted(api):
    for dying in deaths():
        ada = User(api)
        request = partial(ada.post, "/v1/games", key=KEY)
        dying(request)
        (game_id,) = ada.games() or [ok(request())["game"]["id"]]
        ok(Match(api, game_id, {0: ada.token}).delete(0))
        assert (code(request()), ada.games()) == ("game_not_found", [])


def test_a_double_tap_answers_with_the_game_until_a_move_or_three_seconds(api, tuning):
    ada, bo, cy = (User(api) for _ in range(3))
    game = ada.quick()
    assert {user.quick(str(uuid4()))["id"] for user in (bo, bo, ada)} == {game["id"]}
    match = Match(api, game["id"], {0: ada.token, 1: bo.token})
    mover, other = (bo, ada) if match.game()["turn"]["seat"] else (ada, bo)
    match.step()
    assert other.quick()["id"] == game["id"] != mover.quick()["id"]
    tuning.matchmaking.double_tap_ms = -1
    assert other.quick()["id"] != game["id"]
    assert cy.quick()["id"] == cy.quick()["id"]


@pytest.mark.parametrize(("seats", "resigning"), [(2, 0), (2, 1), (3, 0)])
def test_a_game_that_is_over_for_the_user_is_no_answer_to_a_call(api, seats, resigning):
    users = [User(api) for _ in range(seats)]
    (game_id,) = {user.quick(max_players=seats)["id"] for user in users}
    ok(Match(api, game_id, {0: users[resigning].token}).post(0, "resign"))
    assert users[0].quick(max_players=seats)["id"] != game_id


@pytest.mark.parametrize("way", ["join", "invite", "create", "accept"])
def test_the_same_request_twice_at_once_leaves_one_true_entry(apis, api, way, tuning):
    tuning.users.max_games = 1  # so neither may count the other
    for seed in SEEDS:
        ada, host = User(api), User(api)
        match = host.create(*[ada] * (way == "accept"))
        caller, path, body = {
            "invite": (host, f"{match.path}/players", {"user_id": ada.id}),
            "create": (ada, "/v1/games", {}),
        }.get(way, (ada, f"{match.path}/players", {}))
        twins = [partial(caller.via(each).post, path, body, key=KEY) for each in apis[:2]]
        for answer in interleaved(seed, *twins):
            ok(answer)
        assert (len(entries(ada)), len(ada.games())) == (1, 1), seed


def test_whoever_loses_the_last_seat_has_no_entry(apis, api):
    for seed in SEEDS:
        match, users = User(api).create(max_players=2), [User(each) for each in apis[:2]]
        answers = interleaved(seed, *(partial(u.post, f"{match.path}/players") for u in users))
        assert [len(entries(user)) for user in users] == [answer.is_success for answer in answers]


def test_a_refused_invitation_costs_its_sender_no_place(api, tuning):
    tuning.users.max_games = 1
    ada, bo = User(api), User(api)
    User(api).create(bo)
    refused = ada.post("/v1/games", {"players": [{}, {"user_id": bo.id}]})
    assert (code(refused), "invitations" in refused.text) == ("too_many_games", True)
    assert [ada.create().id] == ada.games()


def test_a_refused_rematch_costs_its_asker_no_place(api, tuning):
    tuning.users.max_games = 1
    tuning.users.places_for_friends = 0
    ada, bo = User(api), User(api)
    match = ada.against(bo, seed="x").play_out()
    User(api).create(bo)
    assert code(match.post(0, "rematch")) == "too_many_games"
    assert [ada.create().id] == ada.games()


def test_the_loser_of_two_rematches_in_one_millisecond_takes_no_entry_away(apis, api, monkeypatch):
    ada, bo = User(api), User(api)
    match, now = ada.against(bo, seed="x").play_out(), api.service[GameService].store.now()
    monkeypatch.setattr(GameStore, "now", lambda *_: now)
    twins = [partial(match.via(each).post, 0, "rematch") for each in apis[:2]]
    (game_id,) = {ok(answer)["id"] for answer in staggered((2, 99), *twins)}
    assert ada.games() == bo.games() == [game_id]


@pytest.mark.parametrize("joining", [True, False])
def test_an_entry_is_kept_while_its_commit_may_come_and_then_frees_its_place(api, joining, tuning):
    tuning.users.max_games = 1
    ada, path = User(api), f"{api.create().path}/players" if joining else "/v1/games"
    for dying in deaths():
        dying(partial(ada.post, path))
        if entries(ada):
            break
    assert (ada.games(), code(ada.post("/v1/games"))) == ([], "too_many_games")
    tuning.games.commit_grace_ms = -1
    assert [ada.create().id] == [entry.game_id for entry in entries(ada)]


@pytest.mark.parametrize("way", ["join", "accept", "deal", "end"])
def test_listing_at_any_moment_of_a_change_loses_no_game(apis, api, way):
    for seed in SEEDS:
        ada, host = User(api), User(api)
        match = host.create(*[ada] * (way != "join"))
        match.tokens[1] = ada.token
        steps = [(1, "players"), (0, "deal"), (0, "resign")]
        *earlier, last = steps[: {"deal": 2, "end": 3}.get(way, 1)]
        for step in earlier:
            ok(match.post(*step))
        other = ada.via(apis[1])
        interleaved(seed, partial(match.post, *last), other.games, partial(other.games, finished=1))
        assert ada.games(finished=way == "end") == [match.id], seed


def test_the_places_for_friends_are_for_invitations_only(api, tuning):
    tuning.users.max_games = 1
    ada = User(api)
    match = ada.beat(User(api))
    ada.create()
    assert code(match.post(0, "rematch")) == "too_many_games"
