"""Rate limits, API keys, proxies and CORS."""

from prometheus_client import REGISTRY

from kings_corner.bots import search
from tests.helpers.client import code, ok
from tests.helpers.users import User

ORIGIN = {"Origin": "https://cards.example"}


def statuses(send, times):
    return [send().status_code for _ in range(times)]


def test_each_kind_has_its_own_limit_shared_by_all_instances(make_api):
    one, two = make_api(rate_limit="2/minute"), make_api(rate_limit="2/minute")
    waiting, playing = one.create(1), two.dealt()
    response = one.post("/v1/games")
    assert code(response) == "rate_limited"
    assert 1 <= int(response.headers["Retry-After"]) <= 62
    assert statuses(lambda: two.get("/v1/games"), 3) == [200, 200, 429]
    assert statuses(lambda: waiting.post(None, "players"), 3) == [201, 201, 429]
    assert statuses(lambda: playing.get(0, "hint"), 3) == [200, 200, 429]
    assert playing.play_out().score()["winners"]
    assert make_api("127.0.0.2", rate_limit="2/minute").create()


def test_a_guesser_cannot_tell_a_hit_from_a_miss_but_players_go_on(make_api):
    api = make_api(rate_limit="3/minute")
    match = api.dealt()
    assert statuses(match.get, 5) == [200] * 5
    assert statuses(lambda: api.get("/v1/games/zzzzzzzzzzzz"), 4) == [404, 404, 404, 429]
    probes = [match.get(), api.get(match.path, token="x"), match.post(None, "draw")]
    probes += [match.post(None, "players"), match.get(None, "events"), match.delete(None)]
    assert {code(probe) for probe in probes} == {"rate_limited"}
    assert match.get(None, "stream").text.startswith(": rate_limited\nretry: ")
    ok(match.post(0, "draw"))


def test_a_move_makes_one_round_trip_whatever_the_limits(api, backend):
    match = api.dealt()
    with backend.client.monitor() as monitor:
        ok(match.post(0, "draw", key="k" * 16))
        api.service.database.ping()
        sent = []
        while not (seen := monitor.next_command())["command"].startswith("EXISTS"):
            sent += [seen["command"].split()[0]] * (seen["client_type"] != "lua")
    assert sent == ["EVALSHA"]


def test_the_default_limit_leaves_room_for_a_classroom(api):
    pupils, looks_a_minute = 40, 30
    assert set(statuses(lambda: api.get("/v1/games"), pupils * looks_a_minute)) == {200}
    assert code(api.get("/v1/games")) == "rate_limited"


def test_limits_can_be_off(make_api, backend):
    assert code(make_api(rate_limit="off").get("/v1/games/zzzzzzzzzzzz")) == "game_not_found"
    assert backend.client.keys() == []


def test_forwarded_addresses_count_only_from_trusted_proxies(make_api):
    def listing(api, forwarded):
        return api.get("/v1/games", headers={"X-Forwarded-For": forwarded}).status_code

    direct = make_api(rate_limit="1/minute", trusted_proxies=0)
    assert [listing(direct, "192.0.2.1"), listing(direct, "192.0.2.2")] == [200, 429]
    proxied = make_api(rate_limit="1/minute", trusted_proxies=1)
    assert [listing(proxied, "192.0.2.1"), listing(proxied, "192.0.2.2")] == [200, 200]
    assert listing(proxied, "192.0.2.3, 192.0.2.1") == listing(proxied, "192.0.2.1:4711") == 429
    assert [listing(proxied, "2001:db8::1"), listing(proxied, "[2001:db8::2]:80")] == [200, 429]
    assert [listing(proxied, "2001:db8:0:1::1"), listing(proxied, "::ffff:192.0.2.2")] == [200, 429]


def test_api_keys_are_needed_to_create_and_have_limits_of_their_own(make_api):
    api = make_api(api_keys=("key-one", "key-two"), rate_limit="3/minute")

    def create(key):
        return api.post("/v1/games", headers={"X-API-Key": key})

    assert code(api.post("/v1/games")) == code(create("wrong")) == "invalid_api_key"
    assert statuses(lambda: create("another"), 2) == [401, 429]
    assert statuses(lambda: create("key-one"), 4) == [201, 201, 201, 429]
    path = create("key-two").headers["Location"]
    ok(api.post(f"{path}/players"))
    assert code(make_api("127.0.0.2", api_keys=("k",)).post(f"{path}/rematch")) == "invalid_api_key"


def test_a_key_is_asked_for_only_if_it_would_help(make_api):
    running, with_keys = make_api().dealt(), make_api(api_keys=("key",))
    assert code(running.via(with_keys).post(0, "rematch")) == "wrong_status"


def test_browsers_may_send_our_headers_and_read_ours_on_errors_too(api):
    asked = "authorization, content-type, idempotency-key, last-event-id, x-api-key"
    ask = {"Access-Control-Request-Method": "DELETE", "Access-Control-Request-Headers": asked}
    preflight = api.send("OPTIONS", "/v1/games/zzzzzzzzzzzz", headers=ORIGIN | ask)
    assert preflight.is_success
    assert preflight.headers["Access-Control-Allow-Headers"] == asked
    assert "DELETE" in preflight.headers["Access-Control-Allow-Methods"]
    for path in ("/v1/games", "/v1/games/zzzzzzzzzzzz", "/nothing"):
        headers = api.get(path, headers=ORIGIN).headers
        assert headers["Access-Control-Allow-Origin"] == "*"
        exposed = set(headers["Access-Control-Expose-Headers"].split(", "))
        assert {"Idempotent-Replayed", "Location", "Retry-After", "X-Request-ID"} <= exposed


def test_origins_can_be_restricted(make_api):
    api = make_api(cors_origins=("https://cards.example",))

    def allowed(origin):
        return api.get("/healthz", headers={"Origin": origin}).headers.get(
            "Access-Control-Allow-Origin"
        )

    assert allowed("https://cards.example") == "https://cards.example"
    assert allowed("https://cards.example.test") is allowed("https://cardsxexample") is None


def test_only_so_many_hints_may_search_for_long(make_api, monkeypatch):
    match = make_api(rate_limit="60/minute").dealt(
        seed="hoard", rules={"preset": "pagat", "tuck": True}
    )
    for turn in range(34):
        ok(match.post(turn % 2, "end-turn"))
    searched, table_moves = [], search.table_moves

    def counting(*args):
        searched[-1] += 1
        return table_moves(*args)

    monkeypatch.setattr(search, "table_moves", counting)
    for _ in range(60):
        searched.append(0)
        hint = ok(match.get(0, "hint"))
    assert [count > 200 for count in searched] == [True] * 3 + [False] * 57
    assert code(match.get(0, "hint")) == "rate_limited"
    ok(match.post(0, "moves", hint))


def test_a_back_end_that_reads_deleted_games_is_no_guesser(make_api):
    api, key = make_api(api_keys=("key",), rate_limit="3/minute"), {"X-API-Key": "key"}
    path = api.post("/v1/games", headers=key).headers["Location"]
    assert statuses(lambda: api.get("/v1/games/zzzzzzzzzzzz", headers=key), 9) == [404] * 9
    ok(api.get(path, headers=key))


def test_those_refused_together_are_not_told_to_return_together(make_api):
    api = make_api(rate_limit="1/hour")
    match, _ = api.create(), api.get("/v1/games/zzzzzzzzzzzz")
    assert len({match.get().headers["Retry-After"] for _ in range(60)}) >= 3
    assert len({match.get(None, "stream").text for _ in range(20)}) > 10


def test_a_request_that_the_service_sends_on_is_no_guess(make_api):
    api = make_api(rate_limit="9/minute")
    ada, bo = User(api), User(api)
    ada.quick()
    statuses(lambda: api.get("/v1/games/zzzzzzzzzzzz"), 9)
    assert code(api.get("/v1/games/zzzzzzzzzzzz")) == "rate_limited"
    assert bo.quick()["status"] == "playing"


def test_guests_share_their_addresss_limit(make_api):
    api = make_api(rate_limit="3/minute")
    guests = [User(api), User(api)] * 2
    assert [guest.get("/v1/me/games").status_code for guest in guests] == [200, 200, 200, 429]


def test_a_user_needs_no_api_key_to_take_up_a_rematch(make_api):
    api = make_api()
    match = User(api).beat(User(api))
    ok(match.post(0, "rematch"))
    ok(match.via(make_api(api_keys=("key",))).post(1, "rematch"))


def test_each_request_is_counted_timed_and_logged(api, monkeypatch):
    def measured():
        labels = {"method": "GET", "route": "/v1/cards"}
        return [
            REGISTRY.get_sample_value("kings_requests_total", labels | {"status": "200"}) or 0,
            REGISTRY.get_sample_value("kings_request_seconds_count", labels) or 0,
        ]

    before, logged = measured(), []
    monkeypatch.setattr("kings_corner.http.tracking.log_request", logged.append)
    ok(api.get("/v1/cards"))
    assert measured() == [number + 1 for number in before]
    assert [(line["route"], line["status"]) for line in logged] == [("/v1/cards", 200)]
