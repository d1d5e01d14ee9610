"""The JavaScript client: its own tests, its generated files, and the package that npm makes."""

import json
import shutil

import pytest

from scripts import client_types
from tests.helpers.contract import SPEC
from tests.helpers.manual import shell_blocks
from tests.helpers.tools import ROOT, program
from tests.kit.shell import CLIENT, KIT, run

TYPED = """
import { Client, Session } from "kings-corner-client";
import type { Game } from "kings-corner-client/api";

const client = new Client();
const game: Game = await client.call("getGame", { game_id: "x" });
(await Session.open(client, game.id)).move({ type: "play", card: "8S", to_pile: "north" });
// @ts-expect-error
client.call("getGame", { gameId: "x" });
// @ts-expect-error
(await client.call("getMe")).hand;
// @ts-expect-error
(await Session.open(client, game.id)).move({ type: "play", to_pile: "up" });
"""


@pytest.mark.parametrize(
    "name", ["client", "session", "interruptions", "closing", "elsewhere", "sharing"]
)
def test_its_own_tests_pass(instance, name):
    printed = run(program("node"), f"client/{name}.test.js", cwd=KIT, KINGS_URL=instance.url)
    assert "# fail 0" in printed
    assert "# pass 0" not in printed


def test_its_generated_files_are_current(tmp_path):
    """If this fails, run `make openapi`."""
    for name, text in client_types.files(SPEC).items():
        assert (CLIENT / name).read_text() == text
    run("tsc", "-p", "tsconfig.client.json", "--outDir", tmp_path, cwd=ROOT)

    def texts(folder):
        return {path.name: path.read_text() for path in folder.iterdir()}

    assert texts(CLIENT / "types") == texts(tmp_path)


def test_the_manuals_commands_install_a_typed_package_and_play_a_game(instance, tmp_path):
    program("npm")
    shutil.copytree(CLIENT, tmp_path / CLIENT.relative_to(ROOT))
    shutil.copytree(
        ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("kings*")
    )
    (block,) = shell_blocks("docs/client.md")
    script = block.replace("http://127.0.0.1:8000", instance.url)
    printed = run("bash", "-ec", script, cwd=tmp_path)
    assert printed.rstrip().splitlines()[-1].startswith("Winner: ")
    assert "Refused" not in printed
    app = tmp_path / "my-app"
    installed = json.loads((app / "node_modules/kings-corner-client/package.json").read_text())
    assert "dependencies" not in installed
    assert len((ROOT / "examples/play.js").read_text().splitlines()) <= 30
    (app / "typed.ts").write_text(TYPED)
    run("tsc", "--strict", "--noEmit", "--module", "nodenext", "typed.ts", cwd=app)


def test_a_page_on_another_origin_imports_it_from_the_service(browser, single, serve_afresh, owned):
    elsewhere = serve_afresh(redis_url=single.url)
    service = serve_afresh(redis_url=single.url, cors_origins=elsewhere.url)
    page = owned(browser.new_context()).new_page()
    page.goto(f"{elsewhere.url}/healthz")
    guest = page.evaluate(
        """async (url) => {
          const { Client } = await import(`${url}/static/client/index.js`);
          return new Client({ url }).call("createGuest");
        }""",
        service.url,
    )
    assert guest["token"].startswith("kcg_")
