"""Solving puzzles through the API."""

from tests.helpers.client import ok


def daily(api, date=None):
    return ok(api.get("/v1/puzzles/daily", **({"date": date} if date else {})))


def solution(api, puzzle):
    """It is asked for with no token, so that it is revealed to no user."""
    return ok(api.post(f"/v1/puzzles/{puzzle['id']}/reveal"))


def solve(user, puzzle):
    return user.post(f"/v1/puzzles/{puzzle['id']}/try", solution(user.api, puzzle))


def reveal(user, puzzle):
    return user.post(f"/v1/puzzles/{puzzle['id']}/reveal")


def record(user):
    """Puzzles solved, the streak and the best streak."""
    return tuple(ok(user.get("/v1/me"))["puzzles"].values())
