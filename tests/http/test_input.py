"""Bad input gets a 4xx that names the cause, and changes nothing."""

import codecs

import pytest
from marshmallow import ValidationError

from kings_corner.http.fields import Integer
from kings_corner.http.schemas import Body, Remembering
from tests.helpers.client import code, ok, wrong_fields


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"card": ', "it ends before"),
        (b"card=AS", "looks like a form"),
        (b'{"card":\n AS}', "'A' is not expected at line 2, column 2"),
        (b"[" * 16000, "nested"),
        (b"[" * 8000 + b"]" * 8000, "nested"),
        (b'{"card":' * 2000, "nested"),
        (rb'{"card": "\ud800"}', "surrogate"),
        (rb'{"\udfff": 1}', "surrogate"),
        (b'{"card": "\xff"}', "UTF-8"),
        (b'{"card": "\xed\xa0\x80"}', "UTF-8"),
        (b'{"card": NaN}', "NaN"),
        (b'{"card": ' + b"9" * 5000 + b"}", "too long"),
        (b'{"card": "AS", "card": "KD"}', "twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_body_that_cannot_be_read(api, body, cause):
    match = api.dealt()
    before = match.game(0)
    for action in ("play", "draw"):
        response = match.post(0, action, body)
        assert code(response) == "malformed_json"
        assert cause in response.json()["detail"]
    assert match.game(0) == before


def test_a_body_may_have_16_kib(api):
    assert api.post("/v1/games", b"{}".ljust(16 * 1024)).status_code == 201
    assert code(api.post("/v1/games", b"{}".ljust(16 * 1024 + 1))) == "body_too_large"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("label", ["application/x-www-form-urlencoded", "text/plain", "nonsense"])
def test_a_body_is_json_whatever_its_label(api, encoding, label):
    body = '{"players": [{"name": "李 é"}]}'.encode(encoding)
    admission = ok(api.post("/v1/games", body, headers={"Content-Type": label}))
    assert admission["game"]["players"][0]["name"] == "李 é"


@pytest.mark.parametrize(
    "body",
    [None, b" \n", codecs.BOM_UTF8, {"players": [], "rules": None}, {"rules": {"tuck": None}}],
)
def test_nothing_null_and_empty_lists_are_absent(api, body):
    game = ok(api.post("/v1/games", body))["game"]
    assert (len(game["players"]), game["rules"]["tuck"]) == (1, False)


@pytest.mark.parametrize(
    ("body", "field", "hint"),
    [
        ([], "body", "object"),
        (b"null", "body", "object"),
        (b"[" * 100 + b"]" * 100, "body", "object"),
        ({"playres": None}, "playres", "Unknown"),
        ({"players": {}}, "players", "list"),
        ({"players": ["Ada"]}, "players.0", "object"),
        ({"players": [None]}, "players.0", "Must be given"),
        ({"players": [{}] * 5}, "players", "4"),
        ({"players": [{}] * 7, "max_players": 6}, "players", "6"),
        ({"rules": {"penalties": [1] * 12}}, "rules.penalties", "13 entries"),
        ({"rules": {"penalties": [1] * 12 + [0]}}, "rules.penalties.12", "1 to 100"),
        ({"rules": {"penalties": [1.5] + [1] * 12}}, "rules.penalties.0", "whole number"),
        ({"players": [{}] * 3, "max_players": 2}, "players", "max_players"),
        ({"players": [{"bot": "easy"}]}, "players", "human"),
        ({"players": [{}, {"bot": "best"}]}, "players.1.bot", "easy, medium, hard"),
        ({"max_players": 2.9}, "max_players", "whole number"),
        ({"max_players": "two"}, "max_players", "whole number"),
        ({"max_players": True}, "max_players", "whole number"),
        (b'{"max_players": 1e999}', "max_players", "whole number"),
        ({"max_players": 10**30}, "max_players", "2 to 6"),
        ({"listed": 1}, "listed", "true or false"),
        ({"listed": True, "seed": "x"}, "listed", "seed"),
        ({"seed": 7}, "seed", "string"),
        ({"turn_seconds": 4}, "turn_seconds", "5 to 604800"),
        ({"rules": "pagat"}, "rules", "object"),
        ({"rules": {"preset": "mine"}}, "rules.preset", "classic, pagat"),
        ({"rules": {"draw": ["end"]}}, "rules.draw", "start, end"),
        ({"rules": {"max_rounds": 101}}, "rules.max_rounds", "1 to 100"),
        ({"rules": {"target_score": -1}}, "rules.target_score", "1 to 500"),
        ({"rules": {"chip_ante": 6}}, "rules.chip_ante", "0 to 5"),
        ({"rules": {"scoring": "chips", "target_score": 9}}, "rules.target_score", "points"),
        ({"rules": {"preset": "pagat", "missed_draw": "lose_turn"}}, "rules.missed_draw", "refuse"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_field_is_named_with_what_it_must_be(api, backend, body, field, hint):
    response = api.post("/v1/games", body, key="a-key-that-records-nothing")
    assert wrong_fields(response) == [field]
    assert hint in response.json()["detail"]
    assert backend.client.keys() == backend.client.keys("*LIMITER*")


@pytest.mark.parametrize(
    ("action", "body", "fields"),
    [
        ("draw", {"card": "AS"}, ["card"]),
        ("play", {}, ["card"]),
        ("play", {"card": None}, ["card"]),
        ("play", {"card": "1S", "to_pile": "up"}, ["card", "to_pile"]),
        ("shift", {"from_pile": 1}, ["from_pile", "to_pile"]),
        ("moves", {"moves": []}, ["moves"]),
        ("moves", {"moves": [{"type": "end_turn"}] * 101}, ["moves"]),
        ("moves", {"moves": [{"type": "fly"}]}, ["moves.0.type"]),
        ("moves", {"moves": [{"type": "play"}]}, ["moves.0.card"]),
        ("moves", {"moves": [{"type": "draw", "card": "AS"}]}, ["moves.0.card"]),
        ("deal", {"deck": ["AS", "ZZ"]}, ["deck.1"]),
    ],
)
def test_a_malformed_move_is_not_an_illegal_one(api, action, body, fields):
    match = api.dealt(rules={"missed_draw": "lose_turn"})
    before = match.game(0)
    assert wrong_fields(match.post(0, action, body)) == fields
    assert match.game(0) == before


def test_wrong_parameters_and_headers_are_named(api):
    match = api.dealt()
    assert wrong_fields(match.post(0, "draw", if_version="x")) == ["if_version"]
    assert wrong_fields(match.post(0, "draw", if_verison=1)) == ["if_verison"]
    assert wrong_fields(match.post(0, "draw", key="short")) == ["Idempotency-Key"]
    assert wrong_fields(match.get(0, "events", wait=31, after=-1)) == ["after", "wait"]
    assert wrong_fields(match.get(0, "stream", headers={"Last-Event-ID": "x"})) == ["Last-Event-ID"]
    assert wrong_fields(api.get("/v1/games", cursor="x", limit=101)) == ["cursor", "limit"]


@pytest.mark.parametrize(
    "name", ["李小龍", "محمد", "می\u200cخواهم", "👩\u200d🚀", "<b>&", "x" * 40]
)
def test_a_name_may_be_in_any_script(api, name):
    assert api.create([{"name": name}]).game()["players"][0]["name"] == name


@pytest.mark.parametrize(
    "name",
    [
        "\u3164",
        "\u2800\ufe0f",
        "  ",
        "\u200b",
        "x" * 41,
        "a\nb",
        "a\n",
        "\x1b[2J",
        "a\x9b",
        "a\u202eb",
        "a\u2028",
        5,
    ],
)
def test_a_name_has_no_controls_and_is_not_blank(api, name):
    assert wrong_fields(api.post("/v1/games", {"players": [{"name": name}]})) == ["players.0.name"]


def test_an_echoed_field_name_cannot_steer_a_terminal(api):
    response = api.post("/v1/games", {"\x1b[2J": 1}, headers={"Accept": "text/plain"})
    assert response.text == "\\x1b[2J: Unknown field.\n"


def test_a_game_id_is_forgiving(api):
    game_id = api.create().id
    typed = "-".join([game_id[:4], game_id[4:]]).upper().replace("0", "O").replace("1", "l")
    assert ok(api.get(f"/v1/games/{typed}"))["id"] == game_id
    for wrong in ("z" * 12, "short", "%7Bx%7D", "é" * 12):
        assert code(api.get(f"/v1/games/{wrong}")) == "game_not_found"


def test_unknown_paths_and_methods_are_problems_too(api):
    assert code(api.get("/v1/nothing")) == code(api.post("/v1/games//draw")) == "not_found"
    response = api.create().get(0, "draw")
    assert (code(response), response.headers["Allow"]) == ("method_not_allowed", "OPTIONS, POST")


def test_a_clock_must_be_shorter_than_a_games_life(make_api):
    response = make_api(game_ttl=60).post("/v1/games", {"turn_seconds": 60})
    assert wrong_fields(response) == ["turn_seconds"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (b'{"max_players": 1e300}', "max_players"),
        (b'{"players": [{"name": "%s"}]}' % (b" " * 999 + b"Ada"), "players.0.name"),
    ],
)
def test_a_huge_value_is_named(api, body, field):
    assert wrong_fields(api.post("/v1/games", body)) == [field]


def test_a_card_must_be_text(api):
    match = api.dealt()
    for card in (7, ["7H"], {"code": "7H"}, True):
        assert wrong_fields(match.post(0, "play", {"card": card})) == ["card"]


def test_a_request_id_is_echoed_only_if_it_is_plain(api):
    for given, is_echoed in (("a1b2-c3d4", True), ("<script>alert(1)", False), ("x" * 65, False)):
        answered = api.get("/healthz", headers={"X-Request-ID": given}).headers["X-Request-ID"]
        assert (answered == given) == is_echoed


def test_only_a_move_may_bring_a_type(api):
    assert wrong_fields(api.post("/v1/games", {"type": ""})) == ["type"]


def test_a_list_that_is_too_long_is_refused_as_a_whole(api):
    assert wrong_fields(api.post("/v1/games", {"players": [{"bot": "x"}] * 9})) == ["players"]


def test_a_remembered_input_is_not_mistaken_for_one_that_python_calls_equal():
    class Counted(Remembering, Body):
        count = Integer()

    schema = Counted()
    assert schema.load({"count": "1"}) is schema.load({"count": "1"})
    assert schema.load({"count": "1" + " " * 20}) is not schema.load({"count": "1" + " " * 20})
    assert schema.load({"count": 1}) == {"count": 1}
    with pytest.raises(ValidationError):
        schema.load({"count": True})
