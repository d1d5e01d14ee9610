"""Routes by the path as the client sent it, so that an ID can contain a slash written as %2F.

WSGI decodes the path, after which %2F looks like any other slash. So the router is given a path in
which the slashes and percent signs inside a segment are still encoded, and `Segment` decodes each
parameter after routing.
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
