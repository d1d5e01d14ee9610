"""The service on a machine that is not tidy, and under other people's servers."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from kings_corner.server.redis_process import programs
from tests.helpers.client import events_until, ok
from tests.helpers.instance import COMMAND, environment, served_by
from tests.helpers.receiver import Proxy, Receiver
from tests.helpers.redis_servers import Cluster, RedisServer, certificates
from tests.helpers.tools import eventually, program

NO_COLLECTOR = "import gc; gc.disable(); import kings_corner.__main__"
NO_HOME = (
    "import os, pwd; os.environ.pop('HOME', 0); os.environ.pop('XDG_DATA_HOME', 0); "
    "pwd.getpwuid = {}.__getitem__; import kings_corner.__main__"
)


def test_closing_the_terminal_stops_it_unless_it_runs_under_nohup(serve_afresh, single):
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # these tests may be under nohup too
    instance = serve_afresh()
    signal.signal(signal.SIGHUP, before)
    assert instance.stop(signal.SIGHUP) == 0
    assert instance.survivors == []
    kept = serve_afresh(command=(program("nohup"), *COMMAND), redis_url=single.url)
    workers = kept.workers
    os.killpg(kept.process.pid, signal.SIGHUP)
    assert kept.api.create().play_out()
    assert kept.workers == workers


def test_a_locale_that_is_not_installed_stops_no_private_redis(serve_afresh, tmp_path):
    """The wrapper does first what Redis does from version 7.2 on."""
    check = f"{sys.executable} -c 'import locale; locale.setlocale(locale.LC_COLLATE, str())'"
    wrapper = tmp_path / "redis-server"
    wrapper.write_text(f'#!/bin/sh\n{check} && exec {next(programs())} "$@"\n')
    wrapper.chmod(0o755)
    missing = {"LANG": "en_DE.UTF-8", "LC_ALL": "", "LC_COLLATE": "en_DE.UTF-8"}
    assert f"kept by {wrapper}" in serve_afresh(env={"PATH": str(tmp_path), **missing}).output


def test_a_private_redis_that_keeps_dying_is_reported_and_keeps_its_log(serve_afresh, tmp_path):
    wrapper, full = tmp_path / "redis-server", tmp_path / "full"
    wrapper.write_text(
        f'#!/bin/sh\n[ -e {full} ] && echo No space left && exit 1\nexec {next(programs())} "$@"\n'
    )
    wrapper.chmod(0o755)
    instance = serve_afresh(env={"PATH": str(tmp_path)})
    match, log = instance.api.dealt(), tmp_path / "data/redis.log"
    before = log.read_text()
    full.touch()
    (redis,) = set(instance.survivors) - set(instance.workers)
    redis.kill()
    eventually(lambda: "The private Redis stopped with 'No space left'" in instance.output)
    assert log.read_text().startswith(before)
    full.unlink()
    eventually(lambda: match.get().is_success)
    assert instance.stop() == 0


def test_a_worker_starts_after_the_metrics_folder_was_cleaned_away(serve_afresh, single, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    instance = serve_afresh(redis_url=single.url, env={"TMPDIR": str(temporary)})
    shutil.rmtree(*temporary.glob("kings-corner-*"))
    (worker,) = instance.workers
    worker.kill()
    eventually(
        lambda: instance.process.poll() is not None or instance.workers not in ([], [worker])
    )
    assert instance.api.create()
    assert instance.metric("kings_games_created_total") == 1


def test_a_home_is_needed_only_for_the_private_redis(serve_afresh, single):
    command = sys.executable, "-c", NO_HOME
    assert serve_afresh(command=command, redis_url=single.url, data_dir="").api.create()
    ended = subprocess.run([*command, "serve"], env=environment(port=0), capture_output=True)
    assert (
        ended.stderr == b"kings-corner: There is no home directory for data: set KINGS_DATA_DIR.\n"
    )


@pytest.mark.parametrize("server", ["flask", "gunicorn", "preloaded"])
def test_other_servers_run_it_with_its_clocks(server, tmp_path):
    with served_by(server, tmp_path, environment(data_dir=tmp_path / "data")) as api:
        match = api.dealt(turn_seconds=5)
        assert ok(match.get(1, "events", after=match.game()["version"], wait=15))["events"]


def test_a_worker_speaks_tls_to_redis_whatever_its_launcher_left_uncollected(
    serve_afresh, tmp_path, owned
):
    redis = owned(Cluster(tmp_path / "redis", secure=certificates(tmp_path)))
    match = serve_afresh(
        command=(sys.executable, "-c", NO_COLLECTOR), redis_url=redis.url
    ).api.dealt()
    with match.stream() as frames:
        assert events_until(frames, match.step()["game"]["version"]) == match.log()


def test_a_preloaded_worker_speaks_tls_to_redis_a_proxy_and_the_back_end(tmp_path, owned):
    redis = owned(RedisServer(tmp_path / "redis", secure=certificates(tmp_path)))
    receiver = owned(Receiver(secure=tmp_path))
    env = environment(redis_url=redis.url, **receiver.settings)
    proxy = owned(Proxy(receiver, secure=tmp_path))
    env |= {"SSL_CERT_FILE": str(tmp_path / "ca.pem"), "https_proxy": proxy.url, "no_proxy": ""}
    with served_by("preloaded", tmp_path, env) as api:
        match = api.create(1)
        assert eventually(lambda: receiver.events(match.id)) == match.log()
    assert proxy.asked
