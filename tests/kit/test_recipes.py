"""The manual's stream recipe, behind the manual's nginx."""

import json
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest

from benchmarks import waiting
from tests.helpers.client import ok
from tests.helpers.ports import free_port
from tests.helpers.tools import ROOT, eventually, program
from tests.kit.shell import CLIENT


def block(page, language, beginning=""):
    return re.search(f"```{language}\n({beginning}.*?)```", (ROOT / page).read_text(), re.S)[1]


@contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def nginx(instance, folder):
    port = free_port()
    site = block("docs/deploy.md", "nginx").replace(":8000", f":{instance.port}")
    site = site.replace("8080", f"127.0.0.1:{port}")
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log {folder}/access.log; {paths} {site} }}"
    )

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success

    with running(program("nginx"), "-c", folder / "nginx.conf", "-e", folder / "error.log"):
        eventually(is_up)
        yield f"http://127.0.0.1:{port}"


def test_the_recipe_misses_nothing_across_a_502_and_a_silent_stream(single, serve_afresh, tmp_path):
    instance, elsewhere = serve_afresh(redis_url=single.url), serve_afresh(redis_url=single.url)
    match = elsewhere.api.dealt()
    game, heard = match.game(), tmp_path / "heard"
    shutil.copytree(CLIENT, tmp_path / "node_modules/kings-corner-client")
    (tmp_path / "package.json").write_text('{"type": "module"}')

    def changes():
        return [json.loads(line) for line in heard.read_text().splitlines()]

    def move_is_heard():
        version = match.step()["game"]["version"]
        eventually(lambda: changes() and changes()[-1][1]["version"] == version)
        assert changes()[-1][1] == match.game(1)

    with nginx(instance, tmp_path) as url, heard.open("w") as output:
        (tmp_path / "app.js").write_text(
            f"const api = '{url}/v1', token = '{match.tokens[1]}', game = {json.dumps(game)};\n"
            "const show = (...change) => console.log(JSON.stringify(change));\n"
            + block("docs/sync.md", "js").replace("token,", "token, silence: 2000,")
        )
        with running(program("node"), tmp_path / "app.js", stdout=output) as app:
            move_is_heard()
            instance.stop(signal.SIGKILL)
            match.step()
            eventually(lambda: '" 502 ' in (tmp_path / "access.log").read_text())
            instance.start()
            move_is_heard()
            (worker,) = instance.workers
            worker.suspend()
            eventually(lambda: '" 499 ' in (tmp_path / "access.log").read_text())
            worker.resume()
            move_is_heard()
            ok(match.post(0, "resign"))
            ok(match.post(1, "rematch"))
            assert app.wait(20) == 0
    assert [event for events, _ in changes() for event in events] == match.log()[game["version"] :]


@pytest.mark.parametrize("player", ["hint", "random"])
def test_with_the_guides_loop_no_tap_waits(instance, player):
    program("node")
    counts = waiting.simulate(instance, player, games=20)
    assert (counts["finished"], counts["waited"]) == (20, 0)
    assert counts["beyond"] > 0
    assert counts["requests"] < 1.5 * counts["turns"]


def test_on_a_slower_network_the_guides_loop_waits_but_still_finishes(instance):
    program("node")
    counts = waiting.simulate(instance, "hint", games=10, latency_ms=5000)
    assert counts["finished"] == 10
    assert counts["waited"] > 0


def test_the_guides_loop_shows_the_right_steps_after_an_undo(instance):
    program("node")
    assert waiting.simulate(instance, "undoing", games=30, latency_ms=1000)["finished"] == 30


def test_the_guides_loop_finishes_its_games_when_previews_are_refused(start_redis, serve_afresh):
    program("node")
    instance = serve_afresh(redis_url=start_redis().url, rate_limit="10/hour")
    assert waiting.simulate(instance, "random", games=10)["finished"] == 10
    assert '"code": "rate_limited"' in instance.output
