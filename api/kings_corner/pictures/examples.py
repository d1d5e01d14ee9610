"""The OpenAPI document's examples of the card list."""

from kings_corner.http.service import Examples
from kings_corner.pictures import schemas


def examples() -> Examples:
    ace = {
        "code": "AD",
        "rank": 1,
        "suit": "diamonds",
        "color": "red",
        "image": "/v1/cards/ace-of-diamonds.svg",
    }
    return {
        schemas.CardList: {"cards": [ace], "back_image": "/v1/cards/back.svg"},
        schemas.CardInfo: ace,
    }
