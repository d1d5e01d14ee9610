"""The bodies that only support staff send."""

from marshmallow.fields import String

from kings_corner.games.schemas.fields import Name
from kings_corner.http.fields import Integer, Length, between, optional
from kings_corner.http.schemas import Body


class Renaming(Body):
    """A player's new name."""

    name = Name(**optional('By default an unused "Player N".', "Ada"))


class Ban(Body):
    """How long a ban lasts, and why."""

    seconds = Integer(
        validate=between(1, 10 * 365 * 24 * 3600),
        **optional("By default the ban never ends.", 86400),
    )
    note = String(
        validate=Length(max=500),
        **optional("For staff only. By default that of any ban in force.", "Report 7m3k"),
    )
