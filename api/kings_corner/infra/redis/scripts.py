"""A Lua script for `Database.run`, and helpers for writing one."""

from functools import cached_property
from hashlib import sha1

import msgspec

# Gives a script `now`: the Unix time in milliseconds, by the clock that all workers share.
NOW = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
"""

# A Lua expression for an unused key in the same cluster slot as the script's first key.
_SCRATCH = "'kc:{' .. (KEYS[1]:match('{(.-)}') or KEYS[1]) .. '}:scratch'"
_DELETE_NOTHING = f"\nredis.pcall('DEL', {_SCRATCH})\n"
_WRITE_NOTHING = f"{_DELETE_NOTHING}redis.pcall('SET', {_SCRATCH}, ''){_DELETE_NOTHING}"


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = sha1(source.encode(), usedforsecurity=False).hexdigest()

    @cached_property
    def always_writing(self) -> "Script":
        """This script, followed by a write that leaves nothing behind, for use before a WAIT.

        WAIT covers only what its own connection has written. Suppose that Ada's move is committed
        but reaches no replica, so she gets a 503. She repeats it on another connection, where the
        script finds the work done and writes nothing. Without this extra write, WAIT would succeed
        at once, and she would be told that a move was safe which a failover could still lose.
        """
        return Script(
            f"local reply = (function()\n{self.source}\nend)(){_WRITE_NOTHING}return reply"
        )

    @cached_property
    def even_if_full(self) -> "Script":
        """This script, made to run even on a Redis that has reached its `maxmemory`.

        A full Redis refuses a write only if it is the script's first, and it never refuses a DEL.
        So the script begins with a DEL that deletes nothing.
        """
        return Script(_DELETE_NOTHING + self.source)


def named(**fields: object) -> bytes:
    """Pack named values into one argument for a script to `cjson.decode`. None becomes nil."""
    return msgspec.json.encode({name: value for name, value in fields.items() if value is not None})
