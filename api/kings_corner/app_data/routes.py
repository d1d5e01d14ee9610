"""The routes that read and replace a user's app data."""

from flask import Response

from kings_corner.app_data.saving import Saving
from kings_corner.app_data.schemas import AppData, AppDataChange
from kings_corner.app_data.store import Saved
from kings_corner.http.caller import Caller
from kings_corner.http.operations import Operations, Tag
from kings_corner.http.replies import as_json
from kings_corner.http.service import use

api = Operations(__name__, Tag("data", "Settings, achievements or whatever else your app keeps."))


@api.operation("GET", "/v1/me/data", answer=AppData, token="user", limit="list")
def get_my_data(caller: Caller) -> Response:
    """Get my app data

    It starts as `{}`, at version 0.
    """
    return as_json(use(Saving).read(caller.user or ""))


@api.operation(
    "PUT",
    "/v1/me/data",
    body=AppDataChange,
    answer=AppData,
    token="user",
    limit="data",
    errors=(403, 409),
)
def set_my_data(caller: Caller, sent: Saved) -> Response:
    """Set my app data

    If another device has saved since you read it, you get `stale_version`. Then get the data again,
    make your change to it, and save that. It is safe to repeat the last save.
    """
    return as_json(use(Saving).save(caller, caller.user or "", sent))
