"""Restoring a backup, by turning it into the private server's append-only file.

A server that keeps an append-only file ignores `dump.rdb`, and would start empty. So the backup is
loaded by a server that keeps none, which is then told to write one.
"""

import shutil
import time
from pathlib import Path

from kings_corner.server.data_directory import BACKUP, log_files
from kings_corner.server.redis_process import POLL_SECONDS, RedisProcess


def restore(server: RedisProcess, program: str, lock: int, data: Path) -> str | None:
    """Restore the backup in `data`. Returns why that failed, or None.

    The work is done in a separate folder, so a failure leaves the data as it was.
    """
    work = data / "restoring"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    (work / BACKUP).symlink_to(data / BACKUP)
    logged = server.log.stat().st_size if server.log.exists() else 0
    if not server.start(program, lock, work, appendonly="no"):
        failure = _write_log(server)
    elif server.log.exists() and b"RDB format version" in server.log.read_bytes()[logged:]:
        failure = "the file is from a newer server, or from another kind. Restore it with that one"
    else:
        failure = f"the file is damaged or cut short. See {server.log}"
    server.stop()
    if not failure:
        for log in log_files(work):
            log.rename(data / log.name)
        (data / BACKUP).rename(data / f"{BACKUP}.restored")
    shutil.rmtree(work, ignore_errors=True)
    return failure and f"cannot restore {BACKUP}: {failure}"


def _write_log(server: RedisProcess) -> str | None:
    server.ask("CONFIG SET appendonly yes", seconds=30)
    while (fields := server.persistence()).get("aof_last_bgrewrite_status") == "ok":
        if fields["aof_enabled"] == "0":
            break
        if fields["aof_rewrite_in_progress"] == fields["aof_rewrite_scheduled"] == "0":
            return None
        time.sleep(POLL_SECONDS)
    return f"it could not write its append-only file. See {server.log}"
