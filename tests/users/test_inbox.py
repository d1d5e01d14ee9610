"""What a home screen shows, and when its long poll answers."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from kings_corner.games.change import CommitHook
from kings_corner.games.events.feed import Feed, Listener
from kings_corner.games.service import GameService
from kings_corner.users.inbox import Inboxes
from kings_corner.users.store.inbox_channels import summary_channel
from tests.helpers.client import GOING_OUT, QUICK_WIN, code, ok
from tests.helpers.clocks import run_due_alarms
from tests.helpers.tools import eventually
from tests.helpers.users import ADMIN, SETTINGS, User

pytestmark = pytest.mark.settings(**SETTINGS)


def needs(user):
    return [(game["id"], game.get("need")) for game in user.inbox()["games"]]


def between_rounds(ada, bo):
    match = ada.create(bo, seed="x", rules={"max_rounds": 2})
    ok(match.post(1, "players"))
    ok(match.post(0, "deal", {"deck": QUICK_WIN}))
    ok(match.post(0, "draw"))
    ok(match.post(0, "moves", GOING_OUT))
    return match


def test_games_that_need_me_come_first_and_the_nearest_deadline_before_all(api, ada, bo):
    soon, later, no_clock = (ada.against(bo, turn_seconds=s) for s in (60, 600, None))
    invited, to_deal, next_round = bo.create(ada), ada.with_bots("easy"), between_rounds(bo, ada)
    idle = [bo.against(ada, turn_seconds=5), ada.create(), ada.create(bo), bo.create(ada)]
    ok(idle[-1].post(1, "players"))
    idle.append(ada.with_bots("easy", auto_deal=True))
    expected = [
        *((match.id, "move") for match in (soon, later, no_clock)),
        *((invited.id, "accept"), (next_round.id, "deal"), (to_deal.id, "deal")),
        *((match.id, None) for match in reversed(idle)),
    ]
    assert (needs(ada), ada.inbox()["needs_me"]) == (expected, 6)
    assert ada.games() == [game_id for game_id, _ in expected]
    game, shown = soon.game(0), ("seat", "name", "default_name", "user_id", "ready")
    assert ada.inbox()["games"][0] == {
        **{name: game[name] for name in ("id", "status", "deadline", "your_seat")},
        **{"need": "move", "on_turn": 0, "is_rematch": False, "fixed_deal": False},
        "players": [{name: player[name] for name in shown} for player in game["players"]],
    }


def test_anyone_may_deal_a_rematch(ada, bo):
    match = between_rounds(ada, bo).play_out()
    again = ok(match.post(0, "rematch"))["id"]
    assert (needs(ada), needs(bo)) == ([(again, None)], [(again, "accept")])
    ok(match.post(1, "rematch"))
    assert needs(ada) == needs(bo) == [(again, "deal")]
    assert ada.inbox()["games"][0]["is_rematch"]


@pytest.mark.backends("single", "cluster")
def test_it_wakes_for_each_kind_of_change_on_another_instance(make_api, until_polling):
    here, there = (make_api(**SETTINGS) for _ in range(2))
    ada, bo, cy, guest = User(here, "ada"), User(there), User(there), User(there)
    guest.create()
    elsewhere, match = ada.via(there), bo.create(turn_seconds=60, rules={"must_play": "none"})
    match.tokens |= {1: ada.token, 2: cy.token}

    def rename():
        player = match.game()["players"][0]["id"]
        return there.post(f"/v1/admin/games/{match.id}/players/{player}/rename", token=ADMIN)

    def end_turn():
        ok(match.post(0, "draw"))
        return match.post(0, "end-turn")

    changes = [
        lambda: match.post(0, "players", {"user_id": ada.id}),
        lambda: match.post(1, "players"),
        lambda: match.post(2, "players"),
        rename,
        lambda: match.post(0, "deal"),
        end_turn,
        cy.erase,
        bo.erase,
        lambda: elsewhere.post("/v1/games"),
        lambda: there.send("DELETE", f"/v1/admin/games/{ada.games()[0]}", token=ADMIN),
        lambda: elsewhere.merge(guest),
        elsewhere.erase,
    ]
    inbox = ada.inbox(wait=30)
    with ThreadPoolExecutor() as pool:
        for change in changes:
            poll = pool.submit(ada.inbox, cursor=inbox["cursor"], wait=30)
            until_polling(here)
            ok(change())
            missed, inbox = inbox["cursor"], poll.result(5)
            assert inbox == ada.inbox(cursor=missed, wait=30)


def test_it_wakes_for_the_clock_and_not_for_a_move_within_a_turn(
    api, ada, bo, move_deadline, backend, until_polling, until_messages_arrive
):
    first, second = (bo.against(ada, turn_seconds=60) for _ in range(2))
    move_deadline(first, ago=-50_000)
    cursor = ada.inbox()["cursor"]
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(ada.inbox, cursor=cursor, wait=30)
        until_polling(api)
        backend.client.config_resetstat()
        ok(first.post(0, "draw"))
        until_messages_arrive(api)
        until_polling(api)
        assert "cmdstat_zrevrangebylex" not in backend.client.info("commandstats")
        assert (poll.done(), ada.inbox()["cursor"]) == (False, cursor)
        move_deadline(second)
        run_due_alarms(api.service[GameService])
        assert poll.result(5)["cursor"] != cursor


def test_a_resignation_changes_only_the_inbox_of_whoever_resigned(api, ada, bo, until_polling):
    match = ada.create(bo, max_players=3, auto_deal=True)
    for seat in (1, None):
        ok(match.post(seat, "players"))
    before = ada.inbox()
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(bo.inbox, cursor=bo.inbox()["cursor"], wait=30)
        until_polling(api)
        ok(match.post(1, "resign"))
        assert (poll.result(5)["games"], ada.inbox()) == ([], before)


def test_a_wait_ends_with_its_time_with_a_games_life_or_with_the_worker(make_api, until_polling):
    api = make_api(game_ttl=4, max_listeners=1)
    ada = User(api)
    ada.create()
    inbox = ada.inbox()
    assert ada.inbox(cursor=inbox["cursor"], wait=1) == inbox
    with ThreadPoolExecutor() as pool:
        inbox = pool.submit(ada.inbox, cursor=inbox["cursor"], wait=30).result(7)
        assert inbox["games"] == []
        poll = pool.submit(ada.inbox, cursor=inbox["cursor"], wait=30)
        until_polling(api)
        assert code(ada.get("/v1/me/inbox", cursor="old", wait=1)) == "too_many_listeners"
        assert ada.inbox(wait=30) == ada.inbox(cursor=inbox["cursor"]) == inbox
        api.service.jobs.stop()
        assert poll.result(5) == inbox


def test_a_change_between_its_read_and_its_wait_is_not_missed(api, ada, bo, monkeypatch):
    """The opponent's poll has subscribed to the game already, so no confirmation wakes it."""
    match = bo.against(ada, rules={"preset": "pagat"})
    cursor, feed = ada.inbox()["cursor"], api.service[Feed]
    for user in (bo, ada):
        user.inbox(cursor=user.inbox()["cursor"], wait=1)
    also_hear, channel = Listener.also_hear, feed._channels[summary_channel(match.id)]

    def late(listener, names):
        before = channel.woken_at
        ok(match.post(0, "end-turn"))
        eventually(lambda: channel.woken_at > before)
        also_hear(listener, names)

    monkeypatch.setattr(Listener, "also_hear", late)
    with ThreadPoolExecutor() as pool:
        assert pool.submit(ada.inbox, cursor=cursor, wait=15).result(10)["needs_me"] == 1
    assert channel.wake_ups == set()


def test_an_invitation_shows_at_once_however_long_its_commit_took(
    api, ada, bo, monkeypatch, tuning
):
    tuning.users.inbox_retry_seconds = 60
    cursor, doubts, read = bo.inbox()["cursor"], [], api.service[Inboxes]._read

    def noting(user):
        doubts.append((inbox := read(user)).is_incomplete)
        return inbox

    class Slow(CommitHook):
        def prepare(self, change):
            eventually(lambda: any(doubts))

    monkeypatch.setattr(api.service[Inboxes], "_read", noting)
    api.service[GameService].slots.commit_hooks.append(Slow())
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(bo.inbox, cursor=cursor, wait=15)
        eventually(lambda: len(doubts) == 2)  # before and after it has subscribed
        ada.create(bo)
        assert poll.result(10)["needs_me"] == 1
