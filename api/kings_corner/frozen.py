"""Copying a frozen struct with some fields changed, as each move does a dozen times.

Games and tables are msgspec structs and not dataclasses, because a struct is copied in C.
"""

from typing import TYPE_CHECKING

# mypy checks the fields' names and types only in calls to the standard library's version.
if TYPE_CHECKING:
    from dataclasses import replace
else:
    from msgspec.structs import replace

__all__ = ["replace"]
