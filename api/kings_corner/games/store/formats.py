"""The numbered formats in which games are stored, and which of them a game needs.

During an upgrade, old and new releases share one Redis. A game is stored in the lowest format that
can hold it, so that the old release can read as many games as possible. An instance refuses a game
in a format that it does not know, because saving that game would drop the new fields.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from kings_corner.rules.cards import CLASSIC_PENALTIES
from kings_corner.rules.step import EventType

T = TypeVar("T")
Plain = dict[str, Any]


class Addition(NamedTuple):
    """What a format has that the one before it lacks. Any one of these makes a game need it."""

    # Maps each new field's path from the table to the value that means "unused". A field with that
    # value is not written.
    fields: Mapping[str, object] = {}
    events: tuple[EventType, ...] = ()
    # Whether an older field has a value that earlier formats do not allow.
    has_new_value: Callable[[Plain], bool] = lambda table: False


ADDITIONS: dict[int, Addition] = {
    1: Addition(),
    2: Addition(
        {
            "users": {},
            "auto_deal": False,
            "quick_match": False,
            "stand_in": None,
            "game.players.ready": True,
        },
        ("player_ready", "player_renamed"),
    ),
    3: Addition(
        {
            "game.rules.undo": False,
            "game.rules.penalties": CLASSIC_PENALTIES,
            "game.round.turn.takebacks": (),
            "game.round.turn.undos": 0,
        },
        ("move_undone",),
        lambda table: table["game"]["max_players"] > 4,
    ),
    4: Addition({"game.rules.auto_draw": False, "game.round.turn.card": ""}),
    5: Addition({"bank_seconds": None, "bank_frozen": False, "game.players.bank_ms": None}),
    6: Addition(
        {"game.rules.hints": True, "token_holder": None, "absent": ()},
        ("player_left",),  # the event has a `reason` from this format on
        lambda table: bool(
            table["is_rematch"] and table["deadline"] and table["game"]["status"] == "waiting"
        ),
    ),
    7: Addition({"opening": None, "game.round.from_position": False, "game.round.out_of_play": ()}),
    8: Addition({"rated": False, "ratings": {}, "unrated_reason": None}),
    9: Addition({"tag": None, "avatars": {}, "merged_guests": {}}),
}


def shed_unused(table: Plain, events: Iterable[EventType] = ()) -> int:
    """Take the unused newer fields out of `table`, and return the lowest format that holds it."""
    logged = set(events)
    needed = [
        number
        for number, addition in ADDITIONS.items()
        if addition.has_new_value(table) or not logged.isdisjoint(addition.events)
    ]
    for place, fields in _fields_by_place().items():
        for holder in _holders(table, place):
            for name, unused, number in fields:
                if holder[name] == unused:
                    del holder[name]
                else:
                    needed.append(number)
    return max(needed, default=1)


@cache
def _fields_by_place() -> dict[tuple[str, ...], list[tuple[str, object, int]]]:
    """The name, unused value and format of each added field, by the path of what holds it."""
    places = defaultdict(list)
    for number, addition in ADDITIONS.items():
        for path, unused in addition.fields.items():
            *place, name = path.split(".")
            places[tuple(place)].append((name, unused, number))
    return places


def _holders(table: Plain, place: tuple[str, ...]) -> Sequence[Plain]:
    """The objects at a path, which may end in a list of them or lead through None."""
    found: Any = table
    for step in place:
        found = found and found[step]
    return [found] if type(found) is dict else found or ()


class Decoder(Generic[T]):
    """Reads one kind of record: a state, an event, a round's result or a receipt.

    A field that an old record lacks gets its default. For any other change of shape, set `upgrade`,
    which is given the plain record and its game's format. Logged events are not rewritten when
    their game's format rises, so the record can be older than that format, but never newer.
    """

    def __init__(self, shape: type[T]) -> None:
        self.shape = shape
        self.upgrade: Callable[[Any, int], Any] | None = None
        self._decode = msgspec.json.Decoder(shape).decode

    def __call__(self, data: bytes, stored_format: int = 1) -> T:
        if self.upgrade is None:
            return self._decode(data)
        return msgspec.convert(self.upgrade(msgspec.json.decode(data), stored_format), self.shape)
