import subprocess
from contextlib import ExitStack, closing
from uuid import uuid4

import pytest

from tests.conftest import empty
from tests.support.instance import COMMAND, ForkedInstance, environment
from tests.support.redis_servers import RedisServer


@pytest.fixture(scope="module")
def start_pair(either, tmp_path_factory):
    """Two instances for a whole module, on a Redis in which no earlier test's user still waits."""
    with ExitStack() as stack:

        def start(**chosen):
            empty(either)
            folder, chosen["redis_url"] = tmp_path_factory.mktemp("pair"), either.url
            return [stack.enter_context(closing(ForkedInstance(folder, **chosen))) for _ in (1, 2)]

        yield start


@pytest.fixture
def serve(serve, tmp_path, owned):
    """Forked, unless a test chooses the command or its environment."""

    def start(**chosen):
        if {"command", "env"}.isdisjoint(chosen):
            return owned(ForkedInstance(tmp_path, **chosen))
        return serve(**chosen)

    return start


@pytest.fixture
def start(tmp_path, owned):
    """Starts a Redis with these options."""
    return lambda **options: owned(RedisServer(tmp_path / str(uuid4()), **options))


@pytest.fixture
def complaint(tmp_path):
    """The one line with which `serve` gives up."""

    def run(*flags, command=COMMAND, env=(), **settings):
        env = environment(**{"port": 0, "data_dir": tmp_path / "data", **settings}) | dict(env)
        ended = subprocess.run(
            [*command, "serve", *flags], env=env, capture_output=True, text=True, timeout=30
        )
        assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (1, "", 1), (
            ended.stderr
        )
        return ended.stderr

    return run
