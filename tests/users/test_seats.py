"""Users' seats, their lists, and invitations."""

import json
import re
from uuid import uuid4

import pytest

from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import state_key
from kings_corner.users import my_games
from kings_corner.users.my_games import MyGames
from kings_corner.users.store.seat_index import Entry
from tests.helpers.client import Match, code, ok, wrong_fields
from tests.helpers.rebuild import assert_log_tells_the_game
from tests.helpers.users import User

pytestmark = pytest.mark.backends("single", "cluster")

KEY = str(uuid4())


@pytest.fixture
def amy(api):
    """A second guest, beside `bo`."""
    return User(api)


def test_a_user_takes_the_first_human_seat_and_sits_once(amy, bo):
    admission = ok(amy.post("/v1/games", {"players": [{"bot": "easy"}, {"name": "Ada"}, {}]}))
    game, (token,) = admission["game"], admission["tokens"]
    assert (game["you"]["seat"], game["players"][1]["user_id"], token["seat"]) == (1, amy.id, 2)
    path = f"/v1/games/{game['id']}"
    assert "you" not in ok(bo.get(path))
    assert (
        code(bo.post(f"{path}/deal"))
        == code(bo.post(f"{path}/players", {"bot": "easy"}))
        == "forbidden"
    )
    assert ok(bo.post(f"{path}/players"))["tokens"] == []
    dealt = ok(amy.post(f"{path}/deal"))["game"]
    again = ok(bo.post(f"{path}/players", {"name": "Another"}))["game"]
    assert (again["you"]["seat"], again["version"]) == (3, dealt["version"])


def test_two_users_with_one_key_never_meet(amy, bo):
    games = [ok(user.post("/v1/games", key="k" * 16))["game"]["id"] for user in (amy, bo, amy)]
    assert games[0] == games[2] != games[1]
    assert wrong_fields(amy.post("/v1/games", {"players": [{}, {}]}, key="j" * 16)) == [
        "Idempotency-Key"
    ]


def test_a_users_cards_and_id_are_for_the_right_eyes_only(api, amy, bo):
    match, stranger = amy.create(bo, listed=True), User(api)
    public = [api.get("/v1/games"), stranger.get("/v1/games")]
    assert match.id in public[0].text
    ok(match.post(1, "players"))
    ok(match.post(0, "deal"))
    for action in ("", "/events", "/score"):
        public += [api.get(match.path + action), stranger.get(match.path + action)]
        assert bo.id in amy.get(match.path + action).text
    assert "guest_" not in "".join(answer.text for answer in public) + json.dumps(match.log())

    def cards(*answers):
        return set(re.findall(r"\b(?:10|[2-9AJQK])[SHDC]\b", "".join(a.text for a in answers)))

    for seat, user in enumerate((amy, bo)):
        seen = cards(
            user.get("/v1/me/games"), match.get(seat, "events"), match.post(seat, "players")
        )
        assert seen == cards(*public) | set(match.game(seat)["you"]["hand"])
    assert len(cards(*public)) == sum(len(p["cards"]) for p in match.game()["round"]["piles"])


def test_an_invited_seat_is_kept_until_it_is_accepted(api, amy, bo):
    match = amy.create(bo, max_players=2)
    assert [player["ready"] for player in match.game()["players"]] == [True, False]
    assert match.get(0, headers={"Accept": "text/plain"}).text.count(", invited") == 1
    assert (bo.games(), code(match.post(0, "deal"))) == ([match.id], "not_ready")
    assert code(User(api).post(f"{match.path}/players")) == "game_full"
    assert_log_tells_the_game(match.log(), match.game())
    player = ok(match.post(1, "players", {"name": "Bo"}))["game"]["players"][1]
    accepted = {"type": "player_ready", "seat": 1, "player_id": player["id"], "name": "Bo"}
    assert match.log()[-1].items() >= accepted.items()
    ok(match.post(0, "deal"))
    assert_log_tells_the_game(match.log(), match.game())


def test_only_a_host_who_is_a_user_invites(api, amy, bo):
    invitation, match = {"user_id": bo.id}, amy.create()
    assert code(api.post("/v1/games", {"players": [{}, invitation]})) == "token_required"
    assert code(api.create().post(0, "players", invitation)) == "forbidden"
    assert code(match.post(None, "players", invitation)) == "token_required"
    assert code(User(api).post(f"{match.path}/players", invitation)) == "forbidden"
    for players in ([invitation], [{}, invitation, invitation]):
        assert wrong_fields(amy.post("/v1/games", {"players": players})) == ["players"]
    assert wrong_fields(match.post(0, "players", {**invitation, "bot": "easy"})) == ["user_id"]
    for _ in range(2):
        game = ok(match.post(0, "players", invitation))["game"]
        assert (game["you"]["seat"], [p["ready"] for p in game["players"]]) == (0, [True, False])


def test_an_invitation_is_declined_withdrawn_or_goes_with_its_game(api, amy, bo):
    cy, di = User(api), User(api)
    match = amy.create(bo, cy, di)
    paths = [f"players/{player['id']}" for player in match.game()["players"]]
    assert code(match.delete(1, paths[2])) == "forbidden"
    ok(match.delete(1, paths[1]))
    ok(match.post(2, "players"))
    ok(match.delete(2, paths[3]))
    assert (bo.games(), cy.games(), di.games()) == ([], [match.id], [])
    lone = amy.create(bo)
    ok(amy.leave(lone.game(0)))
    assert (code(lone.get()), bo.games()) == ("game_not_found", [])


def test_auto_deal_deals_with_the_change_that_completes_the_table(api, amy, bo):
    assert (
        api.create([{"bot": "hard"}, {}], max_players=2, auto_deal=True, seed="x").game()["turn"][
            "seat"
        ]
        == 1
    )
    match = amy.create(bo, max_players=3, auto_deal=True, turn_seconds=60)
    assert ok(match.post(None, "players", key=KEY))["game"]["status"] == "waiting"
    game = ok(match.post(1, "players"))["game"]
    assert (game["status"], len(game["you"]["hand"]), "deadline" in game) == ("playing", 7, True)


def test_a_rematch_keeps_its_users_and_waits_for_each(api, amy, bo):
    match = amy.against(bo).play_out()
    game = ok(match.post(0, "rematch"))
    assert {p["user_id"]: p["ready"] for p in game["players"]} == {amy.id: True, bo.id: False}
    assert (bo.games(), bo.games(finished=True)) == ([game["id"]], [match.id])
    assert ok(match.post(1, "rematch"))["status"] == "playing"
    assert Match(api, game["id"], {0: bo.token, 1: amy.token}).play_out().game()["ended_at"]


def test_my_games_come_in_the_order_in_which_they_need_me(amy, bo):
    my_turn, invited, their_turn = amy.against(bo), bo.create(amy), bo.against(amy)
    waiting = amy.create()
    assert amy.games(limit=1) == [my_turn.id, invited.id, waiting.id, their_turn.id]
    assert ok(amy.get("/v1/me/games"))["games"][0] == my_turn.game(0)
    ok(waiting.delete(0))
    assert waiting.id not in amy.games()


def test_finished_games_are_paged_newest_first(amy, bo):
    matches = [amy.against(bo) for _ in range(7)]
    for match in reversed(matches):
        ok(match.post(1, "resign"))
    ok(matches.pop(3).delete(0))
    seen, params = [], {"finished": True, "limit": 3}
    while params:
        page = ok(amy.get("/v1/me/games", **params))
        seen.append([game["id"] for game in page["games"]])
        params = "next_cursor" in page and {**params, "cursor": page["next_cursor"]}
    assert (seen, amy.games()) == ([[m.id for m in matches[:3]], [m.id for m in matches[3:]]], [])


def test_games_and_invitations_have_a_limit_each(api, amy, bo, tuning):
    tuning.users.max_games = 2
    own = [amy.create(), amy.create()]
    invitations = [User(api).create(amy) for _ in range(2)]
    refused = [
        amy.post("/v1/games"),
        amy.post("/v1/quick-match"),
        invitations[0].post(1, "players"),
    ]
    refused.append(bo.create().post(0, "players", {"user_id": amy.id}))
    assert {code(response) for response in refused} == {"too_many_games"}
    ok(own[0].delete(0))
    ok(invitations[0].post(1, "players"))


def test_a_stale_entry_is_dropped_but_not_one_for_a_newer_release(api, amy, redis, tuning):
    tuning.games.commit_grace_ms = -1000
    index, newer = api.service[MyGames].seat_index, amy.create()
    kept = index.read(amy.id, "seated")
    redis.set(state_key(newer.id), '{"format": 99}')
    for game_id in ("zzzzzzzzzzzz", api.dealt().id):
        index.add(amy.id, Entry("seated", 1, game_id, "nobody"), 2**45)
    assert (amy.games(), index.read(amy.id, "seated")) == ([], kept)


def test_moves_leave_the_index_alone_and_only_users_games_need_format_2(
    api, amy, bo, redis, monkeypatch
):
    match, plain = amy.against(bo), api.dealt()
    monkeypatch.setattr(my_games.SeatIndex, "add", None)
    for _ in range(5):
        match.step()
    assert [json.loads(redis.get(state_key(m.id)))["format"] for m in (match, plain)] == [2, 1]


def test_an_entry_that_a_dead_worker_left_behind_is_dropped_and_one_ahead_is_kept(api, amy, bo):
    match, index = amy.create(bo, User(api)), api.service[MyGames].seat_index
    (invited,), until = (
        index.read(bo.id, "invited"),
        api.service[GameService].store.now() + 60_000,
    )
    seated = invited._replace(state="seated")
    index.add(bo.id, seated, until)
    assert (bo.games(), index.read(bo.id, "invited", "seated")) == ([match.id], [invited, seated])
    ok(match.post(1, "players"))
    index.add(bo.id, invited, until)
    assert (bo.games(), index.read(bo.id, "invited", "seated")) == ([match.id], [seated])


def test_an_entry_for_anothers_seat_shows_nothing_and_waits_for_its_merge(api, amy, bo):
    amy.create()
    index = api.service[MyGames].seat_index
    (entry,) = index.read(amy.id, "seated")
    index.add(bo.id, entry, index.expiry(amy.id, entry))
    assert (bo.games(), index.read(bo.id, "seated")) == ([], [entry])


def test_a_game_stays_in_a_users_list_for_as_long_as_it_lives(api, make_api, amy, bo, redis):
    match, index = amy.against(bo), api.service[MyGames].seat_index
    ok(match.via(make_api(game_ttl=3 * api.service[GameService].game_ttl)).post(0, "draw"))
    expires_at = api.service[GameService].store.load(match.id).table.expires_at
    for user in (amy, bo):
        assert index.expiry(user.id, *index.read(user.id, "seated")) >= expires_at
