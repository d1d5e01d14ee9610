"""The routes for a user's profile, statistics and results, and for merging a guest."""

from flask import Response

from kings_corner.games.present import given
from kings_corner.http.caller import Caller
from kings_corner.http.operations import Operations, Tag
from kings_corner.http.replies import as_json
from kings_corner.http.schemas import PageQuery
from kings_corner.http.service import use
from kings_corner.users import present
from kings_corner.users.export import Exporting
from kings_corner.users.merging import Merging
from kings_corner.users.profiles import Users
from kings_corner.users.schemas import (
    GuestMerge,
    OwnRecord,
    Profile,
    ResultPage,
    UserExport,
    UserRecord,
)
from kings_corner.users.store import records as stored

api = Operations(__name__, Tag("records", "A user's profile, statistics and past games."))


@api.operation("GET", "/v1/me", answer=OwnRecord, token="user", limit="list")
def get_me(caller: Caller) -> Response:
    """Get my record

    Your profile and statistics. For a new user, both are empty.
    """
    user = caller.user or ""
    return _own_record(user, use(Users).read(user))


@api.operation(
    "PUT",
    "/v1/me/profile",
    body=Profile,
    answer=OwnRecord,
    token="user",
    limit="profile",
    errors=(403,),
)
def set_profile(caller: Caller, profile: stored.ProfileChange) -> Response:
    """Set my profile

    Replaces the name and the avatar. `invitations_from` changes only if it is given. Seats
    that you have already keep their names.
    """
    user = caller.user or ""
    record = use(Users).set_profile(caller, user, profile)
    return _own_record(user, record)


@api.operation(
    "GET", "/v1/users/<user_id>", answer=UserRecord, token="user", limit="list", errors=(404,)
)
def get_user(caller: Caller, user_id: str) -> Response:
    """Get a user

    Their profile and statistics, and how you have done against them. An unknown ID gives the same
    answer as a new user. The ID of a guest who has been merged into an account gives that account,
    with the account's `user_id`.
    """
    users = use(Users)
    user_id = users.current_id(user_id)
    versus = users.versus(caller.user or "", user_id)
    return as_json(present.other(user_id, users.read(user_id), versus, users.data))


@api.operation(
    "GET", "/v1/me/results", query=PageQuery, answer=ResultPage, token="user", limit="list"
)
def list_my_results(caller: Caller, limit: int = 20, cursor: str | None = None) -> Response:
    """List my results

    Newest first. A result, with its replay and review, is kept after its game has expired. A page
    can be short: the list has ended only when there is no `next_cursor`.
    """
    user, users = caller.user or "", use(Users)
    found, cursor = users.results(user, cursor, limit)
    return as_json(given(results=present.results(user, found, users.data), next_cursor=cursor))


@api.operation("GET", "/v1/me/export", answer=UserExport, token="user", errors=(403,))
def export_me(caller: Caller) -> Response:
    """Export my data

    One document with everything that `eraseMe` would remove. It is whole, or else an error.
    """
    return as_json(use(Exporting).export(caller, caller.user or ""))


@api.operation(
    "POST",
    "/v1/me/merge",
    body=GuestMerge,
    answer=OwnRecord,
    token="user",
    limit="profile",
    keyed=False,
    errors=(403,),
)
def merge_guest(caller: Caller, guest: str) -> Response:
    """Merge a guest into my account

    Call this with a JWT. The guest's seats, results, statistics and blocks become yours, and so
    does their profile if you have none. If you both sit in one game, the guest's seat is given up.
    The guest's token stops working. If the request fails, repeat it: nothing is counted twice.
    """
    account = caller.user or ""
    return _own_record(account, use(Merging).merge(caller, account, guest))


def _own_record(user: str, record: stored.Record) -> Response:
    return as_json(present.me(user, record, use(Users).data))
