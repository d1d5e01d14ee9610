"""A guest's request gets no answer. They sign in, and their app repeats it as the account."""

from functools import partial
from uuid import uuid4

import pytest

from kings_corner.users.profiles import Users
from kings_corner.users.store.keys import user_key
from kings_corner.users.store.record_scripts import RECENT_GUESTS
from tests.helpers.client import code, ok
from tests.helpers.faults import interleaved
from tests.helpers.users import SETTINGS, User

pytestmark = [pytest.mark.usefixtures("quick_erasures"), pytest.mark.settings(**SETTINGS)]

KEY, OTHER_KEY = str(uuid4()), str(uuid4())
END_TURN = {"moves": [{"type": "end_turn"}]}
RULES = {"auto_draw": True, "must_play": "none"}


def on_turn(user):
    """A game against a bot, in which it is always the user's turn."""
    match = user.with_bots("easy", seed="x", rules=RULES)
    ok(match.post(0, "deal"))
    return match


def is_replayed(answer):
    ok(answer)
    return answer.headers.get("Idempotent-Replayed") == "true"


def test_a_move_is_made_once(ada, bo):
    match = on_turn(bo)
    first = ok(bo.post(f"{match.path}/end-turn", key=KEY))
    ok(ada.merge(bo))
    for _ in range(2):
        again = ada.post(f"{match.path}/end-turn", key=KEY)
        assert (is_replayed(again), ok(again)["events"]) == (True, first["events"])
        assert ok(again)["game"]["you"] == first["game"]["you"]
    assert code(ada.post(f"{match.path}/resign", key=KEY)) == "idempotency_key_reused"
    fresh = [ada.post(f"{match.path}/end-turn", key=OTHER_KEY) for _ in range(2)]
    assert [is_replayed(answer) for answer in fresh] == [False, True]


def test_the_keys_pass_to_nobody_else(api, ada, bo):
    match = bo.against(other := User(api, "other"))
    ok(bo.post(f"{match.path}/draw", key=KEY))
    ok(ada.merge(bo))
    assert not is_replayed(other.post(f"{match.path}/resign", key=KEY))


def test_a_move_is_not_made_again_from_the_accounts_own_seat(api, ada, bo):
    match = bo.create(ada, third := User(api), seed="x", rules=RULES)
    for user in (ada, third):
        ok(user.post(f"{match.path}/players"))
    ok(match.post(0, "deal"))
    while (seat := match.game()["turn"]["seat"]) != 0:
        ok(match.post(seat, "end-turn"))
    ok(match.post(0, "end-turn", key=KEY))
    ok(ada.merge(bo))
    assert is_replayed(match.post(1, "end-turn", key=KEY))
    assert match.game()["turn"]["seat"] == 1


def test_moves_can_follow_a_key_of_the_guests(ada, bo):
    match = on_turn(bo)
    ok(bo.post(f"{match.path}/end-turn", key=KEY))
    ok(ada.merge(bo))
    moves = partial(ada.post, f"{match.path}/moves")
    assert code(moves(END_TURN | {"after_key": OTHER_KEY})) == "stale_version"
    assert ok(moves(END_TURN | {"after_key": KEY}))["events"]


def test_a_rematch_is_the_one_that_the_guest_asked_for(api, ada, bo):
    match = bo.beat(User(api))
    first = ok(bo.post(f"{match.path}/rematch", key=KEY))
    ok(ada.merge(bo))
    assert ok(ada.post(f"{match.path}/rematch", key=KEY))["id"] == first["id"]
    ok(ada.leave(first))
    assert code(ada.post(f"{match.path}/rematch", key=KEY)) == "game_not_found"


def test_a_seat_that_the_guest_gave_up_is_not_taken_again(api, ada, bo):
    match = User(api).create()
    ok(bo.leave(ok(bo.post(f"{match.path}/players", key=KEY))["game"]))
    ok(ada.merge(bo))
    assert code(ada.post(f"{match.path}/players", key=KEY)) == "forbidden"


@pytest.mark.parametrize("path", ["/v1/games", "/v1/quick-match"])
def test_a_game_is_found_or_created_once(api, ada, bo, path):
    game_id = ok(bo.post(path, key=KEY))["game"]["id"]
    opponent = User(api)
    opponent.post(f"/v1/games/{opponent.quick()['id']}/resign")
    User(api).quick()  # this takes the first table off the list, so that no search leads there
    for guest in (User(api), bo, User(api)):
        ok(ada.merge(guest))
    again = ada.post(path, key=KEY)
    assert (is_replayed(again), ok(again)["game"]["id"]) == (True, game_id)
    assert ada.games() + ada.games(finished=True) == [game_id]
    assert not is_replayed(ada.post(path, key=OTHER_KEY))


@pytest.mark.parametrize("has_arrived", [True, False])
@pytest.mark.parametrize(("before", "after"), [(0, 0), (1, 0), (0, 1)])
def test_a_new_games_body_may_name_the_guest(ada, bo, before, after, has_arrived):
    body = {"players": [{}] * before + [{"user_id": bo.id}] + [{}] * after}
    first = has_arrived and ok(bo.post("/v1/games", body, key=KEY))
    ok(ada.merge(bo))
    again = ok(ada.post("/v1/games", body, key=KEY))
    assert (again["game"]["you"]["seat"], len(again["tokens"])) == (before, before + after)
    assert again["tokens"] == (first or again)["tokens"]


def test_a_join_may_name_the_guest(api, ada, bo):
    match = User(api).create()
    ok(ada.merge(bo))
    joined = ok(ada.post(f"{match.path}/players", {"user_id": bo.id}, key=KEY))
    assert joined["game"]["you"]["seat"] == 1


@pytest.mark.parametrize("seed", range(12))
def test_the_guests_request_may_still_be_on_its_way(ada, bo, seed):
    match = on_turn(bo)
    before = match.game()["version"]

    def send(user):
        return user.post(f"{match.path}/end-turn", key=KEY), user.post("/v1/games", key=KEY)

    interleaved(seed, partial(send, bo), lambda: ok(ada.merge(bo)) and send(ada))
    turn, _ = map(ok, send(ada))
    assert (turn["events"][0]["seq"], len(ada.games())) == (before + 1, 2)
    assert turn["events"][-1]["seq"] == match.game()["version"]


def test_only_the_latest_guests_of_the_last_day_are_looked_up(api, ada, redis):
    guests, recent = [User(api) for _ in range(RECENT_GUESTS + 1)], api.service[Users].recent_guests
    key = user_key(ada.id, "guest-ids")
    for guest in guests:
        ok(ada.merge(guest))
        redis.zincrby(key, -3600_000 * (23 - guests.index(guest)), guest.id)
    assert recent(ada.id) == [guest.id for guest in guests[1:]]
    redis.zincrby(key, -3600_000 * 2, guests[1].id)
    assert recent(ada.id) == [guest.id for guest in guests[2:]]
    assert redis.ttl(key) > 0


def test_only_an_accounts_request_with_a_key_costs_a_lookup(api, ada, bo, monkeypatch):
    asked = []
    monkeypatch.setattr(api.service[Users], "recent_guests", lambda id_: asked.append(id_) or [])
    for user, key in ((bo, KEY), (ada, None), (ada, KEY)):
        ok(user.post("/v1/games", key=key))
    assert asked == [ada.id]


def test_the_guests_id_is_erased_with_the_account(api, ada, bo, everything):
    other = User(api, "other")
    running, finished, shared = bo.against(other), bo.against(other), ada.against(bo)
    ok((theirs := User(api)).post(f"{(waiting := bo.create()).path}/players"))
    ok(ada.merge(bo))
    ok(other.post(f"{finished.path}/resign"))
    repeat = partial(other.post, f"{waiting.path}/players", key=KEY)
    ok(theirs.post(f"{waiting.path}/players", key=KEY))
    ok(other.merge(theirs))
    ok(ada.erase())
    assert (bo.id in everything(), '"ada"' in everything()) == (False, False)
    assert (is_replayed(repeat()), running.game()["status"], shared.game()["status"]) == (
        True,
        "finished",
        "finished",
    )
