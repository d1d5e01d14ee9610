"""Lua scripts, and their arguments."""

from functools import cached_property
from hashlib import sha1

import msgspec

# The key is in the same cluster slot as the script's first. A full Redis refuses only a script's
# first write, and never a DEL, so this works there too.
_WRITE_SOMETHING = """
local scratch = 'kc:{' .. (KEYS[1]:match('{(.-)}') or KEYS[1]) .. '}:written'
redis.pcall('DEL', scratch)
redis.pcall('SET', scratch, '')
redis.pcall('DEL', scratch)
"""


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
            f"local reply = (function()\n{self.source}\nend)(){_WRITE_SOMETHING}return reply"
        )


def named(**fields: object) -> bytes:
    """One argument, from which a script reads fields with `cjson.decode`. None becomes nil."""
    return msgspec.json.encode({name: value for name, value in fields.items() if value is not None})
