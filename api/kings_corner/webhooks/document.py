"""How the OpenAPI document describes a webhook."""

from kings_corner.http.replies import Json

_MESSAGE = {"application/json": {"schema": {"$ref": "#/components/schemas/WebhookMessage"}}}
_WEBHOOKS = {
    "message": {
        "post": {
            "operationId": "receiveWebhook",
            "summary": "Hear of a turn, a seat or a result",
            "description": "Sent at least once, and in order within a game.",
            "security": [],
            "requestBody": {"required": True, "content": _MESSAGE},
            "responses": {
                "2XX": {"description": "The message is delivered if this comes within 15 seconds."},
                "4XX": {"description": "As with any failure, the message is retried for 24 hours."},
            },
        }
    }
}


def edit(spec: Json) -> None:
    spec["x-webhooks"] = _WEBHOOKS  # `webhooks` itself came only with OpenAPI 3.1
