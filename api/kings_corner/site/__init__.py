"""What is served beside the games: health probes, metrics, the docs and /play.

Start with `pages.py`. The browser client itself is in `static/play`.
"""

from kings_corner.http.service import Service
from kings_corner.site import examples, health, pages


def install(service: Service) -> None:
    service.routes += health.api, pages.pages
    service.examples.append(examples.examples)
