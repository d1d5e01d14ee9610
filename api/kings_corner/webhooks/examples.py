"""The OpenAPI document's examples."""

from kings_corner.games.examples import example_game, outcome_of
from kings_corner.games.schemas.responses import USER_ID
from kings_corner.http.service import Examples
from kings_corner.webhooks import schemas
from kings_corner.webhooks.present import webhook_message


def examples() -> Examples:
    table, _, events, *_ = outcome_of(example_game().dealt)
    notice = {"user_id": USER_ID, "reason": "move"}
    message = webhook_message(table, events[-1])
    message["data"] |= {"notify": [notice], "superseded": False}
    return {
        schemas.WebhookMessage: message,
        schemas.WebhookData: message["data"],
        schemas.WebhookNotice: notice,
    }
