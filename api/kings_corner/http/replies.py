"""Builds responses. Marshmallow's dump is slow, so only the tests check them against schemas."""

import json
import re
from typing import Any

import msgspec
from flask import Response, request

from kings_corner.http.shortcuts import WholeResponse

UNCHANGED = {304: {"description": "It still has the ETag given in `If-None-Match`."}}

_encode = msgspec.json.Encoder().encode
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")


def encode_json(body: Any) -> bytes:
    """Encode as ASCII, because some clients read JSON as Latin-1 when no charset is named."""
    data = _encode(body)
    if data.isascii():
        return data
    return _NOT_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], data.decode()).encode()


def as_json(body: Any, status: int = 200, content_type: str = "application/json") -> Response:
    return WholeResponse(encode_json(body), status, content_type=content_type)


def as_text(text: str, status: int = 200) -> Response:
    return Response(text, status, content_type="text/plain; charset=utf-8")


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response


def wants_text() -> bool:
    """Whether Accept is `text/plain` alone. Some libraries list it beside JSON by default."""
    accept: str = request.environ.get("HTTP_ACCEPT", "")
    return "," not in accept and accept.partition(";")[0].strip().lower() == "text/plain"


def marked(response: Response, replayed: bool) -> Response:
    if replayed:
        response.headers["Idempotent-Replayed"] = "true"
    return response


def tagged(response: Response) -> Response:
    """Add an ETag of the body, and make the response a 304 if the client has that body already."""
    response.add_etag()
    if "HTTP_IF_NONE_MATCH" in request.environ:
        response.make_conditional(request)
    return response


Json = dict[str, Any]
