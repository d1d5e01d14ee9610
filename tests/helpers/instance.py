"""`kings-corner serve` as a real process."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from tests.helpers.client import Api
from tests.helpers.forked import ForkedLauncher
from tests.helpers.ports import free_port
from tests.helpers.tools import eventually

COMMAND = (sys.executable, "-m", "kings_corner")
# A killed instance cannot remove its temporary folders, so they go in one that is removed at exit.
_TEMPORARY = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)


def environment(**settings):
    """This process's environment, with these KINGS_ settings and no others."""
    inherited = {k: v for k, v in os.environ.items() if not re.match("KINGS_|REDIS_URL", k)}
    inherited["TMPDIR"] = _TEMPORARY.name
    return inherited | {f"KINGS_{name.upper()}": str(value) for name, value in settings.items()}


class _PoolPerThread(httpx.BaseTransport):
    """A shared pool can take the answer on one thread's connection for a hang-up, and close it."""

    def __init__(self):
        self._pools = defaultdict(lambda: httpx.HTTPTransport(verify=False, limits=httpx.Limits()))

    def handle_request(self, request):
        return self._pools[threading.get_ident()].handle_request(request)

    def close(self):
        for pool in list(self._pools.values()):
            pool.close()


class Instance:
    def __init__(self, folder, command=COMMAND, env=None, **settings):
        self._settings = {"port": free_port(), "workers": 1, "data_dir": folder / "data"} | settings
        self._folder, self._command, self._env = folder, command, env or {}
        self._children = []
        self.start()

    def start(self):
        """Start, or start again on the same port."""
        with tempfile.NamedTemporaryFile(dir=self._folder, suffix=".log", delete=False) as log:
            self._log = self._folder / log.name
            self.process = self._launch(environment(**self._settings) | self._env, log)
        eventually(lambda: "Data:" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.url = re.search(r"API: +(\S+)", self.output)[1]
        self.port = self._settings["port"] = int(self.url.rpartition(":")[2])
        self.api = Api(
            httpx.Client(base_url=self.url, timeout=40, trust_env=False, transport=_PoolPerThread())
        )
        assert self.api.get("/healthz").status_code == 200
        eventually(lambda: len(self.workers) == self._settings["workers"])
        self._children += psutil.Process(self.process.pid).children()

    def _launch(self, env, log):
        command = *self._command, "serve"
        return subprocess.Popen(
            command, env=env, cwd=self._folder, stdout=log, stderr=log, start_new_session=True
        )

    @property
    def output(self):
        return self._log.read_text()

    @property
    def workers(self):
        launcher = psutil.Process(self.process.pid)
        with suppress(psutil.Error):
            return [child for child in launcher.children() if child.cmdline() == launcher.cmdline()]
        return []

    @property
    def survivors(self):
        """The processes that it started and that still run."""
        return [child for child in self._children if _is_alive(child)]

    def metric(self, name):
        lines = self.api.http.get("/metrics").text.splitlines()
        return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(name))

    def stop(self, how=signal.SIGTERM):
        """Signal the launcher and its workers, as a terminal or a supervisor does."""
        self.api.http.close()
        killed = self.workers if how == signal.SIGKILL else []
        os.killpg(self.process.pid, how)
        eventually(lambda: not any(map(_is_alive, killed)))  # they hold the port until they die
        return self.process.wait(20)

    def close(self):
        if self.process.poll() is None:
            self._children += psutil.Process(self.process.pid).children()
            self.stop(signal.SIGKILL)
        for child in self.survivors:
            child.kill()


class ForkedInstance(Instance):
    """Starts at less than half the cost. It takes no `command` and no `env`."""

    def __init__(self, folder, **settings):
        super().__init__(folder, COMMAND, None, **settings)

    def _launch(self, env, log):
        return ForkedLauncher(env, self._folder, log.name)


SERVERS = {
    "flask": "flask --app kings_corner.wsgi run --port {}",
    "gunicorn": "gunicorn -w 2 -b 127.0.0.1:{} kings_corner.wsgi",
    "four workers": "gunicorn -w 4 -b 127.0.0.1:{} kings_corner.wsgi",
    "preloaded": "gunicorn --preload -k gevent -b 127.0.0.1:{} kings_corner.wsgi:app",
}


@contextmanager
def served_by(server, folder, env):
    """The API of `kings_corner.wsgi` under one of the SERVERS."""
    port = free_port()
    name, *arguments = SERVERS[server].format(port).split()
    command = Path(sys.executable).with_name(name), *arguments
    # Linux shares the CPU out by session, so in ours it would start far more slowly.
    env = env | {"HOME": str(folder)}
    process = psutil.Popen(command, env=env, cwd=folder, start_new_session=True)
    api = Api(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=40, trust_env=False))
    api.process = process

    def is_up():
        assert process.poll() is None
        with suppress(httpx.TransportError):
            return api.get("/readyz").is_success

    try:
        eventually(is_up)
        yield api
    finally:
        api.http.close()
        with suppress(psutil.NoSuchProcess):
            for each in [process, *process.children(recursive=True)]:
                each.kill()


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
