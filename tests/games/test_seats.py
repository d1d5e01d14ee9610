"""Tokens, joining and leaving, deleting, resigning and rematches."""

from concurrent.futures import ThreadPoolExecutor

from tests.helpers.client import Match, code, ok, types, won
from tests.helpers.rebuild import assert_log_tells_the_game


def player_path(match, seat):
    return f"players/{match.game()['players'][seat]['id']}"


def test_creating_admits_the_humans_and_shows_the_game_to_the_first(api):
    response = api.post("/v1/games", {"players": [{"bot": "easy"}, {}, {}]}, token="ignored")
    game, tokens = ok(response)["game"], ok(response)["tokens"]
    assert [token["seat"] for token in tokens] == [1, 2]
    assert (game["you"]["seat"], game["host"], game["version"]) == (1, 1, 3)
    assert ok(api.get(response.headers["Location"]))["id"] == game["id"]


def test_no_token_watches_and_a_wrong_one_is_refused(api):
    match, other = api.dealt(), api.dealt()
    assert "you" not in match.game()
    assert "you" not in ok(match.get(headers={"Authorization": "Bearer "}))
    assert code(match.post(None, "draw", if_version=1)) == "token_required"
    for header in (f"Bearer {other.tokens[0]}", f"Basic {match.tokens[0]}"):
        assert code(match.get(headers={"Authorization": header})) == "invalid_token"
    assert ok(match.get(headers={"Authorization": f"bearer {match.tokens[1]}"}))["you"]["seat"] == 1


def test_anyone_joins_a_waiting_game_until_it_is_full(api):
    match = api.create(1, max_players=2)
    admission = ok(api.post(f"{match.path}/players", {"name": " Bo "}, token="ignored"))
    assert (admission["game"]["you"]["seat"], admission["game"]["players"][1]["name"]) == (1, "Bo")
    assert code(match.post(None, "players")) == "game_full"
    assert code(api.dealt().post(None, "players")) == "wrong_status"


def test_only_the_host_adds_a_bot(api):
    match, bot = api.create(), {"bot": "hard"}
    assert code(match.post(None, "players", bot)) == "token_required"
    assert code(match.post(1, "players", bot)) == "forbidden"
    admission = ok(match.post(0, "players", bot))
    assert (admission["tokens"], admission["game"]["you"]["seat"]) == ([], 0)


def test_seats_close_up_and_the_host_changes_when_someone_leaves(api):
    match = api.create(3)
    assert code(match.delete(1, player_path(match, 2))) == "forbidden"
    assert code(match.delete(0, "players/nobody")) == "not_found"
    ok(match.delete(0, player_path(match, 0)))
    assert code(match.get(0)) == "invalid_token"
    assert (match.game(1)["you"]["seat"], match.game()["host"]) == (0, 0)
    ok(match.delete(1, player_path(match, 1)))
    assert_log_tells_the_game(match.log(), match.game())
    assert "A player left" in match.get(headers={"Accept": "text/plain"}).text


def test_the_last_human_to_leave_deletes_the_game(api):
    match = api.create([{}, {"bot": "easy"}])
    ok(match.delete(0, player_path(match, 0)))
    assert code(match.get()) == "game_not_found"


def test_nobody_leaves_or_deletes_a_running_game(api):
    match = api.dealt()
    assert code(match.delete(1, player_path(match, 1))) == code(match.delete(0)) == "wrong_status"


def test_churn_cannot_grow_a_log_without_limit(api):
    match = api.create(1, listed=True)
    for _ in range(500):
        if (response := match.post(None, "players")).is_error:
            break
        ok(match.delete(0, f"players/{ok(response)['tokens'][0]['player_id']}"))
    assert (code(response), match.game()["version"]) == ("game_full", 201)
    assert ok(api.get("/v1/games"))["games"] == []


def test_the_host_deletes_a_game_or_any_player_if_there_is_none(api):
    match = won(api)
    assert (code(match.delete(None)), code(match.delete(1))) == ("token_required", "forbidden")
    assert code(match.delete(0, if_version=1)) == "stale_version"
    ok(match.delete(0))
    assert code(match.get()) == "game_not_found"

    abandoned = api.dealt([{}, {"bot": "easy"}, {"bot": "easy"}])
    assert ok(abandoned.post(0, "resign"))["game"]["end_reason"] == "abandoned"
    ok(abandoned.delete(0))


def test_a_bot_takes_over_a_resigned_seat_and_its_token_only_watches(api):
    match = api.dealt(3)
    result = ok(match.post(0, "resign"))
    assert types(result["events"])[:2] == ["player_resigned", "card_drawn"]
    assert ("drawn" in result, "you" in result["game"], result["game"]["host"]) == (False, False, 1)
    assert match.game(0) == match.game() | {"your_seat": 0}
    assert {code(match.post(0, action)) for action in ("draw", "resign", "deal")} == {"forbidden"}
    score = match.play_out().score()
    assert 0 in score["losers"]
    assert score["standings"][-1]["seat"] == 0


def test_a_rematch_keeps_players_tokens_rules_and_clock(api):
    match = won(api, rules={"tuck": True}, turn_seconds=60)
    game = ok(match.post(1, "rematch"))
    assert [player["name"] for player in game["players"]] == ["Player 2", "Player 1"]
    assert (game["you"]["seat"], game["max_players"], game["turn_seconds"]) == (0, 2, 60)
    assert (game["rules"], game["fixed_deal"]) == (match.game()["rules"], False)
    assert match.game()["rematch_id"] == match.log()[-1]["game_id"] == game["id"]
    again = Match(api, game["id"], {0: match.tokens[1], 1: match.tokens[0]})
    ok(again.post(1, "deal"))
    assert again.play_out().score()["winners"]


def test_everyone_gets_the_same_rematch_or_a_new_one_if_it_is_gone(api, backend):
    match = won(api)
    with ThreadPoolExecutor(8) as pool:
        (first,) = set(pool.map(lambda n: ok(match.post(n % 2, "rematch"))["id"], range(8)))
    assert len(backend.client.keys("*:state")) == 2
    ok(api.send("DELETE", f"/v1/games/{first}", token=match.tokens[1]))
    assert ok(match.post(0, "rematch"))["id"] != first


def test_a_rematch_is_for_unresigned_players_of_a_finished_game(api):
    match = api.dealt()
    assert code(match.post(0, "rematch")) == "wrong_status"
    ok(match.post(0, "resign"))
    assert code(match.post(0, "rematch")) == "forbidden"
    game = ok(match.post(1, "rematch"))
    assert (len(game["players"]), game["max_players"]) == (1, 2)
    assert code(api.get(f"/v1/games/{game['id']}", token=match.tokens[0])) == "invalid_token"
