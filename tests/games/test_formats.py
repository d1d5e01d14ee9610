"""What is written for a game, and how it is read."""

import dataclasses
import json

import msgspec
import pytest
from msgspec import inspect

from kings_corner.frozen import replace
from kings_corner.games.service import GameService
from kings_corner.games.store import formats, table
from kings_corner.games.store.game_store import state_key
from kings_corner.http.caller import Caller
from tests.helpers.client import ok, won
from tests.helpers.promises import FIXTURES

pytestmark = pytest.mark.backends("single", "cluster")

DECODERS = {
    name: getattr(table, f"decode_{name}") for name in ("state", "event", "result", "receipt")
}


def shape(path, kind):
    """A line for each stored value: where it is, and what it may be."""
    if fields := getattr(kind, "fields", None):
        for place, field in enumerate(fields):
            step = place if isinstance(kind, inspect.NamedTupleType) else field.name
            default = getattr(field, "default", msgspec.NODEFAULT)
            if default is not msgspec.NODEFAULT:
                yield f"{path}.{step} is by default {msgspec.json.encode(default).decode()}"
            yield from shape(f"{path}.{step}", field.type)
    elif isinstance(kind, inspect.LiteralType):
        yield from (f"{path} may be {value}" for value in kind.values)
    elif isinstance(kind, inspect.UnionType):
        yield from (line for each in kind.types for line in shape(path, each))
    elif isinstance(kind, inspect.TupleType):
        yield from (s for n, each in enumerate(kind.item_types) for s in shape(f"{path}.{n}", each))
    elif inner := getattr(kind, "item_type", None) or getattr(kind, "value_type", None):
        yield from shape(path + ("{}" if isinstance(kind, inspect.DictType) else "[]"), inner)
    else:
        yield f"{path} is {type(kind).__name__.removesuffix('Type').lower()}"


def todays_shape():
    lines = (line for n, d in DECODERS.items() for line in shape(n, inspect.type_info(d.shape)))
    return {line for line in lines if not line.startswith(("state.format", "state.state_hash"))}


def test_the_stored_shape_is_the_sum_of_its_formats():
    """If this fails, see "Adding a stored field" in docs/storage.md. Never edit a released one."""
    pinned = json.loads((FIXTURES / "stored-shapes.json").read_text())
    assert list(map(int, pinned)) == list(formats.ADDITIONS)
    assert todays_shape() == {line for lines in pinned.values() for line in lines}
    for number, addition in list(formats.ADDITIONS.items())[1:]:
        paths = [line.replace("[]", "").replace("{}", "") for line in pinned[str(number)]]
        declared = [f"state.{path}" for path in addition.fields]
        declared += [f"event.1.type may be {kind}" for kind in addition.events]
        # An event's new fields come with its new type.
        undeclared = [p for p in paths if p.startswith(("state", "event.1.type", "re"))]
        assert [path for path in undeclared if not path.startswith(tuple(declared))] == []


def test_a_game_that_uses_nothing_new_is_written_as_the_first_release_wrote_it():
    saved = json.loads((FIXTURES / "stored-format-1.json").read_text())["redis"]
    (state,) = (value.encode() for key, value in saved.items() if key.endswith(":state"))
    assert table.encode_table(table.decode_table(state)) == state


@pytest.fixture
def stored_json(redis):
    return lambda match: json.loads(redis.get(state_key(match.id)))


def test_only_a_game_that_uses_an_addition_rises_to_its_format(api, stored_json):
    plain, with_event = api.dealt(), api.create()
    with_field = api.dealt(turn_seconds=60, bank_seconds=60)
    assert stored_json(plain)["format"] == stored_json(with_event)["format"] == 1
    assert "bank_ms" not in stored_json(plain)["table"]["game"]["players"][0]
    assert stored_json(with_field)["format"] == 5
    ok(with_event.delete(0, f"players/{with_event.game()['players'][1]['id']}"))
    ok(with_event.post(None, "players"))
    assert stored_json(with_event)["format"] == 6


def test_a_newer_field_of_any_one_player_raises_the_format(api, games):
    plain = games.store.load(api.dealt().id).table
    first, second = plain.game.players
    game = replace(plain.game, players=(first, replace(second, bank_ms=1)))
    assert json.loads(table.encode_table(replace(plain, game=game)))["format"] == 5


def test_every_kind_of_record_can_be_upgraded_by_its_games_format(api, monkeypatch):
    match, games = won(api), api.service[GameService].store
    ok(match.post(0, "rematch", key="k" * 16))
    receipt_id = Caller(token=match.tokens[0], key="k" * 16).receipt_id
    plain = games.load(match.id, receipt_id=receipt_id, limit=1, results=True)
    upgrades = {
        "state": lambda state, number: {**state, "turn_seconds": number},
        "event": lambda event, number: [number, event[1]],
        "result": lambda result, number: {**result, "salt": str(number)},
        "receipt": lambda receipt, number: [*receipt[:-1], number],
    }
    for name, upgrade in upgrades.items():
        monkeypatch.setattr(DECODERS[name], "upgrade", upgrade)
    games.copies.pop(match.id)  # which was decoded before there were upgrades
    _, upgraded, *records = games.load(match.id, receipt_id=receipt_id, limit=1, results=True)
    assert (table.encode_table(upgraded), *records) == (
        table.encode_table(replace(plain.table, turn_seconds=1)),
        plain.receipt._replace(at=1),
        [plain.events[0]._replace(at=1)],
        [dataclasses.replace(plain.results[0], salt="1")],
    )
