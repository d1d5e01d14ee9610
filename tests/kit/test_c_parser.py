"""gunicorn's C parser needs a compiler, so it is used only where someone has installed it."""

import sys

from tests.helpers.client import ok
from tests.helpers.tools import program
from tests.helpers.users import SECRET, signed, verdict
from tests.kit.shell import run


def test_it_serves_a_game_and_takes_the_same_tokens(single, serve_afresh, tmp_path):
    program("gcc")
    run(sys.executable, "-m", "pip", "install", "--target", "parser", "gunicorn_h1c", cwd=tmp_path)
    env = {"PYTHONPATH": str(tmp_path / "parser")}
    instance = serve_afresh(env=env, redis_url=single.url, jwt_secret=SECRET)
    assert ok(instance.api.create().play_out().get(None, "score"))["winners"]
    assert any("gunicorn_h1c" in each.path for each in instance.workers[0].memory_maps())
    long, too_long = (signed("ada", groups="g" * size) for size in (12_000, 12_500))
    assert verdict(instance.api, long) == verdict(instance.api, long) == "ok"
    assert verdict(instance.api, too_long) == "malformed_request"
