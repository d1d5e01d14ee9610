"""What an app keeps for a user comes back as it was sent, and no save is lost unawares."""

from functools import partial

import pytest

from kings_corner.users.store.keys import user_key
from tests.helpers.client import code, ok
from tests.helpers.faults import deaths, interleaved
from tests.helpers.users import SETTINGS, User

pytestmark = [pytest.mark.usefixtures("quick_erasures"), pytest.mark.settings(**SETTINGS)]


def saved(user):
    return tuple(ok(user.get("/v1/me/data")).values())


def send(user, text):
    body = f'{{"version": 0, "data": {text}}}'.encode()
    return user.api.send("PUT", "/v1/me/data", body, token=user.token)


@pytest.mark.backends("single", "cluster")
def test_it_starts_empty_and_each_save_replaces_it(api, ada, bo):
    assert saved(ada) == ({}, 0)
    assert ok(ada.save({"sound": False, "step": 1})) == {
        "data": {"sound": False, "step": 1},
        "version": 1,
    }
    ok(ada.save({}, 1))
    assert (saved(ada), saved(bo)) == (({}, 2), ({}, 0))
    assert code(api.get("/v1/me/data")) == "token_required"


@pytest.mark.parametrize(
    "text",
    [
        '{"a":null,"b":"","c":[],"d":{},"e":0,"f":[null]}',
        '{"z":1,"a":2,"camelCase":3,"":4}',
        '{"big":123456789012345678901234567890,"whole":2.0,"fine":0.1000000000000000055,"e":1E3}',
        r'{"text":"\u00e9 \ud83d\ude00 \u0000 \" \\ / </script>  two spaces"}',
    ],
)
def test_it_comes_back_to_the_byte(ada, text):
    ok(send(ada, text))
    assert ada.get("/v1/me/data").text.strip() == f'{{"data":{text},"version":1}}'
    assert text in ada.get("/v1/me/export").text


def test_an_old_version_is_refused_unless_it_repeats_the_last_save(ada):
    ok(ada.save({"on": "phone"}))
    assert ok(ada.save({"on": "phone"}))["version"] == 1
    for refused in (ada.save({"on": "tablet"}), ada.save({"on": "phone"}, 2)):
        assert (code(refused), refused.json()["params"]["version"]) == ("stale_version", 1)
    ok(ada.save({"on": "tablet"}, 1))
    assert code(ada.save({"on": "phone"})) == "stale_version"
    assert saved(ada) == ({"on": "tablet"}, 2)


@pytest.mark.parametrize("seed", range(6))
def test_of_two_saves_at_once_one_is_refused(ada, seed):
    answers = interleaved(seed, *(partial(ada.save, {"device": n}) for n in range(2)))
    statuses = [answer.status_code for answer in answers]
    assert sorted(statuses) == [200, 409]
    assert saved(ada) == ({"device": statuses.index(200)}, 1)


def test_the_limit_is_8_kb_however_the_client_spells_it(api):
    fits = "é" * 4092  # with the braces and the name, 8,192 bytes
    ok(User(api).save({"a": fits}))
    ok(send(User(api), f'{{\n    "a" : "{fits}"\n}}'))
    (error,) = User(api).save({"a": fits + "x"}).json()["errors"]
    assert (error["code"], error["params"]) == ("too_large", {"max": 8192, "count": 8193})
    ok(User(api).save({"flags": [0] * 4000}))
    ok(send(User(api), '{"a": "' + r"\u003c" * 8184 + '"}'))
    assert User(api).save({"a": "x" * 66_000}).json()["params"] == {"max": 65536}


@pytest.mark.parametrize("text", ["[]", '"{}"', "1", "null", '""'])
def test_anything_but_an_object_is_refused(ada, text):
    assert [error["field"] for error in send(ada, text).json()["errors"]] == ["data"]
    assert saved(ada) == ({}, 0)


def test_a_merge_keeps_the_accounts_or_else_the_guests(api, ada):
    empty, first, second = User(api), User(api), User(api)
    ok(first.save({"of": "first"}))
    ok(second.save({"of": "second"}))
    found = [saved(ada) for guest in (empty, first, second) if ok(ada.merge(guest))]
    assert found == [({}, 0), ({"of": "first"}, 1), ({"of": "first"}, 1)]
    assert code(first.save({}, 1)) == "invalid_token"


def test_a_merge_that_dies_loses_no_data(api):
    for number, dying in enumerate(deaths()):
        account, guest = User(api, f"account {number}"), User(api)
        ok(guest.save({"step": 3}))
        dying(partial(account.merge, guest))
        ok(account.merge(guest))
        assert saved(account) == ({"step": 3}, 1)


@pytest.mark.parametrize("seed", range(12))
def test_a_save_that_races_with_a_merge_moves_or_is_refused(ada, bo, seed):
    save, _ = interleaved(seed, partial(bo.save, {"step": 3}), partial(ada.merge, bo))
    assert saved(ada) == (({"step": 3}, 1) if save.is_success else ({}, 0))


def test_it_expires_with_the_record(ada, redis):
    ok(ada.save({"step": 3}))
    assert 729 * 86400 < redis.ttl(user_key(ada.id, "data")) <= 730 * 86400


@pytest.mark.settings(**SETTINGS | {"daily_limit": 1, "rate_limit": "100/hour"})
def test_only_a_first_save_counts_against_the_daily_limit(api):
    first, second = User(api), User(api)
    for version in (0, 0, 1):
        ok(first.save({"step": 3}, version))
    assert code(second.save({"step": 3})) == "rate_limited"
