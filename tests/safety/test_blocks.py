"""Blocks and bans, as their users come and go."""

from functools import partial
from itertools import product

import pytest

from kings_corner.games.service import GameService
from kings_corner.safety.store.blocks import Blocks
from kings_corner.users.seat_walk import SeatWalk
from kings_corner.users.store.keys import user_hash, user_key
from tests.helpers.client import code, ok, wrong_fields
from tests.helpers.faults import deaths, interleaved, staggered
from tests.helpers.meetings import are_apart, ban, quick_pair, shared
from tests.helpers.users import SETTINGS, User

pytestmark = [
    pytest.mark.usefixtures("quick_erasures"),
    pytest.mark.backends("single", "cluster"),
    pytest.mark.settings(**SETTINGS),
]


def test_blocks_are_listed_by_the_name_that_was_seen_and_can_be_undone(api, ada, bo):
    named, past, odd = User(api), User(api), User(api, "a/b?c")
    ok(named.set_profile(name="<Cy>"))
    ada.quick()
    bo.quick(name="Pest")
    ada.beat(past)
    for other in (bo, named, bo, past, odd):
        ok(ada.block(other))
    assert {each["user_id"]: each.get("name") for each in ada.blocks()} == {
        odd.id: None, past.id: "Player 2", named.id: "<Cy>", bo.id: "Pest"
    }  # fmt: skip
    assert ada.blocks()[-1]["user_id"] == bo.id
    for _ in range(2):
        ok(ada.unblock(odd))
    assert (len(ada.blocks()), are_apart(ada, odd), are_apart(ada, bo)) == (3, False, True)
    ok(bo.unblock(ada))
    assert are_apart(ada, bo)


def test_a_block_of_oneself_of_no_possible_user_or_one_too_many(ada, bo, keys, tuning):
    assert tuning.safety.max_blocks == 1000
    tuning.safety.max_blocks = 1
    assert code(ada.block(ada)) == "forbidden"
    assert wrong_fields(ada.block("x" * 600)) == ["user_id"]
    ok(ada.block(bo))
    ok(ada.block(bo))
    assert code(ada.block("another")) == "too_many_blocks"
    ok(ada.unblock(bo))
    assert keys("*block*") == []


def test_erasure_sheds_no_block_or_ban_and_leaves_no_name(api, ada, everything):
    pest, outlaw, victim = (User(api, f"Adaline {number}") for number in range(3))
    ok(pest.set_profile(name="Adaline"))
    for request in (partial(ada.block, pest), partial(victim.block, ada), partial(ban, outlaw)):
        ok(request())
    for user in (pest, outlaw, victim):
        ok(user.erase())
    ok(ada.block(pest))
    assert "Adaline" not in everything()
    assert (are_apart(ada, pest), are_apart(ada, victim)) == (True, False)
    assert code(outlaw.post("/v1/games")) == "banned"
    (erased,) = ada.blocks()
    assert list(erased) == ["user_id"]
    ok(ada.unblock(erased["user_id"]))
    assert not are_apart(ada, pest)
    ok(pest.set_profile(name="Back"))
    ok(ada.block(erased["user_id"]))
    assert (are_apart(ada, pest), ada.blocks()) == (True, [erased])


def test_a_block_that_races_an_erasure_brings_nothing_back(api, ada, everything, tuning):
    tuning.users.erasure_margin_ms = 50
    for seed in range(6):
        pest = User(api, f"Adaline {seed}")
        ok(pest.set_profile(name="Adaline"))
        ok(interleaved(seed, partial(ada.block, pest), pest.erase)[0])
        assert "Adaline" not in everything()
    assert len(ada.blocks()) == 6


@pytest.mark.backends("single")
def test_a_block_that_survives_a_racing_unblock_keeps_its_name_and_follows_a_merge(api):
    survived = 0
    for calls in product(range(2, 5), range(4, 10)):
        victim, pest, account = User(api), User(api), User(api, f"account {calls}")
        ok(pest.set_profile(name="Pest"))
        for answer in staggered(calls, partial(victim.unblock, pest), partial(victim.block, pest)):
            ok(answer)
        if blocks := victim.blocks():
            survived += 1
            assert blocks == [{"user_id": pest.id, "name": "Pest"}], calls
            ok(account.merge(pest))
            assert are_apart(victim, account), calls
    assert survived


def test_an_unblock_that_overtakes_a_block_leaves_no_note(api, ada, bo):
    for calls in range(4, 10):
        staggered((calls, 999), partial(ada.block, bo), partial(ada.unblock, bo))
        assert len(api.service[Blocks].blockers(bo.id)) == len(ada.blocks()), calls
        ok(ada.unblock(bo))


@pytest.mark.backends("single")
def test_a_block_is_whole_or_absent_wherever_it_dies(api):
    for dying in deaths():
        victim, pest = User(api), User(api)
        dying(partial(victim.block, pest))
        assert victim.blocks() in ([], [{"user_id": pest.id}])


def test_an_unblock_that_races_a_block_and_an_erasure_brings_nothing_back(api, ada, everything):
    for calls in range(2, 5):
        pest = User(api, f"Adaline {calls}")
        ok(pest.set_profile(name="Adaline"))
        requests = partial(ada.unblock, pest), partial(ada.block, pest), pest.erase
        for answer in staggered((calls, 999, 0, 1, 0, 999), *requests):
            ok(answer)
        assert "Adaline" not in everything()


@pytest.mark.backends("single")
def test_a_merge_takes_blocks_both_ways_wherever_it_dies(api, keys):
    for number, dying in enumerate(deaths()):
        account, (guest, victim, pest) = User(api, f"a{number}"), (User(api) for _ in range(3))
        ok(guest.set_profile(name="Visitor"))
        for blocker, other in ((victim, guest), (guest, pest), (guest, account)):
            ok(blocker.block(other))
        dying(partial(account.merge, guest))
        ok(account.merge(guest))
        assert victim.blocks() == [{"user_id": account.id, "name": "Visitor"}]
        assert account.blocks() == [{"user_id": pest.id}]
    assert (are_apart(account, victim), are_apart(account, pest)) == (True, True)
    assert keys(user_key(guest.id, "block*")) == []


def test_a_guests_id_stands_for_their_account_after_a_merge(api, ada):
    for seed in range(6):
        guest, victim = User(api), User(api)
        ok(interleaved(seed, partial(victim.block, guest), partial(ada.merge, guest))[0])
        assert (are_apart(ada, victim), len(victim.blocks())) == (True, 1)
        ok(victim.unblock(guest))
        assert victim.blocks() == []
    ok(ban(guest))
    assert code(ada.post("/v1/games")) == "banned"
    ok(ada.merge(guest))  # which only repeats
    ok(ban(guest, "DELETE"))
    ok(ada.post("/v1/games"))


MEETINGS = {
    "invited": lambda one, other: other.create(one),
    "inviting": lambda one, other: one.create(other),
    "searching": lambda one, other: [user.quick(max_players=3) for user in (one, other)],
}


@pytest.mark.backends("single")
@pytest.mark.parametrize("meeting", MEETINGS)
@pytest.mark.parametrize("seated", ["guest", "account"])
def test_a_merge_parts_those_who_are_now_blocked(api, ada, bo, meeting, seated):
    guest = User(api)
    sitter, blocker = (guest, ada) if seated == "guest" else (ada, guest)
    MEETINGS[meeting](sitter, bo)
    ok(blocker.block(bo))
    ok(ada.merge(guest))
    assert (shared(ada, bo), len(ada.games() + bo.games())) == ([], 1)


def test_a_block_at_a_quick_table_ends_the_blockers_search_and_no_other_seat(api, ada, bo):
    chosen = bo.create()
    ok(ada.post(f"{chosen.path}/players"))
    alone = ada.quick(max_players=4)
    _, table = MEETINGS["searching"](ada, bo)
    ok(ada.block(bo))
    assert {*ada.games()} == {chosen.id, alone["id"]}
    assert {*bo.games()} == {chosen.id, table["id"]}


@pytest.mark.parametrize("is_erased", [False, True])
def test_a_repeated_block_gains_a_name_and_then_keeps_it(ada, bo, is_erased):
    ok(ada.block(bo))
    if is_erased:
        ok(bo.erase())
    for name in ("Back", "Other"):
        ok(bo.set_profile(name=name))
        ok(ada.block(bo))
        assert ada.blocks() == [{"user_id": bo.id, "name": "Back"}]


def test_a_user_who_is_back_after_an_erasure_is_blocked_by_name(ada, bo):
    ok(bo.erase())
    quick_pair(ada, bo)
    ok(ada.block(bo))
    assert ada.blocks() == [{"user_id": bo.id, "name": "Player 2", "default_name": True}]


def test_a_banned_user_finishes_running_games_and_nothing_else(api, ada, bo, redis):
    running, guest = quick_pair(ada, bo), User(api)
    waiting = [bo.create(ada), ada.create(), ada.quick(max_players=3)]
    ok(ban(ada, seconds=60))
    assert (ada.games(), len(waiting[0].game()["players"])) == ([running.id], 1)
    refused = ada.set_profile(name="Ada"), ada.merge(guest), ada.post("/v1/games")
    assert list(map(code, refused)) == ["banned"] * 3
    running.step()
    ok(running.post(0, "resign"))
    assert (ada.tally(), 50 < redis.ttl(user_key(ada.id, "banned")) <= 60) == ((1, 0), True)
    ok(ban(ada))
    assert redis.ttl(user_key(ada.id, "banned")) == -1
    ok(ban(ada, "DELETE"))
    ok(ban(guest))
    assert code(ada.merge(guest)) == "banned"
    ok(guest.get("/v1/me"))


def test_a_merge_leaves_nothing_of_the_guests_blocks(api, ada, bo, redis):
    pest = User(api)
    ok(bo.block(pest))
    ok(ada.merge(bo))
    assert api.service[Blocks].blockers(pest.id) == [user_hash(ada.id)]


def test_a_block_that_a_merge_overtakes_is_the_accounts_alone(api, ada):
    for calls in range(1, 8):
        guest, victim = User(api), User(api)
        staggered((calls, 999), partial(victim.block, guest), partial(ada.merge, guest))
        assert api.service[Blocks].blocked(victim.id) == [user_hash(ada.id)], calls


def test_a_ban_takes_a_seat_that_was_out_of_reach_and_none_in_a_game_dealt_meanwhile(
    api, ada, bo, monkeypatch
):
    waiting, dealt = bo.create(ada), bo.create(ada)
    ok(dealt.post(1, "players"))
    seen = api.service[GameService].store.load(dealt.id).table
    ok(dealt.post(0, "deal"))
    monkeypatch.setattr(api.service[SeatWalk], "waiting_tables", lambda *_: [seen])
    ok(ban(ada))
    assert (len(waiting.game()["players"]), ada.games()) == (1, [dealt.id])


def test_a_block_too_many_leaves_no_hint(api, ada, bo, tuning):
    tuning.safety.max_blocks = 0
    assert code(ada.block(bo)) == "too_many_blocks"
    assert api.service[Blocks].blockers(bo.id) == []


def test_a_block_and_an_erasure_wait_only_for_a_seating_that_is_on_its_way(ada, bo, tuning):
    ada.against(bo)
    ada.create(bo)
    tuning.users.seating_pause_seconds = None  # any pause fails
    ok(ada.block(bo))
    ok(ada.erase())
