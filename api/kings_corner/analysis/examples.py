"""The OpenAPI document's examples."""

from kings_corner.analysis import present
from kings_corner.analysis.judging import assess
from kings_corner.analysis.schemas import Analysis, SeenPosition
from kings_corner.http.service import Examples

_SIDES = {"north": "9H", "east": "AS", "south": "5D", "west": "JC"}


def examples() -> Examples:
    piles = [{"name": name, "cards": [card]} for name, card in _SIDES.items()]
    asked = {"hand": ["8S", "2C"], "piles": piles}
    view = SeenPosition().load(asked).view
    return {SeenPosition: asked, Analysis: present.analysis(view, assess(view, lambda: False))}
