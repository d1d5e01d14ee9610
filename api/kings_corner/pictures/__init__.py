"""Pictures: each card as an SVG, and a whole table as a PNG for chat bots and link previews.

Start with `scene.py`, which says what a table's picture shows. `drawing.py` lays that out.
"""

from kings_corner.http.service import Service
from kings_corner.pictures import cards, examples, routes


def install(service: Service) -> None:
    service.routes += cards.api, routes.api
    service.examples.append(examples.examples)
