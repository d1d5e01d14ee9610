"""Nothing of an erased user is left, or comes back."""

from functools import partial
from itertools import count

import pytest

from kings_corner.games.store.game_store import state_key
from kings_corner.users.my_games import MyGames
from kings_corner.users.profiles import Users
from kings_corner.users.results import Results
from kings_corner.users.store.keys import user_key
from kings_corner.users.store.seat_index import index_key
from tests.helpers.client import code, ok
from tests.helpers.faults import before_each_call, deaths, interleaved, staggered
from tests.helpers.races import RACES, named_user
from tests.helpers.tools import eventually
from tests.helpers.users import ADMIN, SETTINGS, User

pytestmark = [pytest.mark.usefixtures("quick_erasures"), pytest.mark.settings(**SETTINGS)]


def erased_by_support(user):
    return user.api.send("DELETE", f"/v1/admin/users/{user.id}", token=ADMIN)


def test_the_record_and_what_is_kept_go_and_the_others_keep_theirs(
    make_api_holding_webhooks, everything, keys
):
    api = make_api_holding_webhooks()
    ada, bo = named_user(api, 0), User(api)
    kept, deleted = ada.beat(bo), ada.beat(bo)
    ok(deleted.delete(0))
    ok(ada.leave(ada.quick()))
    ok(ada.leave(bo.create(ada).game(1)))
    ada.create(bo)
    ok(ada.erase())
    assert "Adaline" not in everything()
    assert (ada.tally(), ada.results(), bo.tally()) == ((0, 0), [], (2, 0))
    assert [result["game_id"] for result in bo.results()] == [deleted.id, kept.id]
    assert "user_id" not in bo.results()[0]["players"][0]
    assert (code(deleted.get(0, "replay")), deleted.get(1, "replay").status_code) == (
        "game_not_found",
        200,
    )
    assert bo.id in str(api.service.database.call("LRANGE", *keys(f"*{kept.id}*:outbox"), 0, -1))
    ada.beat(bo)
    assert ada.tally() == (1, 1)


def test_webhooks_that_outlive_their_game_are_cleaned(
    make_api_holding_webhooks, everything, backend
):
    ada = named_user(api := make_api_holding_webhooks(game_ttl=1, history_ttl=0), 0)
    match = ada.create()
    eventually(lambda: match.get().is_error, 3)
    second, _ = backend.client.time()
    eventually(lambda: backend.client.time()[0] > second)  # an index is pruned by whole seconds
    User(api).create(ada)
    ok(ada.erase())
    assert "Adaline" not in everything()


def test_a_count_that_is_late_brings_no_record_back(api, ada, bo, catch_up):
    api.service[Results].finish = lambda change: None
    ada.beat(bo)
    ok(ada.erase())
    catch_up()
    assert (ada.tally(), ada.games(finished=True), bo.tally()) == ((0, 0), [], (1, 0))


@pytest.mark.parametrize("race", RACES)
def test_a_request_that_stalls_at_any_step_brings_nothing_back(
    make_api_holding_webhooks, backend, everything, race
):
    api, stalls = make_api_holding_webhooks(), []
    for calls in range(60):
        backend.client.flushall()
        ada = named_user(api, calls)
        request = RACES[race](api, ada)
        stalls.clear()

        def stall(calls=calls, ada=ada):
            stalls.append(1)
            if len(stalls) == calls + 1:
                ok(ada.erase())

        with before_each_call(stall):
            assert request().status_code != 500
        if len(stalls) <= calls:
            break
        assert "Adaline" not in everything(), calls
    assert 2 <= calls < 59


@pytest.mark.parametrize("race", RACES)
def test_a_request_that_interleaves_brings_nothing_back(
    make_api_holding_webhooks, everything, race
):
    api = make_api_holding_webhooks()
    for seed in range(8):
        ada = named_user(api, seed)
        request, begun = RACES[race](api, ada), []

        def erase(ada=ada, begun=begun):
            while not begun:
                api.service.database.ping()  # which gives way
            return ada.erase()

        other, erased = interleaved(seed, lambda r=request, b=begun: b.append(1) or r(), erase)
        assert (other.status_code != 500, erased.status_code) == (True, 204)
        assert "Adaline" not in everything(), seed


def test_a_rematch_that_meets_an_erasure_leaves_no_table_waiting(api, bo):
    for calls in range(2, 5):
        ada = named_user(api, calls)
        match = ada.against(bo, seed="x").play_out()
        _, answer = staggered((0, calls), ada.erase, partial(match.post, 1, "rematch"))
        assert (code(answer), bo.games()) == ("cannot_invite", [])


def test_a_seating_that_is_too_late_is_refused_and_can_be_repeated(api, ada, tuning):
    tuning.games.seating_ms = -1
    assert code(ada.post("/v1/games", key="k" * 16)) == "store_unavailable"
    api.create()
    tuning.games.seating_ms = 5000
    assert [ok(ada.post("/v1/games", key="k" * 16))["game"]["id"]] == ada.games()


def test_an_erasure_covers_a_merge_that_was_never_finished(
    make_api_holding_webhooks, backend, everything
):
    api = make_api_holding_webhooks()
    for number, dying in enumerate(deaths()):
        backend.client.flushall()
        account, guest = User(api, f"Adaline {number}"), User(api)
        ok(guest.set_profile(name="Adaline"))
        guest.beat(User(api))
        dying(partial(account.merge, guest))
        ok(account.erase())
        if guest.get("/v1/me").is_success:
            assert number < 3
            ok(guest.erase())
        assert ("Adaline" in everything(), guest.id in everything()) == (False, False), number


@pytest.mark.parametrize("first", ["erasure", "merge"])
def test_of_a_guests_erasure_and_their_merge_one_wins_whole(api, backend, everything, first):
    winners = set()
    for calls in range(16):
        backend.client.flushall()
        account, guest, other = User(api, "ada"), User(api), User(api)
        ok(guest.set_profile(name="Adaline"))
        guest.beat(other)
        running = guest.against(other)
        both = {"erasure": guest.erase, "merge": partial(account.merge, guest)}
        order = sorted(both, key=lambda name: name != first)
        answers = dict(zip(order, staggered((calls, 999), *map(both.get, order)), strict=True))
        has = account.tally(), account.games(), "Adaline" in everything()
        if answers["erasure"].is_success:
            assert has == ((0, 0), [], False), calls
            assert answers["merge"].is_success or "being erased" in answers["merge"].text
        else:
            assert (code(answers["erasure"]), answers["merge"].status_code) == (
                "invalid_token",
                200,
            )
            assert has == ((1, 1), [running.id], True), calls
        winners.add(answers["erasure"].is_success)
    assert winners == {True, False}


def test_a_guests_erasure_never_says_that_it_has_erased_what_a_merge_took(api, everything):
    for seed in range(8):
        account, guest = User(api, f"account-{seed}"), User(api)
        ok(guest.set_profile(name="Adaline"))
        guest.beat(User(api))
        erased, _ = interleaved(seed, guest.erase, partial(account.merge, guest))
        if erased.is_error:
            assert code(erased) == "invalid_token"
            ok(account.erase())
        assert "Adaline" not in everything(), seed


def test_support_erases_no_part_of_a_guest_whose_merge_is_under_way(
    make_api_holding_webhooks, backend
):
    api, answers = make_api_holding_webhooks(), set()
    for number, dying in enumerate(deaths()):
        backend.client.flushall()
        account, guest = User(api, "ada"), User(api)
        ok(guest.set_profile(name="Adaline"))
        running = guest.against(User(api))
        dying(partial(account.merge, guest))
        was_taken = guest.get("/v1/me").is_error
        answers.add(erased_by_support(guest).status_code)
        ok(account.merge(guest))
        has = account.games(), "Adaline" in account.get("/v1/me").text
        assert has == (([running.id], True) if was_taken else ([], False)), number
        ok(erased_by_support(guest))
    assert answers == {204, 503}


def test_a_merge_with_nothing_left_to_move_does_not_hold_support_off(api, ada, bo):
    bo.beat(User(api))
    ok(ada.merge(bo))
    for dying in deaths():
        dying(partial(ada.merge, bo))
        ok(erased_by_support(bo))


def test_a_merge_holds_support_off_whatever_it_has_to_move(api, ada):
    for own in (User.create, partial(User.set_profile, name="A"), lambda user: user.block(ada)):
        own(guest := User(api))
        assert api.service[Users].records.claim(guest.id, ada.id)
        assert code(erased_by_support(guest)) == "store_unavailable"


def test_support_erases_what_an_abandoned_merge_left(api, ada, bo, redis, everything):
    bo.against(User(api))
    assert api.service[Users].records.claim(bo.id, ada.id)
    assert "being merged" in erased_by_support(bo).text
    mark = user_key(bo.id, "under-way")
    assert 0 < redis.ttl(mark) <= 300
    redis.delete(mark)
    ok(erased_by_support(bo))
    assert bo.id not in everything()


def test_support_erasing_a_merged_guest_spares_the_account(api, ada, bo, redis):
    match = bo.against(User(api))
    entries = api.service[MyGames].seat_index.read(bo.id, "seated")
    ok(ada.merge(bo))
    api.service[MyGames].seat_index.add(bo.id, *entries, 2**45)
    state = redis.get(state_key(match.id))
    ok(erased_by_support(bo))
    assert (redis.get(state_key(match.id)), code(bo.get("/v1/me"))) == (state, "invalid_token")


@pytest.mark.parametrize("then", ["deleted", "ended"])
def test_a_seat_of_an_earlier_release_is_found_too(make_api_holding_webhooks, everything, then):
    ada = named_user(api := make_api_holding_webhooks(), 0)
    api.service[Results].finish = lambda change: None
    match = ada.create() if then == "deleted" else ada.against(User(api))
    index = api.service[MyGames].seat_index
    index.remove(ada.id, *index.read(ada.id, "left"))
    ok(match.delete(0) if then == "deleted" else match.post(0, "resign"))
    assert ada.games() == []
    ok(ada.erase())
    assert "Adaline" not in everything()


def test_without_webhooks_a_game_that_was_never_played_leaves_no_key(ada, bo, keys):
    ok(ada.create(bo).delete(0))
    assert keys("kc:user:*") == []


def test_a_deleted_games_result_is_found_without_webhooks_too(api, bo, everything):
    ada = named_user(api, 0)
    ok(ada.beat(bo).delete(0))
    ok(ada.erase())
    assert ("Adaline" in everything(), len(bo.results())) == (False, 1)


def test_webhooks_of_a_game_that_has_gone_take_a_new_name_too(
    make_api_holding_webhooks, everything
):
    api = make_api_holding_webhooks()
    ada, bo = User(api), User(api)
    ok(bo.set_profile(name="Adaline"))
    match = ada.beat(bo)
    path = f"/v1/admin/games/{match.id}/players/{match.game()['players'][1]['id']}"
    ok(match.delete(0))
    ok(bo.set_profile())
    ok(api.post(f"{path}/rename", token=ADMIN))
    assert "Adaline" not in everything()


@pytest.mark.parametrize("request_", ["profile", "block"])
def test_a_guest_who_is_merged_half_way_through_a_request_is_told(api, ada, request_):
    answers = set()
    for calls in range(1, 5):
        guest = User(api)
        own = {"profile": partial(guest.set_profile, name="Bo"), "block": partial(guest.block, "x")}
        answer, _ = staggered((calls, 999), own[request_], partial(ada.merge, guest))
        answers.add("ok" if answer.is_success else code(answer))
    assert answers - {"ok"} == {"invalid_token"}


def test_an_entry_for_anothers_seat_erases_nothing_of_theirs(api, ada, bo):
    """A merge that dies half way leaves such an entry."""
    ada.beat(User(api))
    index, results = api.service[MyGames].seat_index, ada.results()
    (entry,) = index.read(ada.id, "finished")
    index.add(bo.id, entry, index.expiry(ada.id, entry))
    ok(bo.erase())
    assert ada.results() == results


def test_an_account_that_is_erased_at_any_step_of_its_merge_gets_nothing(api, everything):
    for calls in count(1, 2):
        account, guest = User(api, "Adaline"), User(api)
        guest.against(User(api))
        merged, _ = staggered((calls, 999), partial(account.merge, guest), account.erase)
        assert "Adaline" not in everything(), calls
        if merged.is_success:
            break


@pytest.mark.parametrize("request_", ["erasure", "merge"])
def test_an_index_that_never_empties_asks_for_a_repeat(api, ada, bo, redis, request_):
    """As with a kind of entry that only a later release knows."""
    send, calls = bo.erase if request_ == "erasure" else partial(ada.merge, bo), count()
    redis.zadd(index_key(bo.id), {"unknown:entry": 0})
    with before_each_call(lambda: next(calls) < 2000 or pytest.fail("It never ends.")):
        assert code(send()) == "store_unavailable"
    redis.delete(index_key(bo.id))
    ok(send())
