"""What any new operation gets from the decorators, tried on operations made for the test."""

import json
from typing import get_args

import pytest
from flask import Flask
from flask_smorest import Api
from marshmallow import fields

from kings_corner.app import _routed_app
from kings_corner.games.identity import digest
from kings_corner.games.schemas import responses
from kings_corner.games.schemas.options import option_fields
from kings_corner.games.schemas.requests import Query
from kings_corner.http import spec
from kings_corner.http.operations import GAME, Operations
from kings_corner.http.problems import CODES, handle_errors
from kings_corner.http.replies import as_json
from kings_corner.http.spec import document
from kings_corner.http.tracking import track_requests
from kings_corner.refusal import ErrorCode
from kings_corner.rules.options import RANGES

G = "/v1/games/7m3kq9x2ht4c"


class Colour(Query):
    colour = fields.String()


@pytest.fixture
def post(api):
    app, tag = Flask(__name__), Operations("trial", "Trial.")
    app.extensions["service"] = api.service

    @tag.operation("POST", f"{GAME}/players/<player_id>/token", query=Colour)
    def per_player(caller, **named):
        return as_json({**caller._asdict(), **named})

    @tag.operation("POST", f"{GAME}/end-turn")
    def released(caller):
        return as_json(caller._asdict())

    app.config.update(API_TITLE="t", API_VERSION="1", OPENAPI_VERSION="3.0.3")
    Api(app).register_blueprint(tag)
    track_requests(app)
    handle_errors(app)
    return lambda path: app.test_client().post(path, headers={"Idempotency-Key": "k" * 16}).json


def test_a_fingerprint_covers_the_whole_request(post):
    paths = ["players/a/token", "players/b/token", "players/a/token?colour=red"]
    assert len({post(f"{G}/{path}")["fingerprint"] for path in paths}) == 3


def test_fingerprints_already_stored_still_match(post):
    for path in (f"{G}/end-turn", f"{G}/end-turn?if_version=3"):
        assert post(path)["fingerprint"] == digest(b"end-turn{}")


def test_a_change_takes_its_own_query_beside_the_version(post):
    answer = post(f"{G}/players/a/token?colour=red&if_version=3")
    assert (answer.get("colour"), answer.get("if_version")) == ("red", 3)
    assert post(f"{G}/players/a/token?color=red")["code"] == "invalid_request"


def test_a_schema_is_described_however_deeply_it_is_derived(monkeypatch):
    class DeepHealth(responses.Health):
        """Three levels down."""

    tag = Operations("trial", "Trial.")

    @tag.plain("GET", "/deep", answer=DeepHealth)
    def deep():
        raise NotImplementedError

    tags = [each for each in _routed_app().blueprints.values() if isinstance(each, Operations)]
    examples = spec.examples() | {"DeepHealth": {"status": "ok"}}
    monkeypatch.setattr(spec, "examples", lambda: examples)
    schemas = json.loads(document(Flask(__name__), *tags, tag))["components"]["schemas"]
    assert schemas["DeepHealth"]["description"] == "Three levels down."


def test_a_whole_number_option_cannot_lack_its_range(monkeypatch):
    monkeypatch.delitem(RANGES, "chip_ante")
    with pytest.raises(KeyError, match="chip_ante"):
        option_fields(complete=False)


def test_every_error_code_has_a_status_and_a_meaning():
    assert set(CODES) == set(get_args(ErrorCode))
