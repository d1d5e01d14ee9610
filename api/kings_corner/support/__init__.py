"""The operations for an app's support staff, who send an admin key.

Start with `routes.py`, which lists them all.
"""

from kings_corner.http.service import Service
from kings_corner.support import codes, examples, routes


def install(service: Service) -> None:
    service.routes.append(routes.api)
    service.error_codes.add(codes.MEANINGS)
    service.examples.append(examples.examples)
