"""Routing by the path as it was sent, in which %2F is part of an ID and a plain slash never is.

WSGI decodes the path, and so loses that difference. The router is given one in which slashes and
percent signs within a segment are still encoded, and each parameter is decoded afterwards.
"""

from urllib.parse import unquote, urlsplit

from flask import Request
from werkzeug.routing import UnicodeConverter


def routed_path(request: Request) -> str:
    sent: str = request.environ.get("RAW_URI") or request.environ.get("REQUEST_URI", "")
    if "%2f" not in sent.partition("?")[0].lower():
        return request.path.replace("%", "%25")
    path = sent.partition("?")[0] if sent.startswith("/") else urlsplit(sent).path
    segments = path.encode("latin-1").decode(errors="replace").split("/")
    del segments[1 : 1 + request.root_path.count("/")]
    return "/".join(unquote(each).replace("%", "%25").replace("/", "%2F") for each in segments)


class Segment(UnicodeConverter):
    def to_python(self, value: str) -> str:
        return unquote(value)
