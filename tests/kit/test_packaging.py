"""Installed outside the checkout, the command serves everything."""

import sys

import pytest

from tests.helpers.tools import ROOT, program
from tests.kit.shell import run


def wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)  # by way of an sdist
    return next(folder.glob("*.whl"))


def git_url(folder):
    program("git")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_plays_a_game_and_serves_its_pages(source, tmp_path, serve_afresh):
    scripts = tmp_path / "venv/bin"
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    pip = (sys.executable, "-m", "pip", "--python", scripts / "python")
    run(*pip, "install", "-c", ROOT / "api/constraints.txt", source(tmp_path), cwd=tmp_path)

    program("redis-server", "valkey-server")
    api = serve_afresh(command=[scripts / "kings-corner"]).api
    assert api.create([{}, {"bot": "hard"}]).play_out().score()["winners"]
    pages = ["/docs", "/docs/swagger-ui-bundle.js", "/static/docs/start.js", "/openapi.json"]
    pages += ["/play", "/static/play/main.js", "/v1/cards/king-of-hearts.svg"]
    pages += [f"{api.dealt().path}/table.png"]
    assert [api.get(page).status_code for page in pages] == [200] * len(pages)
