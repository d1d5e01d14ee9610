"""Letting pages on other origins call the API."""

import re
from typing import cast

from flask import Flask, Response
from flask_cors import cross_origin

from kings_corner.http.shortcuts import this_request

_REQUEST_HEADERS = (
    "Authorization Cache-Control Content-Type Idempotency-Key If-Modified-Since If-None-Match "
    "If-Range Last-Event-ID Range X-API-Key X-Request-ID"
)
_RESPONSE_HEADERS = (
    "Allow Content-Range Date ETag Idempotent-Replayed Location Retry-After WWW-Authenticate "
    "X-Request-ID"
)


def allow_origins(app: Flask, origins: tuple[str, ...]) -> None:
    any_origin = "*" in origins
    with_headers = cross_origin(
        origins="*" if any_origin else [re.escape(origin) + r"\Z" for origin in origins],
        send_wildcard=any_origin,
        methods=["GET", "POST", "PUT", "DELETE"],
        allow_headers=_REQUEST_HEADERS.split(),
        expose_headers=_RESPONSE_HEADERS.split(),
        max_age=24 * 3600,
        automatic_options=False,  # Flask itself answers OPTIONS requests
    )(lambda response: response)

    @app.after_request
    def for_browsers(response: Response) -> Response:
        request = this_request()
        # /metrics needs no key from localhost. With CORS headers, any page that is open in a
        # browser on that host could read it.
        if "HTTP_ORIGIN" not in request.environ or str(request.url_rule) == "/metrics":
            return response
        return cast(Response, with_headers(response))
