"""The body of the card list, and the query of a table's picture."""

from marshmallow.fields import Integer, String

from kings_corner.http.fields import QueryInteger, about, between, many, optional
from kings_corner.http.schemas import MAX_SEQ, Query, Reply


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


class FrameQuery(Query):
    round = QueryInteger(
        validate=between(1, MAX_SEQ),
        **optional("Draw a frame of this round. By default the latest that you may see.", 1),
    )
    frame = QueryInteger(
        validate=between(0, MAX_SEQ), **optional("Draw this frame. By default the last.", 0)
    )
