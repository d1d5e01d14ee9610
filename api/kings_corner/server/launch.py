"""`kings-corner serve`: makes the start-up checks, then runs gunicorn until it is told to stop."""

import logging
import os
import resource
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import Any
from warnings import filterwarnings

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from kings_corner.infra.logs import log, log_to_stderr
from kings_corner.infra.redis.database import Database
from kings_corner.infra.settings import CannotStart, Settings
from kings_corner.server.metrics_folder import MetricsFolder
from kings_corner.server.opening import open_redis
from kings_corner.server.private_redis import PrivateRedis

ORDINARY_CONNECTIONS = 1000  # each worker's places that streams and long polls cannot take
BACKLOG = 2048
HEADER_SECONDS = 5
# The limit on one header line. The JWT of a user with many groups exceeds gunicorn's 8,190 bytes.
HEADER_BYTES = 16 * 1024


def serve(settings: Settings) -> None:
    launcher = os.getpid()
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    for ending in (signal.SIGTERM,) if under_nohup else (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda *_: sys.exit())  # until gunicorn takes over
    cleanup = ExitStack()
    try:
        listener = cleanup.enter_context(_listen(settings.host, settings.port))
        settings, private, warnings = open_redis(settings, cleanup, alone=True)
        if settings.jwks_url or settings.jwt_providers:
            warnings += _key_warnings(settings)
        if (room := _room_for_listeners(settings.max_listeners)) < settings.max_listeners:
            warnings.append(f"The limit on open files allows only {room} listeners a worker.")
            settings = replace(settings, max_listeners=room)

        # prometheus_client reads this when it is imported, so nothing above may import it.
        metrics = cleanup.enter_context(closing(MetricsFolder()))
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(metrics.path)

        _announce(settings, listener.getsockname()[1], private, warnings)
        upkeep = [metrics.restore, *([private.maintain] if private else [])]
        arbiter = _Arbiter(_Application(settings, listener.detach()), upkeep, under_nohup)
        log_to_stderr(logging.getLogger())
        log_to_stderr(logging.getLogger("gunicorn.error"))
        log.setLevel(logging.INFO)
        # gevent would warn that it cannot patch redis.asyncio, which nothing here uses.
        filterwarnings("ignore", r"(?s)Monkey-patching ssl.*: \['redis\.asyncio[^']*'\]")
        arbiter.run()
    finally:
        if os.getpid() == launcher:  # forked workers leave through here too
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
            cleanup.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
        # gunicorn sets this option only on the sockets that it opens itself.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise CannotStart(
            f"Cannot listen on {host!r} port {port}: {reason}. Choose another --port or --host."
        ) from None


def _key_warnings(settings: Settings) -> list[str]:
    """Check the sign-in services' keys in a child process.

    Workers are forked from this process. If the check ran here, they would inherit the state of its
    threads, and a PyJWT that was imported before gevent patched `ssl`.
    """
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            from kings_corner.auth.key_checkup import key_warnings

            os.write(writing, "\n".join(key_warnings(settings)).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        warnings = pipe.read().splitlines()
    os.waitpid(child, 0)
    return warnings


def _room_for_listeners(wanted: int) -> int:
    """Raise the limit on open files as far as allowed, and say how many listeners fit."""
    reserve = 2 * ORDINARY_CONNECTIONS  # Redis's connections count too
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = wanted + reserve if hard == resource.RLIM_INFINITY else min(wanted + reserve, hard)
    if 0 <= soft < needed:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
            soft = needed
    return wanted if soft < 0 else min(wanted, max(soft - reserve, soft // 2))


def _announce(
    settings: Settings, port: int, private: PrivateRedis | None, warnings: list[str]
) -> None:
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    address = f"http://{host}:{port}"
    if private:
        data = f"{settings.data_dir} (kept by {private.program})"
    else:
        data = f"Redis at {Database(settings.redis_url).address}"
    lines = [f"API:  {address}", f"Docs: {address}/docs", f"Play: {address}/play", f"Data: {data}"]
    print(*lines, *(f"Warning: {warning}" for warning in warnings), sep="\n", flush=True)


class _Application(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, listener: int) -> None:
        self._settings, self._listener = settings, listener
        super().__init__()

    def load_config(self) -> None:
        config = {
            "bind": f"fd://{self._listener}",
            "workers": self._settings.workers,
            "worker_class": "kings_corner.server.worker.Worker",
            "worker_connections": self._settings.max_listeners + ORDINARY_CONNECTIONS,
            "keepalive": HEADER_SECONDS,
            "limit_request_field_size": HEADER_BYTES,
            "graceful_timeout": 8,  # within Docker's ten seconds
            "loglevel": "warning",
            # KINGS_TRUSTED_PROXIES alone decides which proxies to believe, so gunicorn is given no
            # header to trust. "*" is then harmless, and saves it parsing each client's address.
            "secure_scheme_headers": {},
            "forwarder_headers": "",
            "forwarded_allow_ips": "*",
            "control_socket_disable": True,
            "child_exit": _forget_worker,
        }
        for name, value in config.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Runs in each worker, after gevent has patched it."""
        from kings_corner.app import create_app, new_service

        return create_app(new_service(self._settings))


class _Arbiter(Arbiter):  # type: ignore[misc]
    def __init__(
        self, application: _Application, upkeep: list[Callable[[], None]], under_nohup: bool
    ) -> None:
        super().__init__(application)
        self._upkeep, self._under_nohup = upkeep, under_nohup

    def manage_workers(self) -> None:
        for chore in self._upkeep:
            chore()
        super().manage_workers()

    def handle_hup(self) -> None:
        """Stop when the terminal closes. gunicorn would reload and keep running unnoticed."""
        if not self._under_nohup:
            self.handle_term()


def _forget_worker(_arbiter: Any, worker: Any) -> None:
    from prometheus_client.multiprocess import mark_process_dead

    mark_process_dead(worker.pid)
