"""Statistics cannot be farmed, dodged or scrambled."""

import json
from functools import partial
from itertools import product

import pytest

from kings_corner.games.service import GameService
from kings_corner.games.store.game_store import log_key, state_key
from kings_corner.users.profiles import Users
from kings_corner.users.store.keys import user_key
from kings_corner.users.store.records import Tally
from kings_corner.users.walking_away import WalkingAway
from tests.helpers.client import GOING_OUT, QUICK_WIN, Match, code, ok, types, won
from tests.helpers.clocks import run_due_alarms
from tests.helpers.faults import interleaved
from tests.helpers.meetings import quick_pair
from tests.helpers.tools import eventually
from tests.helpers.users import SETTINGS, User

pytestmark = pytest.mark.settings(**SETTINGS)


def outcomes(*users):
    return [[result["outcome"] for result in user.results()] for user in users]


def with_spare_seats(user, *players, **fields):
    wanted = {"players": [{}, *players], "max_players": 1 + len(players), "auto_deal": True}
    made = ok(user.post("/v1/games", wanted | {"rules": {"must_play": "none"}} | fields))
    tokens = {0: user.token} | {token["seat"]: token["token"] for token in made["tokens"]}
    return Match(user.api, made["game"]["id"], tokens)


def test_a_game_is_void_for_whoever_was_handed_another_seats_token(ada, bo):
    ok(with_spare_seats(ada, {}).post(1, "resign"))
    three = with_spare_seats(ada, {}, {"user_id": bo.id})
    three.tokens[2] = bo.token
    ok(three.post(2, "players"))
    for seat in (0, 1):
        ok(three.post(seat, "resign"))
    assert (outcomes(ada, bo), ada.tally()) == ([["void", "void"], ["won"]], (0, 0))


def test_it_stays_void_after_coming_back_a_merge_or_a_rematch(api, ada, bo):
    match = with_spare_seats(bo, {}, auto_deal=False)
    ok(bo.leave(match.game(0)))
    ok(match.post(0, "players"))
    ok(match.post(1, "deal"))
    ok(ada.merge(bo))
    match.tokens = {0: match.tokens[1], 1: ada.token}
    match.play_out()
    again = Match(api, ok(match.post(1, "rematch"))["id"], match.tokens)
    ok(again.post(1, "deal"))
    ok(again.post(0, "resign"))
    assert outcomes(ada) == [["void", "void"]]


def test_it_is_void_for_the_account_of_a_guest_who_held_the_tokens(ada, bo):
    match = with_spare_seats(bo, {}, max_players=3)
    ok(ada.post(f"{match.path}/players"))
    ok(ada.merge(bo))
    ok(match.post(1, "resign"))
    assert outcomes(ada) == [["void"]]


def test_it_counts_once_the_spare_seat_has_gone_or_against_a_friend_with_a_token(ada, bo):
    match = with_spare_seats(ada, {}, auto_deal=False)
    ok(match.delete(0, f"players/{match.game()['players'][1]['id']}"))
    match.tokens[1] = bo.token
    friendly = ada.create()
    friendly.tokens[1] = ok(friendly.post(None, "players"))["tokens"][0]["token"]
    ok(match.post(1, "players"))
    for each in (match, friendly):
        ok(each.post(0, "deal"))
        ok(each.post(1, "resign"))
    assert ada.tally() == (2, 2)


def hint(match):
    answer = match.get(match.game()["turn"]["seat"], "hint")
    return "given" if answer.is_success else code(answer)


@pytest.mark.parametrize("rules", [None, {}, {"hints": None}, {"preset": "pagat"}])
def test_hints_are_off_in_a_quick_match_unless_both_ask(ada, bo, rules):
    match = quick_pair(ada, bo, rules=rules)
    assert (hint(match), match.game()["rules"]["hints"]) == ("hints_off", False)
    ada.quick(turn_seconds=99)
    assert bo.quick(turn_seconds=99, rules={"hints": True})["status"] == "waiting"
    assert hint(quick_pair(ada, bo, rules={"hints": True})) == "given"


def test_without_hints_one_is_given_only_among_bots(api):
    off = {"rules": {"hints": False}}
    assert [hint(api.dealt()), hint(api.dealt(**off))] == ["given", "hints_off"]
    match = api.dealt([{}, {"bot": "easy"}, {}], **off)
    assert hint(match) == "hints_off"
    ok(match.post(2, "resign"))
    assert hint(match) == "given"


@pytest.mark.backends("single", "cluster")
class TestWalkingAway:
    def test_whoever_is_on_turn_loses(self, api, ada, bo, near_expiry):
        match = ada.against(bo, rules={"preset": "pagat"})
        ok(match.post(0, "end-turn"))
        near_expiry(match, 7200)
        assert match.game()["status"] == "playing"
        near_expiry(match)
        assert (outcomes(ada, bo), api.service[WalkingAway].queue.size()) == (
            [["won"], ["lost"]],
            0,
        )

    def test_a_larger_table_goes_on_until_it_counts_for_all(self, api, ada, bo, near_expiry):
        match = ada.create(bo, cy := User(api), max_players=3, auto_deal=True)
        for seat in (1, 2):
            ok(match.post(seat, "players"))
        near_expiry(match)
        assert [p["resigned"] for p in match.game()["players"]] == [True, False, False]
        ok(ada.erase())
        near_expiry(match)
        assert outcomes(bo, cy) == [["lost"], ["won"]]

    def test_between_rounds_whoever_is_behind_loses(self, ada, bo, near_expiry):
        match = ada.against(bo, rules={"max_rounds": 2})
        next(answer for answer in match.steps() if answer["game"]["status"] != "playing")
        behind = match.score()["standings"][-1]["seat"]
        near_expiry(match)
        assert outcomes((ada, bo)[behind], (bo, ada)[behind]) == [["lost"], ["won"]]

    def test_a_move_just_in_time_saves_the_player(self, api, ada, bo, near_expiry, monkeypatch):
        match, change = ada.against(bo), api.service[GameService].change

        def after_a_move(caller, decide, **options):
            if caller.is_clock:
                ok(match.post(0, "draw"))
            return change(caller, decide, **options)

        monkeypatch.setattr(api.service[GameService], "change", after_a_move)
        near_expiry(match)
        assert (
            types(match.log()).count("player_resigned")
            == 0
            < types(match.log()).count("card_drawn")
        )

    def test_a_lost_job_comes_back_when_the_game_is_played_on(self, api, ada, bo, near_expiry):
        match, queue = ada.against(bo), api.service[WalkingAway].queue
        near_expiry(match, 86400)
        queue.remove((match.id, 0))
        ok(match.post(0, "draw"))
        assert queue.size() == 1

    def test_other_games_are_not_watched(self, api, ada, bo):
        ada.beat(bo), ada.against(bo, turn_seconds=60), ada.create(bo)
        ok(ada.with_bots("easy").post(0, "deal"))
        assert api.service[WalkingAway].queue.size() == 0

    def test_a_game_that_has_gone_is_forgotten(self, api, ada, bo, redis):
        match, expiries = ada.against(bo), api.service[WalkingAway]
        redis.delete(state_key(match.id))
        expiries.queue.postpone((match.id, 0), 1)
        expiries.runner.start_due()
        expiries.runner.join()
        assert expiries.queue.size() == 0


def test_a_running_service_resigns_a_walker_before_the_game_expires(single, serve):
    api = serve(redis_url=single.url, game_ttl=8, finished_ttl=100).api
    ada, bo = User(api), User(api)
    ada.against(bo)
    assert eventually(lambda: bo.results() and outcomes(ada, bo)) == [["lost"], ["won"]]


def test_it_counts_even_if_the_service_was_away_when_the_game_would_have_expired(single, serve):
    instance = serve(redis_url=single.url, game_ttl=3, finished_ttl=100)
    ada, bo = User(instance.api), User(instance.api)
    ada.against(bo)
    later = instance.api.create()
    instance.stop()
    eventually(lambda: not single.client.exists(state_key(later.id)))
    instance.start()
    assert eventually(bo.via(instance.api).results)[0]["outcome"] == "won"


def test_every_no_show_loses_and_the_game_is_void_for_whoever_came(api, move_deadline):
    users = [User(api) for _ in range(3)]
    game = [user.quick(max_players=3) for user in users][-1]
    match = Match(api, game["id"], {})
    for _ in range(2):
        move_deadline(match)
        run_due_alarms(api.service[GameService])
    first = game["turn"]["seat"]
    assert outcomes(*(users * 2)[first : first + 3]) == [["lost"], ["lost"], ["void"]]


def record(api, user, letters, times):
    """Count games for a user: W is a win, L a loss, V void and a dot another's game."""
    verdicts = {"W": "won", "L": "lost", "V": "void"}
    for letter, at in zip(letters, times, strict=False):
        if letter in verdicts:
            tally = Tally(f"{at % 10**12:012}"[::-1], at, verdicts[letter], "human")
            api.service[Users].records.count(user.id, tally)


@pytest.mark.usefixtures("quick_erasures")
@pytest.mark.parametrize("history_ttl", [0, 9999])
def test_a_merged_streak_follows_both_histories_in_order_of_time(make_api, history_ttl):
    api = make_api(**SETTINGS, history_ttl=history_ttl)
    now = api.service[GameService].store.now()
    for number, games in enumerate(product(["W.", "L.", ".W", ".L", "WL", "VW"], repeat=3)):
        if number % 3:
            continue
        account, guest = User(api, f"account-{number}"), User(api)
        for user, letters in zip((account, guest), zip(*games, strict=True), strict=True):
            record(api, user, letters, range(now, now + 3))
        merged = "".join(game.strip(".")[0] for game in games).replace("V", "")
        runs, stats = list(map(len, merged.split("L"))), ok(account.merge(guest))["stats"]
        found = [stats[name] for name in ("played", "won", "streak", "best_streak")]
        assert found == [len(merged), merged.count("W"), runs[-1], max(runs)], games


@pytest.mark.usefixtures("quick_erasures")
@pytest.mark.parametrize(
    ("accounts", "guests", "streak", "best"),
    [("WWW", "...W", 4, 4), ("WWWLW", ".....WW", 3, 3), ("..LW", "WW", 1, 2), ("WW", "..LW", 1, 2)],
)
@pytest.mark.parametrize("results", ["kept", "expired"])
def test_records_from_before_there_was_a_history(
    api, redis, accounts, guests, streak, best, results
):
    account, guest, now = User(api, "ada"), User(api), api.service[GameService].store.now()
    for user, letters in ((account, accounts), (guest, guests)):
        record(api, user, letters, range(now, now + 9))
        gone = ["history", "results"] if results == "expired" else ["history"]
        redis.delete(*(user_key(user.id, part) for part in gone))
    stats = ok(account.merge(guest))["stats"]
    assert (stats["streak"], stats["best_streak"]) == (streak, best)


@pytest.mark.usefixtures("quick_erasures")
def test_a_streak_can_be_longer_than_the_history(make_api, tuning):
    tuning.users.max_results = 3
    api = make_api(**SETTINGS)
    account, guest, now = User(api, "ada"), User(api), api.service[GameService].store.now()
    record(api, account, ".WWWWW", range(now, now + 12, 2))
    record(api, guest, "WWWW", range(now + 1, now + 12, 2))
    record(api, account, "W", [now + 9])
    assert ok(account.merge(guest))["stats"]["streak"] == 10
    assert api.service.database.call("LLEN", user_key("ada", "history")) == 3


@pytest.mark.usefixtures("quick_erasures")
def test_a_win_during_the_merge_lengthens_the_streak(api, catch_up):
    for seed in range(8):
        account, guest, other = User(api, f"account-{seed}"), User(api), User(api)
        for _ in range(3):
            guest.beat(other)
        match = guest.against(other)
        interleaved(seed, partial(account.merge, guest), partial(match.post, 1, "resign"))
        catch_up()
        assert ok(account.get("/v1/me"))["stats"]["streak"] == 4


def last_verdict(match):
    return ok(match.get(0, "review"))["seats"][0]["turns"][-1]["verdict"]


def test_going_out_by_the_clock_is_not_played_whatever_is_left_of_the_bank(api, move_deadline):
    match = api.dealt(deck=QUICK_WIN, turn_seconds=60, bank_seconds=600)
    move_deadline(match)
    run_due_alarms(api.service[GameService])
    assert (last_verdict(match), match.log()[-2]["timed_out"]) == ("not_played", True)


def test_going_out_late_but_before_the_clock_is_the_players_own_turn(api, redis):
    match = won(api, turn_seconds=60)
    stored = [json.loads(event) for event in redis.lrange(log_key(match.id), 0, -1)]
    began = types(event for _, event in stored).index("turn_started")
    redis.lset(log_key(match.id), began, json.dumps([1, stored[began][1]]))
    assert last_verdict(match) != "not_played"
    del stored[-2][1]["timed_out"]  # as earlier releases logged it
    redis.lset(log_key(match.id), -2, json.dumps(stored[-2]))
    assert last_verdict(match) == "not_played"


@pytest.mark.parametrize("action", ["replay", "review"])
def test_a_match_that_ended_by_resignation_shows_its_rounds(ada, bo, action):
    match = ada.create(bo, seed="x", rules={"max_rounds": 3})
    for request in ((1, "players"), (0, "deal", {"deck": QUICK_WIN}), (0, "draw")):
        ok(match.post(*request))
    ok(match.post(0, "moves", GOING_OUT))
    ok(match.post(0, "deal"))

    def shown(seat, **asked):
        answer = ok(match.get(seat, action, **asked))
        return answer["round"], answer["round_count"]

    assert shown(None) == (1, 1)
    ok(match.post(1, "resign"))
    assert (shown(None), shown(0)) == ((1, 2), (2, 2))
    assert code(match.get(None, action, round=2)) == "forbidden"
    ok(match.delete(0))
    assert shown(1, round=1) == (1, 2)
