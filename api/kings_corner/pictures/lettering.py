"""Text in a picture. It uses one font that ships here, so every machine draws the same."""

import json
from functools import cache
from html import escape
from itertools import accumulate
from pathlib import Path

from kings_corner.infra.text import INVISIBLE

FONT = Path(__file__).parent / "font/DejaVuSans-Bold.ttf"


def drawable(name: str) -> str:
    """The name without any emoji that the font lacks, or "" if it lacks one of its letters."""
    if any(char.isalnum() and char not in _widths() for char in name):
        return ""
    words = "".join(char for char in name if char in _widths()).split()
    return " ".join(word for word in words if any(map(str.isprintable, INVISIBLE.sub("", word))))


def text(words: str, x: float, y: float, size: int, fill: str, anchor: str = "start") -> str:
    place = f'x="{x:g}" y="{y:g}" text-anchor="{anchor}"'
    font = f'font-family="DejaVu Sans" font-weight="bold" font-size="{size}"'
    return f'<text {place} {font} fill="{fill}">{escape(words)}</text>'


def fitted(words: str, size: int, room: float) -> str:
    """The words, cut short with an ellipsis if they are wider than `room`."""
    ends = list(accumulate(size * _widths()[char] for char in words))
    if ends[-1] <= room:
        return words
    return words[: sum(end <= room - size * _widths()["…"] for end in ends)] + "…"


@cache
def _widths() -> dict[str, float]:
    """Each character's width as a share of the font's size, from `scripts/font_widths.py`."""
    by_width = json.loads(FONT.with_name("widths.json").read_bytes())
    return {char: int(width) / 100 for width, chars in by_width.items() for char in chars}
