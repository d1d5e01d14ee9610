"""Every way of being seated together, and everything that can prevent it."""

from functools import partial
from itertools import count
from urllib.parse import quote

from tests.helpers.client import Match, code, ok
from tests.helpers.users import ADMIN, User

_CLOCKS = count(100)  # so that no two quick matches are of one kind


def ban(user, method="PUT", **body):
    path = f"/v1/admin/users/{quote(user.id, safe='')}/ban"
    return user.api.send(method, path, body or None, token=ADMIN)


def quick_pair(first, second, **options):
    """A quick match that has just been dealt, with the users in this order."""
    first.quick(**options)
    return Match(first.api, second.quick(**options)["id"], {0: first.token, 1: second.token})


def _third_party(actor, target):
    players = [{}, {"user_id": actor.id}, {"user_id": target.id}]
    return partial(User(actor.api).post, "/v1/games", {"players": players})


def _quick_match(actor, target):
    options = {"turn_seconds": next(_CLOCKS)}
    target.quick(**options)
    return partial(actor.post, "/v1/quick-match", options)


# Each sets up, and gives the request by which the actor would come to sit with the target.
WAYS = {
    "creation": lambda actor, target: partial(actor.invite, target),
    "invitation": lambda actor, target: partial(
        actor.create().post, 0, "players", {"user_id": target.id}
    ),
    "third party": _third_party,
    "join": lambda actor, target: partial(actor.post, f"{target.create().path}/players"),
    "quick match": _quick_match,
    "rematch": lambda actor, target: partial(actor.beat(target).post, 0, "rematch"),
}
OBSTACLES = {
    "none": lambda actor, target: target.get("/v1/me"),
    "blocked": lambda actor, target: target.block(actor),
    "blocking": lambda actor, target: actor.block(target),
    "banned": lambda actor, target: ban(actor),
    "other banned": lambda actor, target: ban(target),
    "nobody": lambda actor, target: target.set_profile(invitations_from="nobody"),
    "played_with": lambda actor, target: target.set_profile(invitations_from="played_with"),
}
_SHORT = {"cannot_invite": "no_invite", "game_not_found": "gone"}  # with its banned host's seat
_TABLE = """
way          none      blocked   blocking  banned    other     nobody    played_with
creation     together  no_invite no_invite banned    no_invite no_invite no_invite
invitation   together  no_invite no_invite gone      no_invite no_invite no_invite
third_party  together  no_invite no_invite no_invite no_invite no_invite no_invite
join         together  forbidden forbidden banned    gone      together  together
quick_match  together  apart     apart     banned    apart     together  together
rematch      together  no_invite no_invite banned    no_invite no_invite together
"""
EXPECTED = {
    way.replace("_", " "): dict(zip(OBSTACLES, row, strict=True))
    for way, *row in map(str.split, _TABLE.splitlines()[2:])
}


def outcomes(api, way, other_api=None):
    """What comes of a way with each obstacle, which is set through `other_api`."""
    found = {}
    for name, obstacle in OBSTACLES.items():
        actor, target = User(api), User(api)
        request = WAYS[way](actor, target)
        ok(obstacle(*(user.via(other_api or api) for user in (actor, target))))
        answer = request()
        found[name] = "together" if shared(actor, target) else "apart"
        if answer.is_error:
            assert found[name] == "apart"
            found[name] = _SHORT.get(code(answer), code(answer))
    return found


def shared(one, other):
    """The unfinished games in which both have a seat."""
    games = one.inbox()["games"]
    return [g for g in games if other.id in [player.get("user_id") for player in g["players"]]]


def invitations_between(one, other):
    return [g for g in shared(one, other) if not all(player["ready"] for player in g["players"])]


def are_apart(one, other):
    return [one.invite(other).is_error, other.invite(one).is_error] == [True, True]
