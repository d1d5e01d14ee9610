"""The routes that list the deck and serve each card's picture."""

from flask import Response, request

from kings_corner.http.operations import Operations, Tag
from kings_corner.http.replies import UNCHANGED, as_json
from kings_corner.pictures import card_art
from kings_corner.pictures.schemas import CardList
from kings_corner.refusal import Refusal
from kings_corner.rules.cards import COLOR, DECK, RANK, RANK_NAMES, SUIT_NAMES, parse_card

api = Operations(
    __name__,
    Tag("cards", "The deck, and a picture of every card."),
    name=(
        "A name such as `10-of-hearts` or `back`, or a card code such as `10H`. Prefer names, "
        "because ad blockers hide `AD`.",
        "ace-of-diamonds",
    ),
)

# The pictures' names are spelt out, because ad blockers hide a file called AD.svg.
_BY_NAME = {f"{RANK_NAMES[RANK[card] - 1]}-of-{SUIT_NAMES[card[-1]]}": card for card in DECK}
_CACHE_SECONDS = 7 * 24 * 3600

# The second type is for generated clients that cannot handle an image type.
_PICTURE_TYPES = "image/svg+xml", "application/octet-stream"
_PICTURE = {"schema": {"type": "string", "format": "binary"}, "example": "<svg/>"}
_SVG = {"content": dict.fromkeys(_PICTURE_TYPES, _PICTURE)}


@api.plain("GET", "/v1/cards", answer=CardList, responses=UNCHANGED)
def list_cards() -> Response:
    """List the cards

    Gives each card's rank, suit, colour and picture, so that a client need not parse card codes.
    """
    deck = [
        {
            "code": card,
            "rank": RANK[card],
            "suit": SUIT_NAMES[card[-1]],
            "color": COLOR[card],
            "image": f"/v1/cards/{name}.svg",
        }
        for name, card in _BY_NAME.items()
    ]
    return _cacheable(as_json({"cards": deck, "back_image": "/v1/cards/back.svg"}))


@api.plain("GET", "/v1/cards/<name>.svg", errors=[404], responses={200: _SVG, **UNCHANGED})
def get_card_image(name: str) -> Response:
    """Get a card's picture

    It is an SVG, five units wide by seven high, that needs no font and may be cached for a week.
    """
    card = _BY_NAME.get(name) or parse_card(name)
    if name != "back" and not card:
        raise Refusal(
            "not_found", "There is no such card. Try ace-of-diamonds.svg, or AD.svg.", reason="card"
        )
    kind = request.accept_mimetypes.best_match(_PICTURE_TYPES, _PICTURE_TYPES[0])
    response = Response(card_art.face(card) if card else card_art.back(), content_type=kind)
    response.vary.add("Accept")
    return _cacheable(response)


def _cacheable(response: Response) -> Response:
    response.headers["Cache-Control"] = f"public, max-age={_CACHE_SECONDS}"
    # A browser would otherwise reuse the copy that it cached for an <img>, which has no CORS
    # headers, and a later fetch from a script would fail.
    response.vary.add("Origin")
    response.add_etag()
    response.make_conditional(request)
    return response
