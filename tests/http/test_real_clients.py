"""Requests as game engines, shells and generated clients send them."""

import json
from uuid import uuid4

import pytest

from tests.helpers.client import code, ok, wrong_fields


def test_whole_numbers_may_be_written_as_floats(api):
    match = api.create(max_players=2.0, turn_seconds=6e1, rules={"max_rounds": 3.0})
    assert '"max_players":2,' in match.get().text
    ok(match.post(0, "deal", if_version="2.0"))
    assert len(ok(match.get(0, "events", after="1.0", limit="2.00", wait="0.0"))["events"]) == 2
    assert code(match.get(0, "stream", headers={"Last-Event-ID": "99.0"})) == "stale_version"
    assert wrong_fields(match.post(0, "draw", if_version="8.5")) == ["if_version"]
    assert "quotes" not in api.post("/v1/games", {"max_players": 2.9}).text


def test_an_empty_string_or_an_impossible_zero_is_absent(api):
    unset = {"preset": "", "target_score": 0, "max_rounds": 0, "chip_ante": 0}
    players = [{"name": "Ada", "bot": ""}, {"name": ""}]
    match = api.create(players, turn_seconds=0, max_players=0.0, seed="", rules=unset)
    game, plain = match.game(), api.create([{"name": "Ada"}, {}]).game()
    assert [player["name"] for player in game["players"]] == ["Ada", "Player 1"]
    assert (game.keys(), game["rules"], game["fixed_deal"]) == (plain.keys(), plain["rules"], False)
    ok(api.get("/v1/games", cursor="", limit=0))
    assert code(match.post(0, "deal", if_version=0)) == "stale_version"
    assert wrong_fields(match.post(0, "deal", if_version="")) == ["if_version"]
    ok(match.post(0, "deal"))
    ok(match.post(0, "moves", {"moves": [{"type": "draw", "card": "", "to_pile": ""}]}))
    assert wrong_fields(match.post(0, "play", {"card": ""})) == ["card"]
    assert wrong_fields(api.post("/v1/games", {"max_players": False})) == ["max_players"]


def test_choices_ignore_case_and_outer_spaces(api):
    match = api.dealt([{}, {"bot": "HARD "}], rules={"scoring": " Chips"})
    assert (match.game()["rules"]["scoring"], match.game()["players"][1]["bot"]) == (
        "chips",
        "hard",
    )
    ok(match.post(0, "moves", {"moves": [{"type": "Draw"}]}))


@pytest.mark.parametrize(
    "key",
    [
        *("00000000-0000-0000-0000-000000000000", "{00000000-0000-0000-0000-000000000000}"),
        *("x" * 20, "3FA85F64-5717-4562-B3FC-2C963F66AFA6", "YOUR_IDEMPOTENCY_KEY"),
        *("{{idempotency_key}}", "join-{{$randomUUID}}", "${crypto.randomUUID()}"),
        *("$IDEMPOTENCY_KEY", "%IDEMPOTENCY_KEY%", "<a fresh random UUID>", "{idempotency_key}"),
    ],
)
def test_a_key_that_strangers_would_share_yields_no_token(api, key):
    match = api.create()
    for response in (api.post("/v1/games", key=key), match.post(None, "players", key=key)):
        assert wrong_fields(response) == ["Idempotency-Key"]
    ok(match.post(0, "deal", key=key))
    ok(api.post("/v1/games", key=f"{{{uuid4()}}}"))


def test_a_field_in_the_url_is_sent_to_the_body(api):
    for response in (
        api.post("/v1/games", max_players=2),
        api.create().post(0, "players", name="A"),
    ):
        assert "in the JSON body" in response.json()["errors"][0]["message"]
    ok(api.get("/v1/games", utm_source="newsletter"))


def test_names_are_normalised_before_they_are_counted(api):
    assert api.create([{"name": "e\u0301" * 40}]).game()["players"][0]["name"] == "é" * 40
    assert api.create([{"name": "\u0958" * 40}])


def test_json_is_ascii_so_that_no_client_needs_a_charset(api):
    name = "Zoé 👩\u200d🚀"
    match = api.dealt([{"name": name}, {}])
    refusal, game = match.post(1, "draw"), match.get()
    ok(match.post(0, "resign"))
    ok(match.post(1, "rematch"))
    assert all(answer.content.isascii() for answer in (refusal, game, match.get(None, "stream")))
    assert (name in refusal.json()["detail"], game.json()["players"][0]["name"]) == (True, name)
    assert game.headers["Content-Type"] == "application/json"


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("max_players=2", "a form"),
        ("players[0][name]=Ada", "a form"),
        ("--boundary\r\nContent-Disposition: form-data", "a form"),
        ("'{max_players:2}'", "cmd.exe"),
        ("{max_players:2}", "cmd.exe"),
        ("{'max_players': 2}", "plain double quotes"),
        ("{“max_players”: 2}", "plain double quotes"),
        ("%7b%22max_players%22%3a2%7d", "URL-encoded"),
        ("[object Object]", "JSON.stringify"),
    ],
)
def test_a_body_that_is_not_json_is_told_what_it_looks_like(api, body, hint):
    response = api.post("/v1/games", body.encode())
    assert code(response) == "malformed_json"
    assert hint in response.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [
        {"moves": [{}] * 5000},
        {"moves": [{}] * 100},
        {"moves": [dict.fromkeys("abcd", 1)] * 100},
        {f"{number}": 0 for number in range(1500)},
        {f"{number}" + "\U000e0001" * 5: 0 for number in range(200)},
        {"\U0001f0a1" * 4000: 0},
        {f"{number}" + "\U0001f0a1" * 40: 0 for number in range(90)},
    ],
)
def test_a_refusal_is_small_whatever_was_sent(api, body):
    data = json.dumps(body, separators=(",", ":"), ensure_ascii=False).encode()
    response = api.post("/v1/games/zzzzzzzzzzzz/moves", data)
    assert (code(response), len(response.content) < 8000) == ("invalid_request", True)


def test_commas_in_text_are_not_values(api):
    assert wrong_fields(api.post("/v1/games", {"seed": ',"' * 600})) == ["seed"]


def test_ranges_conditions_and_challenges_follow_their_standards(api):
    response = api.get("/static/play/main.js", headers={"Range": "bytes=999999-"})
    assert (response.status_code, response.headers["Content-Range"][:8]) == (416, "bytes */")
    ask = {"Origin": "https://a.example", "Access-Control-Request-Method": "GET"}
    ask["Access-Control-Request-Headers"] = "cache-control, if-none-match"
    allowed = api.send("OPTIONS", "/v1/cards", headers=ask).headers["Access-Control-Allow-Headers"]
    assert allowed == "cache-control, if-none-match"
    match = api.create()
    assert api.get(match.path, token="x").headers["WWW-Authenticate"].endswith('"invalid_token"')
    assert "error" not in match.post(None, "deal").headers["WWW-Authenticate"]


def test_a_legal_move_can_be_sent_to_its_own_operation_as_it_stands(api):
    match, sent = api.dealt(), set()
    assert wrong_fields(match.post(0, "draw", {"type": "end_turn"})) == ["type"]
    while len(sent) < 4:
        seat, _, body = match.next_request()
        (move,) = body["moves"]
        ok(match.post(seat, move["type"].replace("_", "-"), move))
        sent.add(move["type"])


@pytest.mark.parametrize(
    ("action", "body", "field"),
    [
        ("play", {"card": ""}, "card"),
        ("moves", {"moves": []}, "moves"),
        ("play", ["9H"], "body"),
        ("players", {"name": False}, "name"),
        ("players", {"name": "a" * 1000}, "name"),
    ],
)
def test_what_is_needed_or_of_another_type_is_never_taken_for_absent(api, action, body, field):
    refused = api.dealt().post(0, action, body)
    assert wrong_fields(refused) == [field]
    assert refused.json()["errors"][0]["message"] != "Missing data for required field."


def test_only_a_zero_that_is_out_of_range_is_absent(api):
    match = api.create()
    assert len(ok(match.get(0, "events", limit=0, after=0, wait=0))["events"]) == 2
    assert len(ok(match.get(0, "events", limit=1))["events"]) == 1
    for value in ("1", False, 1e30, 2.5):
        assert wrong_fields(api.post("/v1/games", {"max_players": value})) == ["max_players"]
    assert code(match.post(0, "deal", if_version=0)) == "stale_version"


def test_head_gives_the_headers_of_a_get_and_no_body(api):
    path = api.create().path
    whole, head = (api.http.request(method, path) for method in ("GET", "HEAD"))
    assert (head.content, head.headers["Content-Length"]) == (b"", str(len(whole.content)))
