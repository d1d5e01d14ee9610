"""The response schemas of the card list and the health probes."""

from marshmallow.fields import Integer, String

from kings_corner.http.fields import about, many
from kings_corner.http.schemas import Reply


class CardInfo(Reply):
    """One of the 52 cards."""

    code = String(**about("The card's code, as the rest of the API writes it.", "AD"))
    rank = Integer(**about("1 for an ace to 13 for a king.", 1))
    suit = String(**about("`spades`, `hearts`, `diamonds` or `clubs`.", "diamonds"))
    color = String(**about("`red` or `black`.", "red"))
    image = String(**about("The path of its picture.", "/v1/cards/ace-of-diamonds.svg"))


class CardList(Reply):
    """The deck."""

    cards = many(CardInfo, "All 52 cards.")
    back_image = String(**about("The path of the picture of a card's back.", "/v1/cards/back.svg"))


class Health(Reply):
    """The answer of a probe that passed."""

    status = String(**about("Always `ok`.", "ok"))
