"""Every game counts once, and is kept for its users."""

from functools import partial
from itertools import permutations

import pytest

from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import retired_id_key
from kings_corner.users.my_games import MyGames
from kings_corner.users.profiles import Users
from kings_corner.users.store.records import Tally
from tests.helpers.client import Match, code, ok
from tests.helpers.clocks import run_due_alarms
from tests.helpers.faults import deaths, interleaved
from tests.helpers.meetings import quick_pair
from tests.helpers.tools import eventually
from tests.helpers.users import ADMIN, SETTINGS, User

pytestmark = [pytest.mark.backends("single", "cluster"), pytest.mark.settings(**SETTINGS)]

KEY = "k" * 16


def to_the_last_request(match):
    """Plays on until one request would end the game, and gives that."""
    while True:
        game = match.game(seat := match.game()["turn"]["seat"])
        moves = game["you"]["legal_moves"][:1]
        if len(game["you"]["hand"]) == 1 and moves[0]["type"] == "play":
            return seat, "moves", {"moves": moves}
        ok(match.post(seat, "moves", {"moves": moves}))


def outcomes(user):
    return [result["outcome"] for result in user.results()]


def test_statistics_and_versus(api, ada, bo):
    cy = User(api)
    for winner, loser in ((ada, bo), (ada, cy), (ada, bo), (bo, ada), (ada, bo)):
        winner.beat(loser)
    bo.beat(ada, seed="void")
    lost = ada.with_bots("easy", "hard", "medium")
    ok(lost.post(0, "deal"))
    lost.post(0, "resign")
    assert outcomes(ada) == ["lost", "void", "won", "lost", "won", "won", "won"]
    assert ok(ada.get("/v1/me"))["stats"] == {
        **{"played": 6, "won": 4, "streak": 0, "best_streak": 3},
        "against": [
            {"opponent": "human", "played": 5, "won": 4},
            {"opponent": "hard", "played": 1, "won": 0},
        ],
    }
    ada.beat(cy, seed="void")
    assert ok(bo.get("/v1/users/ada"))["versus"] == {"played": 4, "won": 1, "lost": 3}
    assert ok(ada.get(f"/v1/users/{cy.id}"))["versus"] == {"played": 1, "won": 1, "lost": 0}
    assert ok(ada.get("/v1/users/ada"))["versus"]["played"] == 0


def test_a_result_says_how_the_game_ended(ada, bo):
    game = ada.beat(bo).game(0)
    shown = "id", "seat", "name", "default_name", "user_id", "resigned", "points"
    players = [{n: p[n] for n in shown} | {"won": not p["seat"]} for p in game["players"]]
    both = {"game_id": game["id"], "ended_at": game["ended_at"], "end_reason": "last_player"}
    assert ada.results() == [{**both, "outcome": "won", "your_seat": 0, "players": players}]
    assert bo.results() == [{**both, "outcome": "lost", "your_seat": 1, "players": players}]


@pytest.mark.parametrize("how", ["going out", "clock", "support", "erasure", "everyone resigns"])
def test_every_way_of_ending_counts(api, ada, bo, move_deadline, how):
    match = ada.create(bo, turn_seconds=60, rules={"must_play": "none"})
    ok(match.post(1, "players"))
    if how == "everyone resigns":
        for _ in range(2):
            ok(match.post(0, "players", {"bot": "easy"}))
    ok(match.post(0, "deal"))
    if how == "support":
        path = f"/v1/admin/games/{match.id}/players/{match.game()['players'][1]['id']}"
        ok(api.send("DELETE", path, token=ADMIN))
    elif how == "erasure":
        ok(bo.erase())
    elif how == "everyone resigns":
        for seat in (1, 0):
            match.post(seat, "resign")
    while how == "clock" and "deadline" in match.game():
        move_deadline(match)
        run_due_alarms(api.service[GameService])
    winners = match.play_out().game()["winners"]
    assert ada.tally() == (1, 0 in winners)
    assert bo.tally() == (how != "erasure", 1 in winners)
    assert (ada.games(), ada.games(finished=True)) == ([], [match.id])


def test_a_game_counts_once_wherever_the_worker_that_ended_it_died(api, ada, bo, catch_up):
    for played, dying in enumerate(deaths(), 1):
        match = ada.against(bo)
        dying(partial(match.post, 1, "resign", key=KEY))
        ok(match.post(1, "resign", key=KEY))
        if played % 2:
            ok(match.delete(0))
        catch_up()
        assert (ada.tally(), bo.tally(), ada.games()) == ((played, played), (played, 0), [])
        assert (match.id in bo.games(finished=True)) == (not played % 2)
    assert len(bo.results()) == played


def test_a_game_counts_once_if_its_last_move_is_sent_twice_at_once(make_api, ada, bo, catch_up):
    other = make_api(**SETTINGS)
    for seed in range(3):
        match = ada.against(bo)
        request = to_the_last_request(match)
        twins = (partial(m.post, *request, key=KEY) for m in (match, match.via(other)))
        assert all(answer.is_success for answer in interleaved(seed, *twins, catch_up)[:2])
        catch_up()
        assert (ada.tally()[0], ada.tally()[1] + bo.tally()[1]) == (seed + 1, seed + 1)


def test_a_kept_game_outlives_its_deletion_for_its_users_alone(api, ada, bo, everything):
    left = User(api)
    match = ada.create(bo, left, rules={"max_rounds": 3, "undo": True})
    ok(left.leave(match.game(2)))
    ok(match.post(1, "players"))
    while match.game().get("round", {}).get("number") != 2:
        match.step()
    ok(match.post(1, "resign"))
    asks = [(action, {"round": n}) for action in ("replay", "review") for n in (1, 2, None)]
    watched = [ok(match.get(None, action, round=1)) for action in ("replay", "review")]
    before = [ok(match.get(1, action, **asked)) for action, asked in asks]
    ok(match.delete(0))
    assert [ok(match.get(0, action, **asked)) for action, asked in asks] == before
    assert ([before[0], before[3]], before[1]) == (watched, before[2])
    assert code(match.get(0, "replay", round=3)) == "not_found"
    refused = [match.get(0), *(match.get(s, a) for s in (2, None) for a in ("replay", "review"))]
    assert {code(answer) for answer in refused} == {"game_not_found"}
    assert (outcomes(ada), outcomes(left), left.id in everything()) == (["won"], [], False)


def test_support_renames_and_deletes_what_is_kept(api, ada, bo, everything):
    ok(bo.set_profile(name="Rude"))
    match = ada.beat(bo)
    ok(bo.set_profile())
    path = f"/v1/admin/games/{match.id}"
    ok(api.post(f"{path}/players/{match.game()['players'][1]['id']}/rename", token=ADMIN))
    assert "Rude" not in everything()
    assert ada.results()[0]["players"][1]["name"] == match.game()["players"][1]["name"]
    ok(match.delete(0))
    ok(api.send("DELETE", path, token=ADMIN))
    assert (ada.results(), code(match.get(0, "replay"))) == ([], "game_not_found")
    assert ok(bo.get("/v1/users/ada"))["versus"]["played"] == 0
    assert code(api.send("DELETE", path, token=ADMIN)) == "game_not_found"


def test_results_are_paged_and_only_so_many_are_kept(make_api, tuning):
    tuning.users.max_results = 5
    api = make_api(**SETTINGS)
    ada, bo, cy = User(api, "ada"), User(api), User(api)
    ids = [ada.beat(other).id for other in (cy, *[bo] * 6)][::-1]
    seen, params = [], {"limit": 2}
    while params:
        page = ok(ada.get("/v1/me/results", **params))
        seen.append([result["game_id"] for result in page["results"]])
        params = "next_cursor" in page and {**params, "cursor": page["next_cursor"]}
    assert (seen, ada.tally()) == ([ids[:2], ids[2:4], ids[4:5]], (7, 7))
    assert ok(cy.get("/v1/users/ada"))["versus"] == {"played": 1, "won": 0, "lost": 1}


def test_each_lifetime_is_its_own(make_api, keys, redis):
    api = make_api(**SETTINGS, game_ttl=1000, finished_ttl=1, history_ttl=2)
    ada, bo = User(api, "ada"), User(api)
    match = Match(api, ada.quick()["id"], {0: ada.token, 1: bo.token})
    bo.quick()
    assert redis.ttl(*keys("*:state")) > 900
    ok(match.post(1, "resign"))
    eventually(lambda: match.get(0).is_error, 3)
    assert User(api).quick()["id"] != match.id
    eventually(lambda: match.get(0, "replay").is_error, 3)
    assert (ada.results(), ada.tally()) == ([], (1, 1))


def test_with_no_history_a_game_still_counts(make_api, keys):
    ada = User(api := make_api(**SETTINGS, history_ttl=0), "ada")
    ok(ada.beat(User(api)).delete(0))
    assert (ada.results(), ada.tally()) == ([], (1, 1))
    assert keys("*:ending") + keys("*:replay") + keys("*:results") + keys("*:over") == []


def test_nothing_is_kept_of_a_game_without_users(api, keys):
    ok(api.dealt().post(0, "resign"))
    assert {key.rpartition(":")[2] for key in keys()} == {"state", "log"}


def test_deleting_a_running_game_against_bots_loses_it(api, ada, bo):
    match = ada.with_bots("easy", "medium", seed="x")
    version = ok(match.post(0, "deal"))["game"]["version"]
    ok(match.delete(0, if_version=version))
    assert (code(match.get()), outcomes(ada), ada.games()) == ("game_not_found", ["void"], [])
    match = ada.with_bots("easy")
    ok(match.post(0, "deal"))
    ok(match.delete(0))
    ok(ada.with_bots("easy").delete(0))
    assert (ada.tally(), ada.results()[0]["players"][0]["resigned"]) == ((1, 0), True)
    for running in (ada.against(bo), api.dealt([{}, {"bot": "easy"}])):
        assert code(running.delete(0)) == "wrong_status"


def test_a_move_touches_no_record(api, ada, bo, backend):
    match = ada.against(bo)
    for node in backend.primaries:
        node.client.config_resetstat()
    ok(match.post(0, "draw"))
    stats = [node.client.info("commandstats") for node in backend.primaries]
    assert sum(used.get("cmdstat_evalsha", {"calls": 0})["calls"] for used in stats) == 1


@pytest.mark.parametrize("outcomes", ["WWL", "WLWW", "LWWW", "WWLW"])
def test_streaks_do_not_depend_on_the_order_in_which_games_count(api, outcomes):
    records, now = api.service[Users].records, api.service[GameService].store.now()
    verdicts = [{"W": "won", "L": "lost"}[letter] for letter in outcomes]
    tallies = [Tally(f"{n:012}", now + n, verdict, "human") for n, verdict in enumerate(verdicts)]
    runs = list(map(len, outcomes.split("L")))
    for number, order in enumerate(permutations(tallies)):
        for tally in order:
            records.count(str(number), tally)
        counts = records.read(str(number)).counts
        assert (counts["streak"], counts["best_streak"]) == (runs[-1], max(runs))


def test_staff_can_rename_a_player_of_a_game_that_has_gone(api, ada, bo):
    ok(ada.set_profile(name="Rude"))
    match = ada.beat(bo)
    path = f"/v1/admin/games/{match.id}/players/{match.game()['players'][0]['id']}/rename"
    ok(match.delete(0))
    game = ok(api.post(path, {"name": "Mild"}, token=ADMIN))
    assert (game["players"][0]["name"], game["fixed_deal"]) == ("Mild", False)
    assert bo.results()[0]["players"][0]["name"] == "Mild"
    assert code(api.post(path.replace("/rename", "x/rename"), token=ADMIN)) == "not_found"
    assert code(api.post(path.replace(match.id, "z" * 12), token=ADMIN)) == "game_not_found"


def test_a_game_that_is_over_as_it_is_made_is_kept(ada):
    wanted = {"players": [{"bot": "medium"}, {}], "max_players": 2, "auto_deal": True, "seed": "32"}
    game = ok(ada.post("/v1/games", wanted))["game"]
    assert (game["status"], ada.results()[0]["game_id"]) == ("finished", game["id"])


@pytest.mark.parametrize(("finished_ttl", "kept"), [(60, 1), (None, 0)])
def test_a_quick_matchs_id_is_kept_only_if_the_game_would_go_too_soon(
    make_api, keys, finished_ttl, kept
):
    api = make_api(**SETTINGS, finished_ttl=finished_ttl)
    for match in (quick_pair(User(api), User(api)), User(api).against(User(api))):
        ok(match.post(0, "resign"))
    assert len(keys(retired_id_key("*"))) == kept


def test_a_seed_is_not_kept(ada, bo, everything):
    ok(ada.beat(bo, seed="Adaline").delete(0))
    assert (len(ada.results()), "Adaline" in everything()) == (1, False)


def test_a_kept_name_that_staff_clear_becomes_a_plain_one(api, ada, bo):
    match = ada.beat(bo)
    path = f"/v1/admin/games/{match.id}/players/{match.game()['players'][0]['id']}/rename"
    ok(match.delete(0))
    assert ok(api.post(path, token=ADMIN))["players"][0]["name"].startswith("Player ")


def test_a_counted_game_leaves_the_lists_of_unfinished_ones(api, ada, bo):
    ada.beat(bo)
    assert api.service[MyGames].seat_index.read(ada.id, "invited", "seated") == []
