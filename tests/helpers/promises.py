"""What a release offers, and what a later one would break."""

import re

from tests.helpers.tools import ROOT

FIXTURES = ROOT / "tests/fixtures"
_MAY_NOT_FALL = ("maximum", "maxLength", "maxItems")
_MAY_NOT_RISE = ("minimum", "minLength", "minItems")
_PROSE = ("description", "summary", "example", "info", "links")


def broken_in_document(old, new, path="", named=False):
    """Where an OpenAPI document takes away from an earlier one, or asks for more."""
    if isinstance(old, dict) and isinstance(new, dict):
        if not named:
            yield from _newly_demanded(old, new, path)
        for key, value in old.items():
            here = f"{path}/{key}"
            if not named and key in (*_PROSE, *_MAY_NOT_FALL, *_MAY_NOT_RISE):
                continue
            if key not in new:
                yield f"{here} is gone"
            elif key == "parameters" and isinstance(value, list):
                before, after = _by_name(value), _by_name(new[key])
                yield from broken_in_document(before, after, here, named=True)
            else:
                yield from broken_in_document(value, new[key], here, key == "properties")
    elif isinstance(old, list) and isinstance(new, list):
        if path == "/tags":
            old, new = _by_name(old), _by_name(new)
        yield from (f"{path} has lost {item}" for item in old if item not in new)
    elif old != new:
        yield f"{path} was {old} and is {new}"


def _by_name(items):
    return {item.get("name") or item["$ref"]: item for item in items}


def _newly_demanded(old, new, path):
    # A response may promise more. Only what a client sends is closed to unknown fields.
    is_sent = new.get("additionalProperties") is False or path.endswith(("/Move", "/MoveList"))
    if isinstance(new.get("required"), list):
        added = set(new["required"]) - set(old.get("required", ()))
        yield from (f"{path}/{name} is newly required" for name in added if is_sent)
    elif new.get("required") and not old.get("required"):
        yield f"{path} is newly required"
    if "requestBody" in new and "requestBody" not in old:
        yield f"{path} newly takes a body"
    if old.get("security") == [] and new.get("security") and {} not in new["security"]:
        yield f"{path} newly needs a token"
    if "enum" in new and not set(new["enum"]) <= set(old.get("enum", ())):
        yield f"{path} has an enum that generated clients do not know"
    if isinstance(new.get("parameters"), list):
        known = _by_name(old.get("parameters", []))
        for name, parameter in _by_name(new["parameters"]).items():
            if parameter.get("required") and name not in known:
                yield f"{path} newly requires {name}"
    if re.search(r"{(\w+)}.*/parameters/\1/schema$", path):  # no part of a path could be empty
        old = {"minLength": 1} | old
    for limit in (*_MAY_NOT_FALL, *_MAY_NOT_RISE):
        sign = 1 if limit in _MAY_NOT_FALL else -1
        if limit in new and (limit not in old or sign * new[limit] < sign * old[limit]):
            yield f"{path} has a tighter {limit}"


def includes(now, then):
    """Whether an answer says all that an earlier release's did."""
    if isinstance(then, dict):
        return all(includes(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(includes, now, then))
    return now == then


def restore(redis, dump):
    """Write a fixture's dump of a Redis."""
    for key, stored in dump.items():
        match stored:
            case {"string": text}:
                redis.set(key, text)
            case {"list": items}:
                redis.rpush(key, *items)
            case {"hash": fields}:
                redis.hset(key, mapping=fields)
            case {"zset": scores}:
                redis.zadd(key, scores)
