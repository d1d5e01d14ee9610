"""The temporary folder in which each worker keeps its metrics."""

import fcntl
import os
import shutil
import tempfile
from pathlib import Path

from kings_corner.infra.logs import log


class MetricsFolder:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="kings-corner-"))
        self._held = os.open(self.path, os.O_RDONLY)
        fcntl.flock(self._held, fcntl.LOCK_SH)  # systemd-tmpfiles does not clean a locked folder

    def restore(self) -> None:
        """Make the folder again if it has been removed, since no worker can start without it."""
        if not self.path.exists():
            log.warning("The metrics folder was removed. /metrics is incomplete until a restart.")
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def close(self) -> None:
        os.close(self._held)
        shutil.rmtree(self.path, ignore_errors=True)
