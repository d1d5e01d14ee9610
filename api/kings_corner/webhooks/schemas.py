"""The body of a webhook."""

from marshmallow.fields import Boolean, DateTime, String

from kings_corner.games.schemas.responses import TIME, USER_ID, Game, GameEvent
from kings_corner.http.fields import about, many, one, optional
from kings_corner.http.schemas import Reply


class WebhookNotice(Reply):
    """A user whom the app should notify, for example with a push notification."""

    user_id = String(
        **about("Whom to notify. It is never the user whose request caused the message.", USER_ID)
    )
    reason = String(**about("Why: `move`, `deal`, `accept` or `result`.", "move"))


class WebhookData(Reply):
    """What a webhook tells."""

    event = one(GameEvent, "What happened.")
    game = one(Game, "The game after the whole change, as a spectator sees it, with user IDs.")
    notify = many(WebhookNotice, "Whom to tell.", required=False)
    superseded = Boolean(**optional("Whether a later message of this game is waiting.", False))
    user_id = String(
        **optional("For `player_left` and `player_reported`: whose seat it was.", USER_ID)
    )
    timed_out = Boolean(**optional("For `player_resigned`: whether the clock did it.", False))
    report_id = String(**optional("For `player_reported`: the report's `id`.", "h8d2k5v0q7ne"))


class WebhookMessage(Reply):
    """The body that is posted to the operator's webhook URL, signed as in Standard Webhooks."""

    type = String(**about("The event's type, `game_deleted` or `player_reported`.", "turn_started"))
    timestamp = DateTime(**about("When it happened.", TIME))
    data = one(WebhookData, "The event and its game.")
