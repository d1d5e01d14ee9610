"""The Dockerfile, built by buildah and run as it declares itself.

The base is a stand-in, unless PULL_BASE_IMAGE=1 allows a pull of the real one.
"""

import json
import os
import re
import subprocess
from contextlib import closing, suppress

import httpx
import psutil
import pytest

from tests.helpers.client import Api
from tests.helpers.ports import free_port
from tests.helpers.tools import ROOT, eventually, program
from tests.kit import stand_in
from tests.kit.shell import run

COMPILERS = ("cc", "gcc", "g++", "clang", "rustc")


class Image:
    """Built in storage of its own. Commands run in one container, on this machine's network."""

    def __init__(self, folder):
        self.folder = folder
        storage = ["--root", folder / "storage", "--runroot", folder / "run"]
        self._buildah = [program("buildah"), "--storage-driver", "vfs", *storage]

    def build(self):
        (self.base,) = set(re.findall(r"^FROM (\S+)", (ROOT / "Dockerfile").read_text(), re.M))
        if os.environ.get("PULL_BASE_IMAGE") == "1":
            self.buildah("pull", self.base)
        else:
            self._stand_in()
        # The OCI format has no health check.
        options = ["--isolation", "chroot", "--pull-never", "--format", "docker"]
        self.buildah("build", *options, "--tag", "kings-corner", ROOT)
        described = self.buildah("inspect", "--type", "image", "kings-corner")
        self.config = json.loads(described)["Docker"]["config"]
        self.buildah("from", "--pull-never", "--name", "service", "kings-corner")

    def _stand_in(self):
        version = re.fullmatch(r"python:([\d.]+)-slim", self.base)[1]
        stand_in.lay_out(self.folder / "base", version, self.folder)
        self.buildah("from", "--name", "base", "scratch")
        self.buildah("copy", "base", self.folder / "base", "/")
        self.buildah("config", "--env", "PATH=/usr/local/bin:/usr/bin:/bin", "base")
        self.buildah("commit", "--rm", "base", self.base)

    def buildah(self, *arguments):
        return run(*self._buildah, *arguments, cwd=self.folder)

    def start(self, command, env, **options):
        """With the image's USER and ENV, and `env` over that, as by `docker run -e`."""
        flags = [f"--env={name}={value}" for name, value in env.items()]
        return subprocess.Popen(
            [*self._buildah, "run", "--isolation", "chroot", *flags, "service", "--", *command],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
            **options,
        )

    def execute(self, command, env):
        with self.start(command, env, stdout=subprocess.PIPE, text=True) as process:
            printed = process.stdout.read()
        return process.returncode, printed

    def check_health(self, env):
        kind, *command = self.config["Healthcheck"]["Test"]
        assert kind == "CMD"
        return self.execute(command, env)

    def close(self):
        """Each layer is a whole copy, and pytest keeps its last folders."""
        self.buildah("rm", "--all")
        self.buildah("rmi", "--all", "--force")


class Service:
    """A command that runs in the container until it is stopped."""

    def __init__(self, image, command, env, log):
        self.log, self.env = log, env
        with log.open("w") as output:
            self._buildah = image.start(command, env, stdout=output)

    def wait_for(self, words):
        eventually(lambda: words in self.log.read_text() or self._buildah.poll() is not None, 60)
        assert self._buildah.poll() is None, self.log.read_text()

    @property
    def launcher(self):
        """The command itself, under buildah's own helpers."""
        descendants = psutil.Process(self._buildah.pid).children(recursive=True)
        return next(process for process in descendants if "buildah" not in process.cmdline()[0])

    def stop(self):
        self.launcher.terminate()
        return self._buildah.wait(20)

    def close(self):
        if self._buildah.poll() is None:
            for process in psutil.Process(self._buildah.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self._buildah.wait(20)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    with closing(Image(tmp_path_factory.mktemp("image"))) as built:
        built.build()
        yield built


@pytest.fixture
def start_container(image, single, tmp_path, owned):
    def start_service(**env):
        env = {"KINGS_REDIS_URL": single.url, "KINGS_PORT": free_port(), **env}
        service = owned(Service(image, image.config["Cmd"], env, tmp_path / "log"))
        service.wait_for("Data:")
        return service

    return start_service


def test_the_base_has_python_and_no_compiler(image):
    image.buildah("from", "--pull-never", "--name", "bare", image.base)
    look = f"for name in python {' '.join(COMPILERS)}; do command -v $name; done; true"
    found = image.buildah("run", "--isolation", "chroot", "bare", "--", "/bin/sh", "-c", look)
    assert found.split() == ["/usr/local/bin/python"]


def test_the_image_exposes_the_port_that_it_serves(image):
    env = dict(entry.split("=", 1) for entry in image.config["Env"])
    assert list(image.config["ExposedPorts"]) == [f"{env['KINGS_PORT']}/tcp"]


def test_the_command_plays_a_game_as_the_images_user_and_stops_cleanly(
    image, start_container, owned
):
    service = start_container()
    url = f"http://127.0.0.2:{service.env['KINGS_PORT']}"  # a published port is not 127.0.0.1
    api = Api(owned(httpx.Client(base_url=url, timeout=40, trust_env=False)))
    assert api.create([{}, {"bot": "hard"}]).play_out().score()["winners"]
    pages = ["/docs", "/docs/swagger-ui-bundle.js", "/play", "/metrics"]
    assert [api.get(page).status_code for page in pages] == [200] * len(pages)

    user, _, _ = image.config["User"].partition(":")
    assert image.execute(["python", "-c", "import os; print(os.getuid())"], {}) == (0, f"{user}\n")
    assert 0 not in service.launcher.uids()
    api.http.close()
    assert service.stop() == 0
    assert "Traceback" not in service.log.read_text()


@pytest.mark.parametrize(
    "env",
    [{}, {"http_proxy": "http://127.0.0.1:{dead}", "no_proxy": ""}, {"KINGS_HOST": "127.0.0.2"}],
    ids=["as built", "behind a proxy", "on another address"],
)
def test_the_health_check_passes_only_while_the_service_is_up(image, start_container, env):
    service = start_container(
        **{name: value.format(dead=free_port()) for name, value in env.items()}
    )
    status, printed = image.check_health(service.env)
    assert status == 0, printed
    service.stop()
    status, printed = image.check_health(service.env)
    assert status == 1
    assert "Connection refused" in printed


def test_the_health_check_fails_on_an_error_status(image, tmp_path, owned):
    port = free_port()
    files_only = ["python", "-um", "http.server", "--bind", "127.0.0.1", str(port)]
    server = owned(Service(image, files_only, {}, tmp_path / "log"))
    server.wait_for("Serving HTTP")
    assert image.check_health({"KINGS_PORT": port})[0] == 1
    assert '"GET /healthz HTTP/1.1" 404' in server.log.read_text()
