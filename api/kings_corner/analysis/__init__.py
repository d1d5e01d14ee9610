"""Judging a position that belongs to no game. Nothing is stored. Start with `judging.py`."""

from kings_corner.analysis import examples, routes
from kings_corner.http.service import Service


def install(service: Service) -> None:
    service.routes.append(routes.api)
    service.examples.append(examples.examples)
