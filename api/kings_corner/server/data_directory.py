"""The private Redis's directory, and the locks by which processes share it.

The system releases a lock when its holder dies, so a killed process leaves none behind.

| File | Held by |
|---|---|
| `lock` | Every process that uses the server. `serve` holds it exclusively |
| `door.lock` | A process while it starts or stops using the server, so that they take turns |
| `server.lock` | The server itself, for as long as it runs |
"""

import fcntl
import mmap
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from kings_corner.infra.settings import CannotStart

BACKUP = "dump.rdb"
_MAX_SOCKET_PATH = 100  # bytes; the kernel's limit is 104 or 108


def log_files(path: Path) -> list[Path]:
    """The append-only file, which from Redis 7 on is a folder."""
    return list(path.glob("appendonly*"))


def holds_games(path: Path) -> bool:
    """Whether the directory has a backup, or its append-only file mentions a game or a user."""
    try:
        files = [*path.glob("appendonly.aof"), *path.glob("appendonlydir/*.aof")]
        return any(map(_mentions_games, files)) if files else (path / BACKUP).exists()
    except OSError:  # then the private server could not have used it either
        return False


def _mentions_games(log: Path) -> bool:
    if not log.stat().st_size:
        return False
    with log.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        return bool(re.search(rb"\}:(state|record|blocks|banned|ending)\r\n", data))


class DataDirectory:
    def __init__(self, path: Path) -> None:
        if str(path).startswith("~"):
            raise CannotStart("There is no home directory for data: set KINGS_DATA_DIR.")
        self.path, self.socket = path, path / "redis.sock"
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._users = (path / "lock").open("a+b")
            self._turn_lock = (path / "door.lock").open("a+b")
        except OSError as error:
            raise CannotStart(f"Cannot use {path} for data: {error.strerror}.") from None

    @contextmanager
    def joining(self, alone: bool) -> Iterator[bool]:
        """Register this process as a user of the server, and yield whether it is the first."""
        with self._one_at_a_time():
            is_first = _try_lock(self._users, fcntl.LOCK_EX)
            if not (is_first if alone else _try_lock(self._users, fcntl.LOCK_SH)):
                raise CannotStart(
                    f"Another kings-corner is using {self.path}: stop it, or pass --data-dir."
                )
            self._users.seek(0)
            # If the socket is in a temporary folder, the lock file names this directory and the
            # socket. In a copy of a directory it names the original, whose server is not ours.
            directory, _, elsewhere = self._users.read().partition(b"\0")
            if elsewhere and directory == os.fsencode(self.path.resolve()):
                self.socket = Path(os.fsdecode(elsewhere))
            yield is_first

    @contextmanager
    def leaving(self) -> Iterator[bool]:
        """Stop being a user of the server, and yield whether this process was the last."""
        with self._one_at_a_time(), self._users:
            is_last = _try_lock(self._users, fcntl.LOCK_EX)
            yield is_last
            if is_last:
                self._remove_socket_folder()

    def place_socket(self) -> None:
        """Choose the socket's path. Only the server's first user calls this.

        The socket goes into the data directory, or into a temporary folder if that path would be
        too long for a socket.
        """
        self._remove_socket_folder()
        self._users.truncate(0)
        self.socket = self.path / "redis.sock"
        if len(os.fsencode(self.socket)) > _MAX_SOCKET_PATH:
            self.socket = Path(tempfile.mkdtemp(prefix="kings-corner-")) / "redis.sock"
            self._users.write(b"\0".join(map(os.fsencode, (self.path.resolve(), self.socket))))
            self._users.flush()

    @contextmanager
    def right_to_start(self) -> Iterator[int | None]:
        """A locked descriptor for a new server to inherit, or None while a server runs."""
        with (self.path / "server.lock").open("ab") as file:
            descriptor = None
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # unlike lockf, a child keeps it
                descriptor = file.fileno()
            yield descriptor

    def _remove_socket_folder(self) -> None:
        if self.socket.parent != self.path:
            shutil.rmtree(self.socket.parent, ignore_errors=True)

    @contextmanager
    def _one_at_a_time(self) -> Iterator[None]:
        fcntl.lockf(self._turn_lock, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.lockf(self._turn_lock, fcntl.LOCK_UN)


def _try_lock(file: IO[bytes], kind: int) -> bool:
    with suppress(OSError):
        fcntl.lockf(file, kind | fcntl.LOCK_NB)
        return True
    return False
