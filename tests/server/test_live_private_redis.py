"""The private Redis: when it is used, who keeps it running, its backups and its files."""

import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import psutil
import pytest
from redis import Redis

from kings_corner.infra.redis.rewrites import KEY, SECONDS
from kings_corner.server import memory
from tests.helpers.client import ok
from tests.helpers.instance import COMMAND, environment, served_by
from tests.helpers.redis_servers import PASSWORD
from tests.helpers.tools import ROOT, eventually, program
from tests.helpers.users import ADMIN, User


@pytest.fixture(autouse=True)
def data(tmp_path):
    """The data directory. Made first, it ends last, when no instance can revive its server."""
    yield tmp_path / "data"
    for server in servers_in(tmp_path / "data"):
        server.kill()


@pytest.fixture
def private(data, owned):
    return owned(Redis(unix_socket_path=str(data / "redis.sock")))


def servers_in(folder):
    found = psutil.process_iter(["cwd", "ppid"])
    inside = {each.pid: each for each in found if each.info["cwd"] == str(folder)}
    return [each for each in inside.values() if each.info["ppid"] not in inside]


def is_on_disk(folder, text):
    with suppress(FileNotFoundError):  # a rewrite has just replaced a file
        return any(text.encode() in p.read_bytes() for p in folder.rglob("*") if p.is_file())
    return True


def test_a_hosts_redis_url_is_followed(serve_afresh, start_redis, data):
    serve_afresh().stop()  # a directory that has been used, but holds no game
    redis = start_redis()
    instance = serve_afresh(env={"REDIS_URL": redis.url})
    assert redis.client.keys(f"*{instance.api.create().id}*")
    assert servers_in(data) == []


@pytest.mark.parametrize("stored", ["game", "profile"])
def test_it_stops_if_that_would_hide_what_is_stored_here(
    serve_afresh, start_redis, complaint, data, stored
):
    instance, redis = serve_afresh(), start_redis()
    instance.api.create() if stored == "game" else User(instance.api).set_profile(name="Ada")
    instance.stop()
    secret = redis.url.replace("//", f"//:{PASSWORD[:6]}@")
    said = complaint(env={"REDIS_URL": secret})
    assert (str(data) in said, str(redis.port) in said, PASSWORD[:6] in said) == (True, True, False)
    assert "Data: Redis at" in serve_afresh(redis_url=redis.url, env={"REDIS_URL": secret}).output


def test_under_gunicorn_it_outlives_reloads_and_killed_workers_and_is_revived(tmp_path, data):
    with served_by("four workers", tmp_path, environment(data_dir=data)) as api:
        match = api.dealt()

        def workers():
            return {each for each in api.process.children() if each.cwd() != str(data)}

        def replace_workers(end):
            old = eventually(lambda: len(found := workers()) == 4 and found)
            end(old)
            eventually(lambda: not any(map(psutil.Process.is_running, old)))
            with ThreadPoolExecutor(8) as pool:
                assert all(pool.map(lambda _: match.game(), range(40)))

        for _ in range(2):
            replace_workers(lambda _: api.process.send_signal(signal.SIGHUP))
        replace_workers(lambda old: [worker.kill() for worker in old])
        (server,) = eventually(partial(servers_in, data))
        server.kill()
        eventually(lambda: servers_in(data) not in ([], [server]) and match.get().is_success)
        assert len(servers_in(data)) == 1
        api.process.terminate()
        api.process.wait(40)
        assert servers_in(data) == []


def test_a_worker_that_leaves_does_not_take_it_from_the_others(tmp_path, data):
    env = environment(data_dir=data)
    with served_by("gunicorn", tmp_path, env) as first, served_by("flask", tmp_path, env) as second:
        match, before = first.dealt(), servers_in(data)
        first.process.terminate()
        first.process.wait(40)
        assert (match.via(second).step()["drawn"] != "", servers_in(data)) == (True, before)


def test_serve_shares_its_directory_with_nobody(tmp_path, data, serve_afresh, complaint):
    with served_by("flask", tmp_path, environment(data_dir=data)):
        assert "Another kings-corner is using" in complaint()
    serve_afresh()
    command = COMMAND[0], "-c", "import kings_corner.wsgi"
    ended = subprocess.run(command, env=environment(data_dir=data), capture_output=True)
    assert (ended.returncode, b"Another kings-corner" in ended.stderr) == (3, True)


def test_the_documented_backup_is_restored(serve_afresh, tmp_path, data):
    instance = serve_afresh()
    match, ada = instance.api.dealt(), User(instance.api)
    ok(ada.set_profile(name="Ada"))
    before = ok(match.post(0, "draw"))["game"]
    backup, restore = re.findall(r"```bash\n(.+?)```", (ROOT / "docs/run.md").read_text(), re.S)
    program("redis-cli")
    shell = partial(subprocess.run, shell=True, check=True, cwd=tmp_path, capture_output=True)
    shell(f"DATA={data}; {backup}")
    match.step()  # a backup holds up no change
    instance.stop()
    shell(f"DATA={data}; {restore}")
    (data / "restoring").mkdir()  # as a start that was killed leaves it

    instance.start()
    assert "Restored" in instance.output
    assert match.via(instance.api).game(0) == before
    after = match.via(instance.api).step()["game"]
    instance.close()
    instance.start()
    assert "dump.rdb" not in instance.output
    assert match.via(instance.api).game(0) == after
    assert ok(ada.via(instance.api).get("/v1/me"))["name"] == "Ada"


def test_a_backup_replaces_no_games_and_a_damaged_one_stops_the_start(
    serve_afresh, complaint, data
):
    instance = serve_afresh()
    match = instance.api.create()
    instance.stop()
    (data / "dump.rdb").write_bytes(b"REDIS0009 cut short")
    instance.start()
    assert "dump.rdb is not restored" in instance.output
    assert match.via(instance.api).game()
    instance.stop()
    shutil.rmtree(data)
    data.mkdir()
    (data / "dump.rdb").write_bytes(b"REDIS0009 cut short")
    for _ in range(2):  # the first try must not leave an empty store for the second
        assert "cannot restore dump.rdb: the file is damaged" in complaint()
    (data / "dump.rdb").write_bytes(b"REDIS0079")
    assert "from a newer server" in complaint()


def _erase(ada, match):
    return ada.erase()


def _delete(ada, match):
    return ada.api.send("DELETE", f"/v1/admin/games/{match.id}", token=ADMIN)


def _rename(ada, match):
    player = match.game()["players"][0]["id"]
    return ada.api.post(f"/v1/admin/games/{match.id}/players/{player}/rename", token=ADMIN)


def _close_report(ada, match):
    ok(match.post(1, f"players/{match.game()['players'][0]['id']}/report", {"reason": "name"}))
    ok(ada.erase())
    ada.api.service.database.call("DEL", KEY)
    (report,) = ok(ada.api.get("/v1/admin/reports", token=ADMIN))["reports"]
    return ada.api.send("DELETE", f"/v1/admin/reports/{report['id']}", token=ADMIN)


@pytest.mark.parametrize("remove", [_erase, _delete, _rename, _close_report])
def test_whatever_removes_a_name_asks_for_a_rewrite(make_api, backend, remove):
    ada = User(make_api(admin_keys=(ADMIN,)))
    match = ada.against(User(ada.api))
    assert not backend.client.exists(KEY)
    ok(remove(ada, match))
    assert backend.client.exists(KEY)


@pytest.mark.parametrize("then", ["runs on", "stops", "is killed"])
def test_an_erased_name_leaves_the_disk_within_a_minute(serve_afresh, data, then):
    instance = serve_afresh()
    ada, kept = User(instance.api), instance.api.create([{"name": "Bolivar"}])
    ok(ada.set_profile(name="Adaline"))
    ada.beat(User(instance.api))
    assert is_on_disk(data, "Adaline")
    ok(ada.erase())
    if then == "runs on":  # it waits for other erasures, so that a flood cannot keep it busy
        with Redis(unix_socket_path=str(data / "redis.sock")) as redis:
            eventually(lambda: redis.ttl(KEY) < SECONDS - 5)
            assert redis.exists(KEY)
    elif then == "stops":
        instance.stop()
    elif then == "is killed":
        with Redis(unix_socket_path=str(data / "redis.sock")) as redis:
            redis.delete(KEY)  # as if it died just after it had taken the request
        instance.close()
        instance.start()
    eventually(lambda: not is_on_disk(data, "Adaline"), 60)
    assert (is_on_disk(data, ada.id), is_on_disk(data, kept.id)) == (False, True)


def test_a_long_paths_socket_folder_is_removed_even_after_a_kill(serve_afresh, tmp_path):
    (temporary := tmp_path.parent / "t").mkdir(exist_ok=True)
    instance = serve_afresh(data_dir=tmp_path / ("deep" * 30), env={"TMPDIR": str(temporary)})
    instance.stop(signal.SIGKILL)
    instance.start()
    assert len(list(temporary.glob("*/redis.sock"))) == 1
    folders = len(list(temporary.iterdir()))
    instance.stop()
    assert (folders, len(list(temporary.iterdir()))) == (3, 1)  # the killed one's metrics stay


def test_its_memory_is_limited_to_a_third_of_the_machines_or_as_set(
    serve_afresh, private, complaint
):
    instance = serve_afresh()
    assert 0 < private.info()["maxmemory"] <= psutil.virtual_memory().total / 3
    instance.stop(signal.SIGKILL)  # which leaves its Redis running, with the old limit
    serve_afresh(redis_maxmemory="64MB")
    assert private.info()["maxmemory"] == 64 * 2**20
    assert "such as 512mb" in complaint(redis_maxmemory="512")


@pytest.mark.parametrize(("limit", "share"), [("3000000\n", 1_000_000), ("max\n", None)])
def test_a_containers_limit_counts_as_the_machines_memory(tmp_path, limit, share):
    (tmp_path / "memory.max").write_text(limit)
    whole = psutil.virtual_memory().total // 3
    assert memory.share_for_redis(tmp_path) == (share or whole)
