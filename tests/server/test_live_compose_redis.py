"""The command of compose's Redis, run with this machine's server in place of the image's."""

import os
import re
import signal
import subprocess
from contextlib import suppress
from textwrap import dedent

import psutil
import pytest
from redis import Redis, RedisError

from tests.helpers.client import ok
from tests.helpers.ports import free_port
from tests.helpers.tools import ROOT, eventually, program
from tests.helpers.users import User


@pytest.fixture
def compose_redis(tmp_path, owned):
    (command,) = re.findall(r"- \|\n((?: {8}.*\n)+)", (ROOT / "docker-compose.yml").read_text())
    port, started = free_port(), []
    stand_ins = {
        "docker-entrypoint.sh": f'"$@" --bind 127.0.0.1 --port {port}',
        "redis-cli": f'{program("redis-cli")} -p {port} "$@"',
        "sleep": f"{program('sleep')} 0.2",
    }
    for name, line in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\nexec {line}\n")
        (tmp_path / name).chmod(0o755)

    def start(**env):
        env["PATH"] = f"{tmp_path}:{os.environ['PATH']}"
        script = "sh", "-c", dedent(command).replace("$$", "$")
        started.append(subprocess.Popen(script, cwd=tmp_path, env=env, start_new_session=True))
        client = owned(Redis("127.0.0.1", port, protocol=2))

        def answers():
            with suppress(RedisError):
                return client.ping()

        eventually(answers)
        return client, f"redis://127.0.0.1:{port}"

    yield start
    for process in started:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_it_passes_the_check_plays_a_game_and_forgets_an_erased_name(
    compose_redis, serve, tmp_path
):
    redis, url = compose_redis()
    assert redis.info()["maxmemory"] == pytest.approx(psutil.virtual_memory().total / 3, rel=0.01)
    redis.config_set("rdbcompression", "no")  # so that the name could be found in a snapshot too
    ada = User(serve(redis_url=url).api)
    ok(ada.set_profile(name="Adaline"))
    assert ada.with_bots("easy").play_out().score()["winners"]

    def is_on_disk():
        search = "grep", "-rq", "Adaline", *tmp_path.glob("appendonly*")
        return subprocess.run(search).returncode != 1

    assert is_on_disk()
    ok(ada.erase())
    eventually(lambda: not is_on_disk())


def test_its_memory_can_be_set(compose_redis):
    assert compose_redis(KINGS_REDIS_MAXMEMORY="64mb")[0].info()["maxmemory"] == 64 * 2**20
