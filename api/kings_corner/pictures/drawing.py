"""Lays a scene out: the players, then the piles, then each hand.

The result is a list of small SVGs with their places. Most are cards, which are the same in every
picture, so `png.py` draws each of them only once. A picture is 800 pixels wide and as high as it
needs. Nothing in it is smaller than can be read at half that size.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import ceil
from typing import NamedTuple

from kings_corner.pictures import card_art
from kings_corner.pictures.lettering import fitted, text
from kings_corner.pictures.scene import Hand, Scene, Seat
from kings_corner.rules.cards import Card

WIDTH, MARGIN, GAP = 800, 16, 10
CARD_WIDTH, CARD_HEIGHT = 90, 126
STEP = 46  # the width of an overlapped card that shows its rank and suit
ROW_STEP = 68  # the same for its height
SEAT_HEIGHT, NAME_SIZE, NOTE_SIZE = 78, 26, 22
CARDS_A_ROW = 1 + (WIDTH - 2 * MARGIN - CARD_WIDTH) // STEP

FELT, SHADE = "#17603f", "#0f452d"
_LINE, _WHITE, _GOLD = "#4f8f72", "#ffffff", "#ffd66b"
_PLACES = (
    ("northwest", "north", "northeast"),
    ("west", "stock", "east"),
    ("southwest", "south", "southeast"),
)


class Piece(NamedTuple):
    svg: str
    x: int = 0
    y: int = 0


class Band(NamedTuple):
    """A part of the picture that is as wide as the whole. Its pieces are placed from its top."""

    height: int
    color: str
    pieces: list[Piece]


def bands(scene: Scene) -> list[Band]:
    seats = [_seats(scene.seats)] if scene.seats else []
    return [*seats, _table(scene), *(_hand(hand) for hand in scene.hands if hand.cards)]


def _seats(seats: Sequence[Seat]) -> Band:
    columns = 2 if len(seats) in (1, 2, 4) else 3
    across, down = (WIDTH - 2 * MARGIN + GAP) // columns, SEAT_HEIGHT + GAP
    pieces = [
        Piece(
            _seat(seat, across - GAP), MARGIN + n % columns * across, MARGIN + n // columns * down
        )
        for n, seat in enumerate(seats)
    ]
    return Band(pieces[-1].y + SEAT_HEIGHT, FELT, pieces)


def _seat(seat: Seat, width: int) -> str:
    name = fitted(seat.name, NAME_SIZE, width - 28)
    drawn = _box(width, SEAT_HEIGHT, SHADE, _GOLD if seat.is_on_turn else SHADE, 4)
    drawn += text(name, 14, 33, NAME_SIZE, _GOLD if seat.is_winner else _WHITE)
    if seat.card_count is not None:
        drawn += '<rect x="15" y="44" width="17" height="24" rx="3" fill="#27427a" stroke="#fff" '
        drawn += 'stroke-width="2"/>' + text(str(seat.card_count), 41, 65, NOTE_SIZE, _WHITE)
    if seat.is_winner:
        drawn += text("★", 74, 65, NOTE_SIZE, _GOLD)
    drawn += text(seat.note, width - 14, 65, NOTE_SIZE, _WHITE, "end")
    return _svg(drawn, width, SEAT_HEIGHT)


def _table(scene: Scene) -> Band:
    across, down, pieces = (WIDTH - 2 * MARGIN + GAP) // 3, CARD_HEIGHT + MARGIN, list[Piece]()
    for row, places in enumerate(_PLACES):
        for column, place in enumerate(places):
            if place != "stock":
                is_corner = (row + column) % 2 == 0
                pile = _pile(scene.piles.get(place, ()), across - GAP, is_corner)
            elif scene.stock_count is not None:
                pile = _stock(scene.stock_count)
            else:
                continue
            left = MARGIN + column * across + (across - GAP - pile[-1].x - CARD_WIDTH) // 2
            pieces += _moved(pile, left, MARGIN + row * down)
    return Band(3 * down + MARGIN, FELT, pieces)


def _stock(count: int) -> list[Piece]:
    x, y = CARD_WIDTH // 2, CARD_HEIGHT // 2
    badge = f'<circle cx="{x}" cy="{y}" r="29" fill="{SHADE}"/>'
    badge += text(str(count), x, y + 11, 30, _WHITE, "middle")
    return [Piece(_small(card_art.back()) if count else _space("")), Piece(_svg(badge))]


def _pile(cards: Sequence[Card], room: int, is_corner: bool) -> list[Piece]:
    """The pile from its base on the left.

    Only a pile's two ends decide what can be played, so a long pile squeezes the cards between.
    """
    if not cards:
        return [Piece(_space("K" if is_corner else ""))]
    if CARD_WIDTH + STEP * (len(cards) - 1) <= room:
        return _row(cards)
    base, *between, top = cards
    edge, last = (
        _svg(_box(CARD_WIDTH, CARD_HEIGHT, "#fffdf8", "#9aa0ab", 1)),
        STEP + 6 * len(between),
    )
    edges = (Piece(edge, left) for left in range(STEP, last, 6))
    return [Piece(_face(base)), *edges, Piece(_face(top), last)]


def _hand(hand: Hand) -> Band:
    """A long hand goes into even rows that overlap."""
    rows = ceil(len(hand.cards) / CARDS_A_ROW)
    length, top, pieces = ceil(len(hand.cards) / rows), MARGIN, []
    if hand.name:
        name, top = fitted(hand.name, NOTE_SIZE, WIDTH - 2 * MARGIN), 46
        pieces.append(
            Piece(_svg(text(name, WIDTH / 2, 32, NOTE_SIZE, _WHITE, "middle"), WIDTH, top))
        )
    left = (WIDTH - CARD_WIDTH - STEP * (length - 1)) // 2
    for row in range(rows):
        pieces += _moved(_row(hand.cards[row * length :][:length]), left, top + row * ROW_STEP)
    return Band(pieces[-1].y + CARD_HEIGHT + MARGIN, SHADE, pieces)


def _row(cards: Sequence[Card]) -> list[Piece]:
    return [Piece(_face(card), n * STEP) for n, card in enumerate(cards)]


def _moved(pieces: Iterable[Piece], right: int, down: int) -> Iterator[Piece]:
    return (Piece(svg, x + right, y + down) for svg, x, y in pieces)


@cache
def _face(card: Card) -> str:
    return _small(card_art.face(card))


def _small(card: str) -> str:
    return _svg(f'<g transform="scale({CARD_WIDTH / 250})">{card}</g>')


def _space(label: str) -> str:
    outline = _box(CARD_WIDTH, CARD_HEIGHT, "none", _LINE, 3)
    return _svg(outline + text(label, CARD_WIDTH / 2, 78, 44, _LINE, "middle"))


def _box(width: int, height: int, fill: str, edge: str, line: int) -> str:
    """Its outline lies wholly within the width and the height."""
    place = f'x="{line / 2}" y="{line / 2}" width="{width - line}" height="{height - line}"'
    return f'<rect {place} rx="8" fill="{fill}" stroke="{edge}" stroke-width="{line}"/>'


def _svg(content: str, width: int = CARD_WIDTH, height: int = CARD_HEIGHT) -> str:
    size = f'width="{width}" height="{height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{content}</svg>'
