"""Answering with a scene as a PNG."""

from collections.abc import Sequence
from functools import lru_cache, partial
from io import BytesIO

from flask import Response, request
from PIL import Image
from resvg_py import svg_to_bytes

from kings_corner.games.autoplay import CpuYielder
from kings_corner.http.caller import Caller
from kings_corner.http.replies import UNCHANGED
from kings_corner.http.service import current_service
from kings_corner.infra.ids import digest
from kings_corner.infra.jobs.threads import off_the_event_loop
from kings_corner.pictures import drawing
from kings_corner.pictures.drawing import WIDTH, Band
from kings_corner.pictures.lettering import FONT
from kings_corner.pictures.scene import Scene

COST = 10  # a picture that has to be drawn counts as this many requests, against its own limit

# The second type is for generated clients that cannot handle an image type.
_TYPES = "image/png", "application/octet-stream"
_BINARY = {"schema": {"type": "string", "format": "binary"}, "example": "PNG"}
RESPONSES = {200: {"content": dict.fromkeys(_TYPES, _BINARY)}, **UNCHANGED}


def as_png(caller: Caller, scene: Scene) -> Response:
    """The ETag is that of the layout, so a 304 costs no drawing."""
    bands = drawing.bands(scene)
    response = Response(content_type=request.accept_mimetypes.best_match(_TYPES, _TYPES[0]))
    response.set_etag(etag := digest(repr(bands)))
    if not request.if_none_match.contains_weak(etag):
        current_service().rate_limiter.spend("drawing", caller.client, COST)
        response.data = rendered(bands)
    response.make_conditional(request)
    return response


def rendered(bands: Sequence[Band]) -> bytes:
    picture = Image.new("RGB", (WIDTH, sum(band.height for band in bands)))
    top, yield_cpu, png = 0, CpuYielder(), BytesIO()
    for height, color, pieces in bands:
        picture.paste(color, (0, top, WIDTH, top + height))
        for svg, x, y in pieces:
            picture.paste(drawn := _drawn(svg), (x, top + y), mask=drawn)
            yield_cpu()
        top += height
    # Compressing takes most of the time, so the worker's other requests go on meanwhile.
    off_the_event_loop(partial(picture.save, png, "PNG", compress_level=3))
    return png.getvalue()


@lru_cache(maxsize=96)  # room for the whole deck, and for the seats of a few tables
def _drawn(svg: str) -> Image.Image:
    png = svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_files=[str(FONT)])
    return Image.open(BytesIO(png)).convert("RGBA")
