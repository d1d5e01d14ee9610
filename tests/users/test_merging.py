"""A guest signs in."""

import re
from functools import partial
from itertools import count

import pytest

from kings_corner.users.profiles import Users
from kings_corner.users.results import Results
from kings_corner.users.store.keys import user_hash
from tests.helpers.client import code, ok, wrong_fields
from tests.helpers.faults import before_each_call, deaths, interleaved
from tests.helpers.redis_servers import values_by_key
from tests.helpers.users import SETTINGS, User

pytestmark = [pytest.mark.usefixtures("quick_erasures"), pytest.mark.settings(**SETTINGS)]


def lived(api, sub):
    """An account with a loss, and a guest with a name, a win and two games to come."""
    account, guest, other = User(api, sub), User(api), User(api)
    other.beat(account)
    ok(guest.set_profile(name="Visitor"))
    won = guest.beat(other)
    return account, guest, other, (won, guest.against(other), other.create(guest))


def is_stored(guest, backend):
    """Whether the guest's ID is anywhere but where the account needs it for their keys."""
    values = [pair for pair in values_by_key(backend).items() if b":guest-ids" not in pair[0]]
    return guest.id in re.sub(r'"merged_guests":\{.*?\}', "", str(values))


def assert_merged(account, guest, matches, backend):
    me = ok(account.get("/v1/me"))
    assert (me["name"], account.tally(), me["stats"]["streak"]) == ("Visitor", (2, 1), 1)
    assert [result["outcome"] for result in account.results()] == ["won", "lost"]
    assert (account.games(), account.games(finished=True)[0]) == (
        [matches[1].id, matches[2].id],
        matches[0].id,
    )
    assert not is_stored(guest, backend)


def test_all_that_was_the_guests_is_the_accounts(make_api_holding_webhooks, backend, everything):
    account, guest, other, matches = lived(api := make_api_holding_webhooks(), "ada")
    deleted = guest.create()
    ok(deleted.delete(0))
    assert ok(account.merge(guest)) == ok(account.merge(guest)) == ok(account.get("/v1/me"))
    assert_merged(account, guest, matches, backend)
    assert ok(other.get("/v1/users/ada"))["versus"] == {"played": 2, "won": 1, "lost": 1}
    ok(api.send("DELETE", matches[0].path, token=account.token))
    ok(account.get(f"{matches[0].path}/replay"))
    ok(account.post(f"{matches[1].path}/draw"))

    refused = [guest.get(f"/v1/me{path}") for path in ("", "/games", "/inbox", "/results")]
    refused += [guest.erase(), guest.set_profile(), guest.post("/v1/quick-match")]
    refused += [guest.post("/v1/games"), guest.post(f"{api.create().path}/players")]
    assert {code(answer) for answer in refused} == {"invalid_token"}
    assert ("your_seat" in matches[1].game(0), code(matches[1].post(0, "resign"))) == (
        False,
        "forbidden",
    )
    assert ok(other.invite(guest))["game"]["players"][1]["user_id"] == "ada"
    ok(account.erase())
    assert ("Visitor" in everything(), '"ada"' in everything()) == (False, False)
    assert code(guest.get("/v1/me")) == "invalid_token"


def test_a_guest_goes_to_one_signed_in_account(api, ada, bo):
    other = User(api, "other")
    assert code(User(api).merge(bo)) == "forbidden"
    for token in (bo.token[:-1], ada.token, ""):
        assert wrong_fields(ada.post("/v1/me/merge", {"guest_token": token})) == ["guest_token"]
    bo.beat(User(api))
    assert "kcg_..." in ada.merge(ada).json()["detail"]
    ok(ada.post("/v1/me/merge", {"guest_token": f" {bo.token}\n"}))
    assert (code(other.merge(bo)), other.tally()) == ("forbidden", (0, 0))
    assert api.service[Users].records.guests("other") == []


def test_the_account_keeps_its_profile_both_streaks_and_every_seat(api, ada, bo, tuning):
    tuning.users.max_games = 2
    other = User(api)
    for user in (bo, bo, ada):
        user.beat(other)
    ids = {user.create().id for user in (ada, ada, bo)} | {other.create(bo).id}
    ok(ada.set_profile(invitations_from="nobody"))
    ok(bo.set_profile(name="Visitor"))
    me = ok(ada.merge(bo))
    assert ("name" in me, me["stats"]["streak"], me["stats"]["best_streak"]) == (False, 3, 3)
    assert set(ada.games()) == ids


def test_where_both_sit_the_guest_gives_up_and_the_game_counts_once(api, ada, bo, backend):
    finished, running, waiting = bo.beat(ada), ada.against(bo), ada.create(bo)
    left = ada.create(bo)
    ok(bo.leave(left.game(1)))
    ok(ada.merge(bo))
    assert [(r["game_id"], r["outcome"]) for r in ada.results()] == [
        (running.id, "won"),
        (finished.id, "lost"),
    ]
    assert (ada.tally(), len(waiting.game()["players"])) == ((2, 1), 1)
    assert (is_stored(bo, backend), set(ada.games())) == (False, {waiting.id, left.id})


def test_a_merge_that_dies_at_any_step_is_finished_by_its_repeat(api, backend):
    for dying in deaths():
        backend.client.flushall()
        account, guest, _, matches = lived(api, "ada")
        dying(partial(account.merge, guest))
        account.games()
        ok(account.merge(guest))
        assert_merged(account, guest, matches, backend)


@pytest.mark.parametrize("seed", range(4))
def test_two_merges_at_once_count_once(api, backend, seed):
    account, guest, _, matches = lived(api, "ada")
    merge = partial(account.merge, guest)
    assert all(a.is_success for a in interleaved(seed, merge, merge, account.inbox)[:2])
    assert_merged(account, guest, matches, backend)


def test_a_game_that_ends_during_a_merge_counts_once(api, catch_up):
    for seed in range(12):
        account, guest, other = User(api, f"account-{seed}"), User(api), User(api)
        match = guest.against(other)
        interleaved(seed, partial(account.merge, guest), partial(match.post, 1, "resign"))
        catch_up()
        assert (account.tally(), len(account.results())) == ((1, 1), 1)
        assert (account.games(), account.games(finished=True)) == ([], [match.id])


def test_a_count_that_comes_after_the_merge_goes_to_the_account(api, ada, bo, catch_up):
    api.service[Results].finish = lambda change: None
    bo.beat(User(api))
    ok(ada.merge(bo))
    catch_up()
    assert (ada.tally(), len(ada.results())) == ((1, 1), 1)


def test_a_seat_that_the_guest_takes_meanwhile_is_refused_or_merged(api):
    for seed in range(12):
        account, guest, match = User(api, f"account-{seed}"), User(api), api.create(1)
        join = partial(guest.post, f"{match.path}/players")
        joined, _ = interleaved(seed, join, partial(account.merge, guest))
        assert account.games() == [match.id] * (len(match.game()["players"]) - 1)
        assert joined.is_success or code(joined) == "invalid_token"


def test_a_merge_leaves_the_guest_only_its_forwarding(api, ada, bo, keys):
    ok(bo.set_profile(name="Bo"))
    bo.beat(User(api))
    ok(ada.merge(bo))
    assert [key.rpartition(":")[2] for key in keys(f"*{user_hash(bo.id)}*")] == [
        "counted",
        "record",
    ]


def test_a_guests_second_seat_is_given_up_even_if_only_the_games_ending_is_kept(
    ada, bo, backend, everything
):
    ok(bo.set_profile(name="Visitor"))
    ok(ada.set_profile(name="Ada"))
    ok(ada.beat(bo).delete(0))
    ok(ada.merge(bo))
    assert not is_stored(bo, backend)
    assert "Visitor" not in everything()


def test_an_account_that_is_erased_during_a_merge_gets_no_mention_in_a_kept_ending(api, everything):
    for stall in count():
        account, guest, made = User(api, f"Adaline {stall}"), User(api), count()
        ok(guest.beat(User(api)).delete(0))
        with before_each_call(lambda a=account, m=made, s=stall: next(m) == s and ok(a.erase())):
            answer = account.merge(guest)
        if next(made) <= stall:
            break
        assert answer.status_code != 500
        assert "Adaline" not in everything(), stall
    assert stall > 10
