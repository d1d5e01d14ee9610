from concurrent.futures import ThreadPoolExecutor
from functools import partial
from uuid import uuid4

import msgspec
import pytest

from kings_corner.games.store.reservations import Reservation, Reservations
from kings_corner.http.caller import Caller
from kings_corner.infra.ids import digest
from tests.helpers.client import GOING_OUT, QUICK_WIN, code, ok, won, wrong_fields
from tests.helpers.faults import staggered
from tests.helpers.users import User

pytestmark = pytest.mark.backends("single", "cluster")

KEY = str(uuid4())


def test_a_repeat_gets_the_first_answer_with_the_current_game(api):
    match = api.dealt(deck=QUICK_WIN)
    version = match.game()["version"]
    first = match.post(0, "draw", key=KEY, if_version=version)
    ok(match.post(0, "play", {"card": "9H"}))
    again = match.post(0, "draw", {}, key=KEY, if_version=version)
    assert "Idempotent-Replayed" not in first.headers
    assert again.headers["Idempotent-Replayed"] == "true"
    assert ok(again) == {**ok(first), "game": match.game(0)}
    assert ok(again)["drawn"] == "2S"


def test_the_last_card_played_twice_pays_out_once(api):
    match = api.dealt(deck=QUICK_WIN, rules={"scoring": "chips"})
    ok(match.post(0, "draw"))
    for _ in range(2):
        ok(match.post(0, "moves", GOING_OUT, key=KEY))
    assert code(match.post(0, "moves", GOING_OUT)) == "wrong_status"
    score = match.score()
    assert ([player["chips"] for player in score["standings"]], len(score["rounds"])) == (
        [41, 39],
        1,
    )


def test_a_key_is_for_one_request_of_one_player(api):
    match = api.dealt(3, rules={"must_play": "none"})
    ok(match.post(0, "draw", key=KEY))
    assert code(match.post(0, "end-turn", key=KEY)) == "idempotency_key_reused"
    ok(match.post(0, "end-turn"))
    assert "Idempotent-Replayed" not in match.post(1, "draw", key=KEY).headers
    assert code(match.post(None, "draw", key=KEY)) == "token_required"


def test_the_same_body_may_be_spaced_and_ordered_otherwise(api):
    match = api.dealt(deck=QUICK_WIN)
    ok(match.post(0, "draw"))
    ok(match.post(0, "play", b'{"card":"9H","to_pile":"north"}', key=KEY))
    ok(match.post(0, "play", b'{ "to_pile": "north", "card": "9H" }', key=KEY))
    assert code(match.post(0, "play", {"card": "8S"}, key=KEY)) == "idempotency_key_reused"


def test_a_refused_request_records_nothing(api):
    match = api.dealt()
    assert code(match.post(0, "end-turn", key=KEY)) == "draw_first"
    assert "drawn" in ok(match.post(0, "draw", key=KEY))


def test_resigning_and_a_rematch_can_be_repeated(api):
    match = api.dealt()
    assert ok(match.post(0, "resign", key=KEY)) == ok(match.post(0, "resign", key=KEY))
    first, again = (match.post(1, "rematch", key=KEY) for _ in range(2))
    assert (ok(first), again.headers["Idempotent-Replayed"]) == (ok(again), "true")


def test_simultaneous_creates_with_one_key_make_one_game(api, keys):
    body = {"players": [{}, {"bot": "easy"}, {}]}
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: api.post("/v1/games", body, key=KEY), range(6)))
    assert all(ok(answer) == ok(answers[0]) for answer in answers)
    assert sum("Idempotent-Replayed" in answer.headers for answer in answers) == 5
    assert len(keys("*:state")) == 1
    assert code(api.post("/v1/games", {}, key=KEY)) == "idempotency_key_reused"


def test_a_retry_completes_a_create_that_died_after_reserving(api):
    reserved = Reservation("7m3kq9x2ht4c", digest(b"games{}"))
    Reservations(api.service.database).reserve(Caller(key=KEY).receipt_id, reserved)
    assert ok(api.post("/v1/games", key=KEY))["game"]["id"] == reserved.game_id


def test_a_late_retry_does_not_bring_a_deleted_game_back(api):
    admission = ok(api.post("/v1/games", key=KEY))
    path = f"/v1/games/{admission['game']['id']}"
    ok(api.send("DELETE", path, token=admission["tokens"][0]["token"]))
    assert code(api.post("/v1/games", key=KEY)) == "game_not_found"


def test_a_retried_join_gets_the_same_token_even_after_the_deal(api):
    match = api.create(1, max_players=2)
    first = ok(match.post(None, "players", key=KEY))
    ok(match.post(0, "deal"))
    again = ok(match.post(None, "players", key=KEY))
    assert (again["tokens"], len(again["game"]["you"]["hand"])) == (first["tokens"], 7)


def test_a_key_yields_tokens_for_a_day(api, redis, keys):
    path = api.post("/v1/games", key=str(uuid4())).headers["Location"]
    assert 86_000 < redis.ttl(*keys("kc:create:*")) <= 86_400
    first = ok(api.post(f"{path}/players", key=KEY))
    (receipts,), field = keys("*:receipts"), Caller(key=KEY).receipt_id
    *receipt, at = msgspec.json.decode(redis.hget(receipts, field))
    redis.hset(receipts, field, msgspec.json.encode([*receipt, at - 86_400_001]))
    assert ok(api.post(f"{path}/players", key=KEY))["tokens"] != first["tokens"]


def test_a_players_key_lasts_as_long_as_the_game(api, redis, keys):
    for match in (api.dealt(), User(api).against(User(api))):
        first = ok(match.post(0, "draw", key=KEY))
        (receipts,) = keys(f"*{match.id}*:receipts")
        for field, stored in redis.hgetall(receipts).items():
            redis.hset(receipts, field, msgspec.json.encode([*msgspec.json.decode(stored)[:-1], 0]))
        assert ok(match.post(0, "draw", key=KEY)) == first


def test_redis_holds_no_token_and_no_key(api, redis, keys):
    admission = ok(api.post("/v1/games", key=KEY))
    match = won(api)
    ok(match.post(0, "rematch", key=KEY))
    read = {b"string": redis.get, b"hash": redis.hgetall, b"list": lambda k: redis.lrange(k, 0, -1)}
    held = str({key: read[redis.type(key)](key) for key in keys()})
    assert match.id in held
    for secret in (KEY, admission["tokens"][0]["token"], *match.tokens.values()):
        assert secret not in held


@pytest.mark.parametrize(
    ("path", "other"), [("/v1/games", {"max_players": 3}), ("/v1/quick-match", {"name": "Ada"})]
)
def test_a_key_is_for_one_request_even_if_its_game_has_gone(api, path, other):
    ada, key = User(api), str(uuid4())
    ok(ada.leave(ok(ada.post(path, key=key))["game"]))
    assert code(ada.post(path, other, key=key)) == "idempotency_key_reused"


@pytest.mark.parametrize("path", ["/v1/games", "/v1/quick-match"])
def test_a_repeat_does_not_remake_a_game_that_has_expired(api, redis, keys, path):
    ada, key = User(api), str(uuid4())
    for name in keys(f"*{ok(ada.post(path, key=key))['game']['id']}*"):
        redis.delete(name)
    assert (code(ada.post(path, key=key)), keys("*:state")) == ("game_not_found", [])


def test_only_a_key_that_yields_a_token_must_be_hard_to_guess(api):
    match = api.create(1)
    assert wrong_fields(match.post(None, "players", key="0" * 16)) == ["Idempotency-Key"]
    ok(match.post(0, "players", {"bot": "easy"}, key="0" * 16))
    ok(User(api).post(f"{match.path}/players", key="0" * 16))


def test_a_create_whose_receipt_has_lapsed_seats_nobody_again(api, redis, keys):
    key = str(uuid4())
    game = ok(api.post("/v1/games", key=key))["game"]
    redis.delete(*keys("*:receipts"))
    assert code(api.post("/v1/games", key=key)) == "game_not_found"
    assert ok(api.get(f"/v1/games/{game['id']}"))["players"] == game["players"]


def test_moves_after_a_key_are_made_only_once_that_request_has_been(api):
    match = api.dealt(deck=QUICK_WIN)
    ok(match.post(0, "draw"))
    first, *rest = GOING_OUT["moves"]
    later, key = {"moves": rest, "after_key": KEY}, str(uuid4())
    before = match.game(0)
    early = match.post(0, "moves", later, key=key)
    assert code(early) == "stale_version"
    assert early.json()["params"] == {"reason": "after_key", "version": before["version"]}
    assert match.game(0) == before
    ok(match.post(0, "moves", {"moves": [first]}, key=KEY))
    for _ in range(2):
        assert ok(match.post(0, "moves", later, key=key))["game"]["status"] == "finished"


def test_moves_that_race_the_request_that_they_follow_are_not_called_illegal(api):
    first, *rest = GOING_OUT["moves"]
    outcomes = set()
    for calls in range(6):
        match = api.dealt(deck=QUICK_WIN)
        ok(match.post(0, "draw"))
        later = partial(match.post, 0, "moves", {"moves": rest, "after_key": KEY})
        earlier = partial(match.post, 0, "moves", {"moves": [first]}, key=KEY)
        answer, _ = staggered((calls, 999), later, earlier)
        outcomes.add(answer.is_success or code(answer))
    assert outcomes == {True, "stale_version"}


def test_another_players_key_does_not_let_moves_through(api):
    match = api.dealt(3, rules={"auto_draw": True, "must_play": "none"})
    seat = match.game()["turn"]["seat"]
    version = ok(match.post((seat + 1) % 3, "resign", key=KEY))["game"]["version"]
    body = {"moves": [{"type": "end_turn"}], "after_key": KEY}
    assert code(match.post(seat, "moves", body, if_version=version)) == "stale_version"


@pytest.mark.parametrize("after_key", ["x" * 256, 7])
def test_an_after_key_that_no_request_can_have_is_refused(api, after_key):
    body = {"moves": [{"type": "draw"}], "after_key": after_key}
    assert wrong_fields(api.dealt().post(0, "moves", body)) == ["after_key"]
