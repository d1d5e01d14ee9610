"""A rematch has somebody to play, and waits for nobody who will never come."""

from datetime import datetime

import pytest

from tests.helpers.client import Match, code, ok
from tests.helpers.meetings import ban
from tests.helpers.users import SETTINGS, User

pytestmark = [pytest.mark.usefixtures("quick_erasures"), pytest.mark.settings(**SETTINGS)]

GOING = {
    "erased": lambda user, host, game: user.erase(),
    "banned": lambda user, host, game: ban(user),
    "blocking": lambda user, host, game: user.block(host),
    "declining": lambda user, host, game: user.leave(ok(user.get(f"/v1/games/{game['id']}"))),
}


def three_finish(api, **fields):
    users = [User(api) for _ in range(3)]
    match = users[0].create(*users[1:], max_players=3, auto_deal=True, seed="x", **fields)
    for seat in (1, 2):
        ok(match.post(seat, "players"))
    while (game := match.game())["status"] != "finished":
        ok(match.post(seat := game["turn"]["seat"], "moves", ok(match.get(seat, "hint"))))
    return match, users


@pytest.mark.parametrize("first", [0, 1])
def test_of_two_players_the_user_who_resigned_is_in_the_rematch(ada, bo, first):
    match = ada.beat(bo)
    assert ok(match.post(first, "rematch"))["status"] == "waiting"
    assert (bo, ada)[first].inbox()["games"][0]["need"] == "accept"
    assert ok(match.post(1 - first, "rematch"))["status"] == "playing"


@pytest.mark.parametrize("how", GOING)
def test_a_rematch_of_two_goes_with_its_invitee(ada, bo, how):
    game = ok(ada.beat(bo).post(0, "rematch"))
    ok(GOING[how](bo, ada, game))
    assert code(ada.get(f"/v1/games/{game['id']}")) == "game_not_found"


@pytest.mark.parametrize("how", GOING)
def test_the_rest_play_if_they_are_enough(api, how):
    match, users = three_finish(api)
    game = ok(match.post(0, "rematch"))
    ok(match.post(1, "rematch"))
    ok(GOING[how](users[2], users[0], game))
    game = Match(api, game["id"], {}).game()
    assert (game["status"], len(game["players"])) == ("playing", 2)


@pytest.mark.parametrize("how", ["erased", "banned", "blocking"])
def test_whoever_has_gone_already_is_left_out(api, ada, bo, keys, how):
    pair = ada.beat(bo)
    ok(GOING[how](bo, ada, None))
    assert (code(pair.post(0, "rematch")), len(keys("*:state"))) == ("cannot_invite", 1)
    match, users = three_finish(api)
    ok(GOING[how](users[2], users[0], None))
    if how == "blocking":  # it is the blocked player who is left out, even if they ask first
        assert code(match.post(0, "rematch")) == "cannot_invite"
    assert len(ok(match.post(2 if how == "blocking" else 0, "rematch"))["players"]) == 2
    assert ok(match.post(1, "rematch"))["status"] == "playing"


def test_of_two_who_have_blocked_each_other_the_one_who_asks_stays(api):
    match, (ada, bo, cy) = three_finish(api)
    ok(ada.block(cy))
    ok(cy.block(ada))
    assert {p["user_id"] for p in ok(match.post(0, "rematch"))["players"]} == {ada.id, bo.id}


def rematch_of(match, seat):
    return Match(match.api, ok(match.post(seat, "rematch"))["id"], match.tokens)


@pytest.mark.parametrize(
    ("clock", "seconds"), [(5, 60), (300, 600), (None, 3 * 86400), (7 * 86400, 7 * 86400)]
)
def test_an_offer_lapses_after_a_time_that_suits_its_clock(ada, bo, time_out, clock, seconds):
    match = ada.beat(bo, turn_seconds=clock)
    game = (offer := rematch_of(match, 0)).game()
    made, due = (datetime.fromisoformat(game[name]) for name in ("created_at", "deadline"))
    assert (due - made).total_seconds() == seconds
    time_out(offer)
    assert (offer.get(0).json()["params"]["cause"], bo.games()) == ("no_answer", [])
    assert ok(match.post(1, "rematch"))["status"] == "waiting"


def test_those_who_answered_play_when_it_lapses(api, time_out):
    match, users = three_finish(api)
    offer, _ = rematch_of(match, 0), rematch_of(match, 1)
    time_out(offer)
    (left,) = (event for event in offer.log() if event["type"] == "player_left")
    assert (offer.game()["status"], left["reason"], users[2].games()) == (
        "playing",
        "no_answer",
        [],
    )
    assert "deadline" not in offer.game()


def test_a_lapse_takes_a_seat_token_that_never_asked(api, time_out):
    match = api.create(3, max_players=3, auto_deal=True, turn_seconds=60, seed="x").play_out()
    offer, _ = rematch_of(match, 0), rematch_of(match, 1)
    time_out(offer)
    assert (offer.game()["status"], code(offer.get(2))) == ("playing", "invalid_token")


def test_an_offer_that_everyone_has_accepted_does_not_lapse(api, ada, bo):
    match = ada.create(bo)
    for request in ((1, "players"), (0, "deal"), (1, "resign"), (0, "rematch")):
        ok(match.post(*request))
    assert "deadline" not in ok(match.post(1, "rematch"))
    assert "deadline" not in ok(api.dealt().play_out().post(0, "rematch"))


@pytest.fixture
def unseen(ada, bo):
    """A rematch that Ada asked for and Bo has just accepted, with Bo on turn."""

    def make(**fields):
        match = ada.beat(bo, rules={"preset": "pagat"}, **fields)
        offer, _ = rematch_of(match, 0), rematch_of(match, 1)
        assert offer.game(1)["turn"]["seat"] == offer.game(1)["your_seat"]
        return offer

    return make


def latest(*users):
    return [user.results()[0]["outcome"] for user in users]


def test_an_asker_who_never_shows_up_loses_nothing(ada, bo, unseen, time_out):
    again = unseen(turn_seconds=60)
    ok(again.post(1, "end-turn"))
    time_out(again)
    assert (latest(ada, bo), ada.tally()) == (["void", "void"], (1, 1))


def test_nor_when_the_game_would_expire(ada, bo, unseen, near_expiry):
    again = unseen()
    ok(again.post(1, "end-turn"))
    near_expiry(again)
    assert latest(ada, bo) == ["void", "void"]


def test_an_asker_who_has_come_and_whoever_accepted_can_lose(ada, bo, unseen, time_out):
    ok(unseen(turn_seconds=60).post(0, "resign"))
    assert latest(ada, bo) == ["lost", "won"]
    again = unseen(turn_seconds=60)
    for _ in range(3):
        time_out(again)
        again.post(0, "end-turn")
    assert latest(ada, bo) == ["won", "lost"]


def test_a_rematch_has_the_names_that_users_have_now(api, ada, bo, make_api):
    def names(game):
        return {player["name"] for player in game["players"]}

    match = ada.create(bo)
    for request in ((1, "players", {"name": "Rot"}), (0, "deal"), (1, "resign")):
        ok(match.post(*request))
    ok(ada.set_profile(name="Ada"))
    match = match.via(make_api(**SETTINGS, forbidden_words=("rot",)))
    assert names(ok(match.post(0, "rematch"))) == {"Ada", "Player 1"}
    ok(bo.set_profile(name="Bo"))
    assert names(ok(match.post(1, "rematch"))) == {"Ada", "Bo"}


def test_one_full_list_of_invitations_leaves_out_only_its_user(api, tuning):
    match, users = three_finish(api)
    pair = users[0].beat(users[2])
    for _ in range(2):
        User(api).create(users[2])
    tuning.users.max_games = 2
    tuning.users.places_for_friends = 0
    seated = {player["user_id"] for player in ok(match.post(0, "rematch"))["players"]}
    assert (seated, code(pair.post(0, "rematch"))) == ({u.id for u in users[:2]}, "too_many_games")


@pytest.mark.parametrize(("blocker", "blocked"), [(1, 2), (2, 1)])
@pytest.mark.parametrize("blocker_is_banned", [False, True])
def test_of_a_blocked_pair_the_blocker_stays(api, blocker, blocked, blocker_is_banned):
    match, users = three_finish(api)
    ok(users[blocker].block(users[blocked]))
    if blocker_is_banned:
        ok(ban(users[blocker]))
    seated = {player["user_id"] for player in ok(match.post(0, "rematch"))["players"]}
    assert seated == {users[0].id, users[blocked if blocker_is_banned else blocker].id}


def test_a_game_says_whether_it_is_a_rematch(ada, bo):
    match = ada.beat(bo)
    assert (match.game()["is_rematch"], ok(match.post(0, "rematch"))["is_rematch"]) == (False, True)
