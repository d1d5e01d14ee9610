"""Requests that could bring back a user who is erased meanwhile. Each sets up, and gives one."""

from functools import partial

from tests.helpers.client import GOING_OUT, QUICK_WIN, ok
from tests.helpers.users import User


def named_user(api, number):
    """Their ID and their name both hold "Adaline"."""
    user = User(api, f"Adaline {number}")
    ok(user.set_profile(name="Adaline"))
    return user


def _rematch(api, ada):
    match = ada.create(User(api), seed="x")
    ok(match.post(1, "players"))
    for request in (("deal", {"deck": QUICK_WIN}), ("draw",), ("moves", GOING_OUT)):
        ok(match.post(0, *request))
    return partial(match.post, 1, "rematch")


def _merge(api, ada):
    guest = User(api)
    ok(guest.set_profile(name="Visitor"))
    guest.create()
    return partial(ada.merge, guest)


def _quick_match(api, ada):
    User(api).quick()
    return partial(ada.post, "/v1/quick-match")


RACES = {
    "rematch": _rematch,
    "creation": lambda api, ada: partial(ada.post, "/v1/games"),
    "join": lambda api, ada: partial(ada.post, f"{api.create(1).path}/players"),
    "acceptance": lambda api, ada: partial(User(api).create(ada).post, 1, "players"),
    "invitation": lambda api, ada: partial(
        User(api).create().post, 0, "players", {"user_id": ada.id}
    ),
    "quick match": _quick_match,
    "merge": _merge,
    "end of a game": lambda api, ada: partial(ada.against(User(api)).post, 1, "resign"),
    "app data": lambda api, ada: partial(ada.save, {"name": "Adaline"}),
    "profile": lambda api, ada: partial(ada.set_profile, name="Adaline again"),
}
