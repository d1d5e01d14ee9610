"""What any new operation gets from the decorators, tried on operations made for the test."""

import re
from pathlib import Path

import pytest
from marshmallow import fields

import kings_corner
from kings_corner.games.schemas.options import option_fields
from kings_corner.http.operations import GAME, Operations, Tag
from kings_corner.http.replies import as_json
from kings_corner.http.schemas import Query
from kings_corner.infra.ids import digest
from kings_corner.rules.options import RANGES
from tests.helpers.contract import CODES

G = "/v1/games/7m3kq9x2ht4c"


class Colour(Query):
    colour = fields.String()


@pytest.fixture
def post(make_api):
    tag = Operations(__name__, Tag("trial", "Trial."))

    @tag.operation("POST", f"{GAME}/players/<player_id>/token", query=Colour)
    def per_player(caller, **named):
        return as_json({**caller._asdict(), **named})

    @tag.operation("POST", f"{GAME}/end-turn")
    def released(caller):
        return as_json(caller._asdict())

    app = make_api(subjects=[lambda service: service.routes.append(tag)]).app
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


def test_a_whole_number_option_cannot_lack_its_range(monkeypatch):
    monkeypatch.delitem(RANGES, "chip_ante")
    with pytest.raises(KeyError, match="chip_ante"):
        option_fields(complete=False)


def test_the_codes_that_are_raised_are_those_that_have_a_meaning():
    sources = "".join(path.read_text() for path in Path(kings_corner.__file__).parent.rglob("*.py"))
    raised = re.findall(r'(?:Refusal|super\(\).__init__)\(\s*"(\w+)",', sources)
    assert set(raised) == set(CODES)
