"""An export has all that an erasure removes and nothing that the user may not see, or it fails."""

from functools import partial

import pytest

from kings_corner.games.store.game_store import state_key
from kings_corner.replays.store import ending_key
from kings_corner.users import export
from kings_corner.users.profiles import Users
from tests.helpers.client import code, ok
from tests.helpers.faults import deaths, interleaved
from tests.helpers.meetings import ban
from tests.helpers.users import ADMIN, SETTINGS, User

pytestmark = [pytest.mark.usefixtures("quick_erasures"), pytest.mark.settings(**SETTINGS)]


def by_staff(user):
    return user.api.get(f"/v1/admin/users/{user.id}/export", token=ADMIN)


def test_a_new_users_is_empty_and_stores_nothing(ada, keys):
    found = ada.export()
    assert [found[part] for part in ("outcomes", "results", "games", "seats")] == [[]] * 4
    assert (found["merged_guests"], keys("kc:user:*")) == (0, [])


@pytest.mark.backends("single", "cluster")
def test_it_agrees_with_the_other_operations(api, ada, bo, monkeypatch):
    monkeypatch.setattr(export, "BATCH", 2)
    ok(ada.set_profile(name="Ada", avatar="fox"))
    finished = [ada.beat(bo) for _ in range(4)] + [bo.beat(ada)]
    ok(finished[0].delete(0))
    running = ada.against(bo)
    ok(ada.merge(User(api)))
    ok(ada.block(User(api)))
    found = ada.export()
    assert found["record"] == ok(ada.get("/v1/me"))
    assert found["results"] == ada.results()
    assert found["games"] == [running.game(0)]
    assert found["blocked"]["blocks"] == ada.blocks() != []
    assert [each["outcome"] for each in found["outcomes"]] == ["lost", *["won"] * 4]
    assert found["merged_guests"] == 1
    assert sorted((s["game_id"], s["names"], s["avatar"]) for s in found["seats"]) == sorted(
        (match.id, ["Ada"], "fox") for match in (*finished, running)
    )


def test_it_has_each_name_of_a_seat_even_one_that_was_left(ada, bo):
    ok(ada.set_profile(name="Ada"))
    match = bo.create(ada)
    ok(match.post(1, "players", {"name": "Countess"}))
    assert [seat["names"] for seat in ada.export()["seats"]] == [["Ada", "Countess"]]
    ok(ada.leave(match.game(1)))
    found = ada.export()
    assert ([seat["names"] for seat in found["seats"]], found["games"]) == (
        [["Ada", "Countess"]],
        [],
    )


def test_a_banned_user_gets_theirs_without_the_note_or_who_blocks_them(api, ada):
    ok((blocker := User(api)).block(ada))
    ok(ban(ada, note="Rude in report 7"))
    for answer in (ada.get("/v1/me/export"), by_staff(ada)):
        assert ok(answer)["record"]["ban"] == {}
        assert "Rude" not in answer.text
        assert blocker.id not in answer.text


def test_staff_get_the_same_without_the_cards(ada, bo):
    ada.beat(bo)
    match = ada.against(bo)
    own, staffs = ada.export(), ok(by_staff(ada))
    assert staffs == own | {"games": [match.game()], "exported_at": staffs["exported_at"]}
    assert ada.get(f"/v1/admin/users/{bo.id}/export").is_client_error


def test_a_merged_guests_id_gives_staff_the_account(ada, bo):
    ok(ada.merge(bo))
    assert ok(by_staff(bo))["record"]["user_id"] == ada.id
    assert code(bo.get("/v1/me/export")) == "invalid_token"
    ok(ada.erase())
    assert ok(by_staff(bo))["seats"] == []


@pytest.mark.parametrize("key_of", [state_key, ending_key])
def test_a_game_that_cannot_be_read_fails_it(ada, bo, redis, key_of):
    redis.set(key_of(ada.beat(bo).id), '{"format": 99}')
    assert code(ada.get("/v1/me/export")) == "store_unavailable"


def test_a_merge_that_is_half_done_gives_an_error_and_never_a_part(api):
    outcomes = set()
    for number, dying in enumerate(deaths()):
        account, guest = User(api, f"account {number}"), User(api)
        guest.create(), guest.create()
        dying(partial(account.merge, guest))
        answer = account.get("/v1/me/export")
        outcomes.add(len(answer.json()["seats"]) if answer.is_success else code(answer))
    assert outcomes == {0, "store_unavailable", 2}


@pytest.mark.parametrize("ask", [lambda user: user.get("/v1/me/export"), by_staff])
def test_a_merge_that_was_never_repeated_is_finished_first(api, redis, keys, ask):
    outcomes = set()
    for number, dying in enumerate(deaths()):
        account, guest = User(api, f"account {number}"), User(api)
        guest.beat(User(api)), guest.create()
        ok(guest.save({"step": 3}))
        dying(partial(account.merge, guest))
        redis.delete("none", *keys("*:under-way"))  # as five minutes would
        found = ok(ask(account))
        counts = len(found["seats"]), len(found["results"]), found["app_data"]["version"]
        outcomes.add((guest.get("/v1/me").is_success, found["merged_guests"], *counts))
    assert outcomes == {(True, 0, 0, 0, 0), (False, 1, 2, 1, 1)}


@pytest.mark.parametrize("seed", range(16))
def test_one_that_meets_an_erasure_is_whole_or_empty_or_an_error(ada, bo, seed):
    ada.beat(bo), ada.beat(bo)
    answer, _ = interleaved(seed, partial(by_staff, ada), ada.erase)
    if answer.is_success:
        found = answer.json()
        counts = found["record"]["stats"]["played"], len(found["results"]), len(found["seats"])
        assert counts in ((0, 0, 0), (2, 2, 2))
    else:
        assert code(answer) == "store_unavailable"


@pytest.mark.parametrize("change", ["erase", "merge"])
def test_a_whole_erasure_or_merge_during_it_fails_it(api, ada, bo, monkeypatch, change):
    ada.create(), bo.create()
    meanwhile = ada.erase if change == "erase" else partial(ada.merge, bo)
    monkeypatch.setattr(api.service[Users].data[0], "export", lambda _: {"": ok(meanwhile())})
    assert by_staff(ada).json()["params"] == {"reason": "user_changing"}


@pytest.mark.settings(**SETTINGS | {"rate_limit": "240/hour"})
def test_it_has_a_limit_of_its_own_from_which_staff_are_exempt(ada):
    assert [ada.get("/v1/me/export").status_code for _ in range(3)] == [200, 200, 429]
    assert [by_staff(ada).status_code for _ in range(3)] == [200] * 3
    ok(ada.get("/v1/me"))
