"""Who may be seated with whom."""

from functools import partial

import pytest

from tests.helpers.client import code, ok
from tests.helpers.faults import interleaved
from tests.helpers.meetings import EXPECTED, WAYS, ban, invitations_between, outcomes, shared
from tests.helpers.users import SETTINGS, User

pytestmark = pytest.mark.settings(**SETTINGS)


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_sitting_together_meets_every_obstacle(api, way):
    assert outcomes(api, way) == EXPECTED[way]


@pytest.mark.parametrize("way", WAYS)
def test_a_block_that_races_a_seating_leaves_no_invitation(api, way):
    for seed in range(8):
        actor, target = User(api), User(api)
        block = partial(*((target.block, actor) if seed % 2 else (actor.block, target)))
        seated, blocked = interleaved(seed, WAYS[way](actor, target), block)
        assert (seated.status_code in (201, 403, 404), blocked.status_code) == (True, 204)
        assert invitations_between(actor, target) == []


@pytest.mark.parametrize("way", WAYS)
def test_a_ban_that_races_a_seating_leaves_no_waiting_seat(api, way):
    for seed in range(6):
        actor, target = User(api), User(api)
        banned = (actor, target)[seed % 2]
        _, answer = interleaved(seed, WAYS[way](actor, target), partial(ban, banned))
        assert answer.status_code == 204
        assert "waiting" not in [game["status"] for game in banned.inbox()["games"]]


def said(answer):
    return answer.json() | {"request_id": ""}


def test_a_block_reads_like_the_other_refusals(api, ada, bo):
    shy, waiting = User(api), User(api).quick()
    ok(shy.set_profile(invitations_from="nobody"))
    ok(ada.block(bo))
    assert said(bo.invite(ada)) == said(bo.invite(shy))
    last = [{"user_id": ada.id}, {}]
    assert said(bo.post("/v1/games", {"players": last})) == said(bo.invite(shy))
    joins = [bo.post(f"/v1/games/{id_}/players") for id_ in (ada.create().id, waiting["id"])]
    assert (code(joins[0]), said(joins[0])) == ("forbidden", said(joins[1]))
    assert bo.blocks() == []


def test_a_block_withdraws_invitations_and_leaves_running_games(api, ada, bo):
    cy, running = User(api), ada.against(bo)
    theirs, ours, unrelated = bo.create(ada), ada.create(bo), cy.create(ada)
    # A sender need not stay at the table.
    made = ok(bo.post("/v1/games", {"players": [{}, {}, {"user_id": ada.id}]}))["game"]
    ok(bo.leave(made))
    ok(ada.block(bo))
    assert [game["id"] for game in shared(ada, bo)] == [running.id]
    assert set(ada.games()) == {running.id, ours.id, unrelated.id}
    assert set(bo.games()) == {running.id, theirs.id}
    running.step()
    assert ok(bo.post(f"{running.path}/players"))["game"]["your_seat"] == 1


def test_one_sender_has_twenty_places_and_friends_have_their_own(api, ada, bo, tuning):
    assert (tuning.users.max_sent, tuning.users.max_games, tuning.users.places_for_friends) == (
        20,
        100,
        50,
    )
    tuning.users.max_sent = 2
    tuning.users.max_games = 4
    tuning.users.places_for_friends = 2
    friend, other = User(api), User(api)
    played = [friend.beat(ada), other.beat(ada)]
    first, _ = bo.create(ada), bo.create(ada)
    assert code(bo.invite(ada)) == "too_many_games"
    ok(first.post(1, "players"))
    for sender in (bo, User(api), User(api)):
        ok(sender.invite(ada))
    assert code(User(api).invite(ada)) == "too_many_games"
    ok(friend.invite(ada))
    ok(played[1].post(0, "rematch"))
    assert code(friend.invite(ada)) == "too_many_games"


def test_quick_match_passes_over_the_last_opponent_if_there_is_a_choice(api, ada, bo):
    cy = User(api)
    ada.beat(bo)
    ok(cy.block(bo))
    with_bo, with_cy = bo.quick(), cy.quick()
    assert ada.quick()["id"] == with_cy["id"]
    other = User(api)
    other.beat(bo)
    assert other.quick()["id"] == with_bo["id"]


def test_the_oldest_table_stands_when_the_last_opponent_waits_elsewhere(api, ada, bo):
    cy, di = User(api), User(api)
    ada.beat(bo)
    for pair in ((cy, bo), (di, bo), (di, cy)):
        ok(pair[0].block(pair[1]))
    oldest, *_ = cy.quick(), bo.quick(), di.quick()
    assert ada.quick()["id"] == oldest["id"]


def test_any_ready_player_deals_a_full_listed_game(api, ada, bo):
    for fields, may in [({"listed": True}, False), ({"max_players": 2}, False),
                        ({"listed": True, "max_players": 2}, True)]:  # fmt: skip
        match = ada.create(**fields)
        ok(bo.post(f"{match.path}/players"))
        (listed,) = (game for game in bo.inbox()["games"] if game["id"] == match.id)
        assert ("need" in listed, bo.post(f"{match.path}/deal").is_success) == (may, may)
