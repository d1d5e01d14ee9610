"""How much memory the private Redis may have."""

import os
from contextlib import suppress
from pathlib import Path


def share_for_redis(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """A third of the machine's or the container's bytes, since a rewrite can double Redis's use."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):  # cgroup versions 2 and 1
        with suppress(OSError, ValueError):
            limits.append(int((cgroup / name).read_text()))
    return min(limits) // 3
