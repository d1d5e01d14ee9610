"""How much memory the private Redis may have."""

import os
from contextlib import suppress
from pathlib import Path


def share_for_redis(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """A third of the machine's or container's memory, in bytes.

    The share is small because a rewrite of the append-only file can double what Redis uses.
    """
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):  # cgroup versions 2 and 1
        with suppress(OSError, ValueError):
            limits.append(int((cgroup / name).read_text()))
    return min(limits) // 3
