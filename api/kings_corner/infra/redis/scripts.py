"""Lua scripts, and their arguments."""

from functools import cached_property
from hashlib import sha1

import msgspec

# Gives a script `now`: the Unix time in milliseconds, by the clock that all workers share.
NOW = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
"""

# A key that holds nothing, in the same cluster slot as the script's first.
_SCRATCH = "'kc:{' .. (KEYS[1]:match('{(.-)}') or KEYS[1]) .. '}:scratch'"
_DELETE_NOTHING = f"\nredis.pcall('DEL', {_SCRATCH})\n"
_WRITE_NOTHING = f"{_DELETE_NOTHING}redis.pcall('SET', {_SCRATCH}, ''){_DELETE_NOTHING}"


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = sha1(source.encode(), usedforsecurity=False).hexdigest()

    @cached_property
    def always_writing(self) -> "Script":
        """This script, followed by a write that leaves nothing behind.

        WAIT covers only what its own connection has written. The repeat of a request often finds
        its work done, and would be acknowledged although the first attempt never reached a replica.
        """
        return Script(
            f"local reply = (function()\n{self.source}\nend)(){_WRITE_NOTHING}return reply"
        )

    @cached_property
    def even_if_full(self) -> "Script":
        """This script, for a Redis that has reached its `maxmemory`.

        Such a Redis refuses only a script's first write, and never a DEL.
        """
        return Script(_DELETE_NOTHING + self.source)


def named(**fields: object) -> bytes:
    """One argument, from which a script reads fields with `cjson.decode`. None becomes nil."""
    return msgspec.json.encode({name: value for name, value in fields.items() if value is not None})
