"""The response schema of the health probes."""

from marshmallow.fields import String

from kings_corner.http.fields import about
from kings_corner.http.schemas import Reply


class Health(Reply):
    """The answer of a probe that passed."""

    status = String(**about("Always `ok`.", "ok"))
