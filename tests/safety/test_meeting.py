"""Who can come to sit with whom, and what the others are told."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from kings_corner.infra.settings import CannotStart, read_settings
from kings_corner.users.store.keys import user_key
from tests.helpers.client import Match, code, ok
from tests.helpers.clocks import run_due_alarms
from tests.helpers.meetings import ban
from tests.helpers.redis_servers import Cluster
from tests.helpers.tools import eventually
from tests.helpers.users import ADMIN, SETTINGS, User, signed

pytestmark = [pytest.mark.usefixtures("quick_erasures"), pytest.mark.settings(**SETTINGS)]


def test_a_listed_game_that_a_user_made_seats_only_users(api, ada, bo):
    match = ada.create(listed=True, max_players=3, auto_deal=True)
    for token in (None, api.create().tokens[0]):
        assert code(api.post(f"{match.path}/players", token=token)) == "token_required"
    assert code(ada.post("/v1/games", {"players": [{}, {}], "listed": True})) == "token_required"
    ok(match.post(0, "players", {"bot": "easy"}))
    assert ok(bo.post(f"{match.path}/players"))["game"]["status"] == "playing"

    open_to_all = api.create(1, listed=True)
    ok(bo.post(f"{open_to_all.path}/players"))
    for each in (open_to_all, ada.create()):
        ok(each.post(None, "players"))


def test_so_does_a_rematch_of_users_since_spectators_see_its_id(api, ada, bo):
    match = ada.create(bo, User(api))
    for request in ((1, "players"), (2, "players"), (0, "deal")):
        ok(match.post(*request))
    again = Match(api, ok(match.play_out().post(0, "rematch"))["id"], match.tokens)
    ok(bo.leave(again.game(1)))
    assert code(again.post(None, "players")) == "token_required"


def test_where_sign_in_is_required_only_accounts_take_a_seat(api, ada, bo, make_api):
    earlier = ada.beat(bo)
    invited = ada.create(bo)
    strict = make_api(**SETTINGS, sign_in_required=True)
    ada, guest, cy = ada.via(strict), bo.via(strict), User(strict, "cy")
    match, anonymous = ada.create(cy), signed("visitor", is_anonymous=True)

    for token, refusal in (
        (None, "token_required"),
        (bo.token, "forbidden"),
        (anonymous, "forbidden"),
    ):
        for path in ("/v1/games", f"{match.path}/players", "/v1/quick-match"):
            assert code(strict.post(path, token=token)) == refusal
    assert code(ada.post("/v1/games", {"players": [{}, {}]})) == "token_required"
    assert {code(ada.invite(guest)), code(earlier.via(strict).post(0, "rematch"))} == {
        "cannot_invite"
    }
    assert code(earlier.via(strict).post(1, "rematch")) == "forbidden"
    assert code(invited.via(strict).post(1, "players")) == "forbidden"

    ok(match.post(1, "players"))
    ok(match.post(0, "players", {"bot": "easy"}))
    ok(match.play_out().post(0, "rematch"))
    assert (ada.quick()["status"], cy.quick()["status"]) == ("waiting", "playing")
    ok(cy.merge(guest))


def test_sign_in_cannot_be_required_without_one():
    with pytest.raises(CannotStart, match="KINGS_SIGN_IN_REQUIRED needs"):
        read_settings({"KINGS_SIGN_IN_REQUIRED": "true"}, {})


def test_the_lobby_leaves_out_the_games_of_those_across_a_block(api, ada, bo):
    cy, dee = User(api), User(api)
    adas, bos, cys = (user.create(listed=True).id for user in (ada, bo, cy))
    ok(bo.post(f"/v1/games/{(joined := dee.create(listed=True)).id}/players"))
    ok(ada.block(bo))

    def lobby(token):
        return {game["id"] for game in ok(api.get("/v1/games", token=token))["games"]}

    everything = {adas, bos, cys, joined.id}
    assert (lobby(ada.token), lobby(bo.token)) == ({adas, cys}, everything - {adas})
    assert lobby(cy.token) == lobby(None) == everything
    ok(bo.leave(ok(bo.get(joined.path))))
    assert joined.id in lobby(ada.token)
    ok(ada.unblock(bo))
    assert lobby(ada.token) == lobby(bo.token) == everything


def test_an_invitation_says_that_its_deal_is_fixed(ada, bo):
    fixed, fair = ada.create(bo, seed="x").id, ada.create(bo).id
    assert {g["id"]: g["fixed_deal"] for g in bo.inbox()["games"]} == {fixed: True, fair: False}


@pytest.mark.parametrize("merged", ["now", "by an earlier release"])
def test_a_friend_who_has_signed_in_is_invited_by_their_old_id(api, ada, bo, redis, merged):
    host = User(api)
    host.beat(bo)
    ok(ada.set_profile(name="Bo", invitations_from="played_with"))
    ok(ada.merge(bo))
    if merged != "now":
        redis.delete(user_key(ada.id, "id"))

    created = ok(host.invite(bo))["game"]
    joined = ok(host.create().post(0, "players", {"user_id": bo.id}))["game"]
    for game in (created, joined):
        assert (game["players"][1]["user_id"], game["players"][1]["name"]) == ("ada", "Bo")
    seen = ok(host.get(f"/v1/users/{bo.id}"))
    assert (seen["user_id"], seen["versus"]["won"], ada.inbox()["needs_me"]) == ("ada", 1, 2)
    assert len(ok(api.get(f"/v1/admin/users/{bo.id}/games", token=ADMIN))["games"]) == 2

    both = {"players": [{}, {"user_id": bo.id}, {"user_id": "ada"}]}
    assert {code(user.post("/v1/games", both)) for user in (host, ada)} == {"cannot_invite"}


def test_the_old_id_names_no_account_that_has_been_erased(api, ada, bo, everything):
    ok(ada.merge(bo))
    assert ok(User(api).get(f"/v1/users/{bo.id}"))["user_id"] == "ada"
    ok(ada.erase())
    assert (code(User(api).invite(bo)), "'ada'" in everything()) == ("cannot_invite", False)


def _remove(match, seat):
    return match.delete(seat, f"players/{match.game()['players'][1]['id']}")


def _by_staff(match):
    path = f"/v1/admin/games/{match.id}/players/{match.game()['players'][1]['id']}"
    return match.api.send("DELETE", path, token=ADMIN)


LEAVING = {
    "declines": (lambda match, host, guest: _remove(match, 1), "declined"),
    "blocks the host": (lambda match, host, guest: guest.block(host), "declined"),
    "is erased": (lambda match, host, guest: guest.erase(), "declined"),
    "is removed": (lambda match, host, guest: _remove(match, 0), "removed"),
    "is blocked": (lambda match, host, guest: host.block(guest), "removed"),
    "is removed by staff": (lambda match, host, guest: _by_staff(match), "removed"),
    "is banned": (lambda match, host, guest: ban(guest), "declined"),
}


@pytest.mark.parametrize("how", LEAVING)
def test_why_an_invitee_went_is_told_and_betrays_no_block_or_ban(ada, bo, how):
    leave, reason = LEAVING[how]
    match = ada.create(bo)
    ok(leave(match, ada, bo))
    assert match.log()[-1]["reason"] == reason


def test_an_invitee_whom_another_invitee_blocks_seems_to_have_declined(api, ada, bo):
    match = ada.create(bo, cy := User(api))
    ok(bo.block(cy))
    assert match.log()[-1]["reason"] == "declined"


def test_the_lobby_is_served_while_the_users_shard_is_away(tmp_path, owned, make_api):
    nodes = owned(Cluster(tmp_path, cluster_node_timeout=60_000))
    api, lobby = make_api(redis_url=nodes.url, rate_limit="off"), nodes.owner("{lobby}")
    match = eventually(lambda: nodes.holder(m := User(api).create(listed=True)) is lobby and m)
    user = eventually(lambda: nodes.owner(user_key((u := User(api)).id, "")) is not lobby and u)
    nodes.owner(user_key(user.id, "")).kill()
    assert match.id in [game["id"] for game in ok(user.get("/v1/games"))["games"]]


def test_a_merge_keeps_the_guests_limit_on_invitations(api, ada, bo):
    ok(ada.set_profile(name="Ada"))
    ok(bo.set_profile(name="Bo", invitations_from="nobody"))
    me = ok(ada.merge(bo))
    assert (me["name"], code(User(api).invite(bo))) == ("Ada", "cannot_invite")


def test_a_player_who_had_accepted_has_left(api):
    ok(_remove(match := api.create(), 1))
    assert match.log()[-1]["reason"] == "left"


def cause(answer):
    assert code(answer) == "game_not_found"
    params = answer.json()["params"]
    assert params["reason"] == ("called_off" if "cause" in params else "unknown")
    return params.get("cause")


def test_a_deleted_games_players_alone_are_told_that_it_was_called_off(make_api):
    api = make_api(rate_limit="2/minute")
    ada, bo = User(api), User(api)
    match = ada.create(bo)
    match.tokens[2] = ok(match.post(None, "players"))["tokens"][0]["token"]
    ok(match.delete(0))
    asked = [match.get(1), match.get(2), match.post(1, "players"), match.get(2, "events", wait=1)]
    assert list(map(cause, asked)) == ["deleted"] * 4
    assert cause(match.get()) is cause(User(api).get(match.path)) is None


def test_a_waiting_poll_is_told_too(api, ada, bo, backend):
    match = ada.create(bo)
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(match.get, 1, "events", after=2, wait=15)
        eventually(lambda: backend.client.pubsub_channels(f"*{match.id}*"))
        ok(ada.leave(match.game(0)))
        assert cause(poll.result(10)) == "left"


def test_each_way_of_calling_off_has_its_cause(api, ada, bo, move_deadline, games, keys):
    finished, cancelled = ada.beat(bo), ada.quick(max_players=3)
    ok(ada.leave(cancelled))
    assert keys("*:called-off") == []  # there was nobody else to tell

    rematch = Match(api, ok(finished.post(0, "rematch", key="k" * 16))["id"], finished.tokens)
    ok(bo.leave(rematch.game(1)))
    assert cause(finished.post(0, "rematch", key="k" * 16)) == "declined"
    ok(finished.delete(0))
    alone = Match(api, ada.quick()["id"], finished.tokens)
    move_deadline(alone)
    run_due_alarms(games)
    running = ada.against(bo)
    ok(api.send("DELETE", f"/v1/admin/games/{running.id}", token=ADMIN))
    causes = [cause(match.get(0)) for match in (rematch, alone, running)]
    assert (causes, cause(finished.get(1))) == (["declined", "no_opponent", "deleted"], None)
