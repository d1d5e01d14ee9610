"""Blocks that meet a merge of either user."""

from functools import partial
from itertools import product

import pytest

from kings_corner.users.profiles import Users
from kings_corner.users.store.keys import user_key
from tests.helpers.client import code, ok
from tests.helpers.faults import deaths, dying_after, interleaved, staggered
from tests.helpers.meetings import are_apart
from tests.helpers.users import ADMIN, SETTINGS, User

pytestmark = [pytest.mark.usefixtures("quick_erasures"), pytest.mark.settings(**SETTINGS)]


def cast(api, case):
    """A guest and their account, and a guest named Pest and theirs."""
    pest = User(api)
    ok(pest.set_profile(name="Pest"))
    return User(api), User(api, f"victim {case}"), pest, User(api, f"pest {case}")


def assert_blocked(victim, account, case=None):
    assert victim.blocks() == [{"user_id": account.id, "name": "Pest"}], case
    assert are_apart(victim, account), case


def test_a_block_outlasts_merges_of_both_users_at_once(api):
    for seed in range(60):
        guest, victim, pest, account = cast(api, seed)
        ok(guest.block(pest))
        for answer in interleaved(seed, partial(victim.merge, guest), partial(account.merge, pest)):
            ok(answer)
        assert_blocked(victim, account, seed)


@pytest.mark.parametrize("order", [1, -1])
def test_a_block_outlasts_one_merge_that_overtakes_the_other(api, order):
    for calls in range(5, 24):
        guest, victim, pest, account = cast(api, calls)
        ok(guest.block(pest))
        merges = partial(victim.merge, guest), partial(account.merge, pest)
        for answer in staggered((calls, 999), *merges[::order]):
            ok(answer)
        assert_blocked(victim, account, calls)


@pytest.mark.parametrize("order", [1, -1])
def test_an_unblock_holds_although_the_blocked_guest_is_being_merged(api, order, keys):
    for calls in range(1, 20):
        victim, _, pest, account = cast(api, calls)
        ok(victim.block(pest))
        requests = partial(account.merge, pest), partial(victim.unblock, pest)
        for answer in staggered((calls, 999), *requests[::order]):
            ok(answer)
        assert (victim.blocks(), are_apart(victim, account)) == ([], False), calls
    assert keys("*block*") == []


def test_a_block_that_moves_past_an_unblock_of_the_account_keeps_its_name(api):
    survived = 0
    for calls in range(5, 20):
        victim, _, pest, account = cast(api, calls)
        ok(victim.block(pest))
        staggered((calls, 999), partial(account.merge, pest), partial(victim.unblock, account))
        if victim.blocks():
            survived += 1
            assert_blocked(victim, account, calls)
    assert survived


def test_an_account_that_merges_a_guest_whom_it_blocked_blocks_nobody(ada, bo):
    ok(ada.block(bo))
    ok(ada.merge(bo))
    assert ada.blocks() == []


def test_an_unblock_that_its_guests_merge_overtakes_does_not_claim_success(api):
    for calls in range(1, 5):
        guest, victim, pest, _ = cast(api, calls)
        ok(guest.block(pest))
        answer, _ = staggered(
            (calls, 999), partial(guest.unblock, pest), partial(victim.merge, guest)
        )
        assert not victim.blocks() or code(answer) == "invalid_token", calls


@pytest.mark.parametrize("order", [1, -1])
def test_a_block_during_a_merge_shows_the_account_and_the_name(api, order):
    for calls in range(1, 24):
        victim, _, pest, account = cast(api, calls)
        requests = partial(account.merge, pest), partial(victim.block, pest)
        for answer in staggered((calls, 999), *requests[::order]):
            ok(answer)
        assert_blocked(victim, account, calls)


def test_a_merged_guests_id_is_blocked_as_the_account_by_their_name_at_the_table(api, ada, bo):
    ada.quick()
    bo.quick(name="Pest")
    account = User(api, "account")
    ok(account.merge(bo))
    ok(ada.block(bo))
    assert_blocked(ada, account)


def test_a_merge_keeps_the_order_of_a_list_of_blocks(api):
    victim, other, pest, account = cast(api, 0)
    for user in (pest, other):
        ok(victim.block(user))
    ok(account.merge(pest))
    assert [each["user_id"] for each in victim.blocks()] == [other.id, account.id]


def test_a_merge_that_moves_a_block_brings_back_nobody_who_is_erased_meanwhile(api, everything):
    for calls in range(5, 24):
        guest, victim, pest, account = cast(api, calls)
        ok(guest.block(pest))

        def merge_and_erase(account=account, pest=pest):
            ok(account.merge(pest))
            return account.erase()

        for answer in staggered((calls, 999), partial(victim.merge, guest), merge_and_erase):
            ok(answer)
        assert "pest" not in everything().lower(), calls
        assert are_apart(victim, account), calls


def test_a_merge_that_moves_a_block_passes_on_no_name_that_is_erased_meanwhile(api, everything):
    for calls in range(5, 24):
        guest, victim, pest, account = cast(api, calls)
        ok(guest.block(pest))

        def erase_and_merge(account=account, pest=pest):
            ok(pest.erase())
            return account.merge(pest)

        for answer in staggered((calls, 999), partial(victim.merge, guest), erase_and_merge):
            ok(answer)
        assert "Pest" not in everything(), calls
        assert are_apart(victim, account), calls


@pytest.mark.parametrize("is_abandoned", [False, True])
def test_an_accounts_unblock_is_not_undone_by_the_rest_of_its_merge(api, redis, is_abandoned):
    for number, dying in enumerate(deaths()):
        guest, victim, pest, _ = cast(api, number)
        ok(guest.block(pest))
        dying(partial(victim.merge, guest))
        is_guests_own = guest.get("/v1/me").is_success  # the merge had not begun
        if is_abandoned:
            redis.delete(user_key(guest.id, "under-way"))  # as after five minutes
        answer = victim.unblock(pest)
        assert answer.is_success or (
            not is_abandoned and answer.json()["params"]["reason"] == "merging"
        )
        ok(victim.merge(guest))
        assert bool(victim.blocks()) == (is_guests_own or answer.is_error), number


def test_an_accounts_unblock_waits_for_a_merge_that_is_moving_that_block(api):
    refused = 0
    for calls in range(5, 24):
        guest, victim, pest, _ = cast(api, calls)
        ok(guest.block(pest))
        merge, unblock = partial(victim.merge, guest), partial(victim.unblock, pest)
        merged, answer = staggered((calls, 999), merge, unblock)
        ok(merged)
        if answer.is_error:
            refused += 1
            assert answer.json()["params"]["reason"] == "merging", calls
        elif refused:  # before the first refusal, the merge had not begun
            assert victim.blocks() == [], calls
    assert refused


def test_a_merge_does_not_hold_up_an_unblock_of_someone_whom_the_guest_never_blocked(api):
    for number, dying in enumerate(deaths()):
        guest, victim, pest, other = cast(api, number)
        ok(guest.block(other))
        ok(victim.block(pest))
        dying(partial(victim.merge, guest))
        ok(victim.unblock(pest))
        assert pest.id not in [each["user_id"] for each in victim.blocks()], number


@pytest.mark.parametrize("is_merge", [False, True])
def test_a_request_that_is_overtaken_dies_and_is_repeated_leaves_one_block(api, is_merge):
    for calls, more in product(range(3, 18), (2, 4)):
        guest, victim, pest, account = cast(api, (calls, more))
        ok(guest.block(pest))
        request = partial(victim.merge, guest) if is_merge else partial(victim.block, pest)
        with dying_after(calls + more, request) as cut_short:
            staggered((calls, 999), cut_short, partial(account.merge, pest))
        ok(request())
        assert [each["user_id"] for each in victim.blocks()] == [account.id], (calls, more)


def test_a_block_reaches_an_account_that_is_erased_with_its_merge_half_done(api, everything):
    for number, dying in enumerate(deaths()):
        victim, _, pest, account = cast(api, number)
        ok(victim.block(pest))
        dying(partial(account.merge, pest))
        ok(account.erase())
        if pest.get("/v1/me").is_success:  # the merge had not begun
            ok(pest.erase())
        else:
            assert are_apart(victim, account), number
        assert len(victim.blocks()) == 1, number
    assert "pest" not in everything().lower()


def test_a_block_names_an_account_whose_merge_an_earlier_release_left_half_done(api, redis):
    guest, victim, pest, account = cast(api, 0)
    account.beat(User(api))
    ok(guest.block(pest))
    assert api.service[Users].records.claim(pest.id, account.id)
    assert not redis.exists(user_key(account.id, "id"))  # release 1.1.0 stored none
    ok(victim.merge(guest))
    assert_blocked(victim, account)


def test_erasing_a_half_merged_guest_does_not_list_their_account_as_erased(api, redis):
    for number, dying in enumerate(deaths()):
        victim, _, pest, account = cast(api, number)
        ok(victim.block(pest))
        dying(partial(account.merge, pest))
        if pest.get("/v1/me").is_error:  # the merge had begun
            redis.delete(user_key(pest.id, "under-way"))  # as after five minutes
            ok(api.send("DELETE", f"/v1/admin/users/{pest.id}", token=ADMIN))
            assert [each["user_id"] for each in victim.blocks()] == [account.id], number
