"""The manual's commands work, and its tables are complete."""

import re
import subprocess
from dataclasses import fields

import pytest

from kings_corner.infra.settings import Settings
from kings_corner.rules.options import Rules
from kings_corner.rules.step import EVENT_TYPES
from tests.helpers.client import ok
from tests.helpers.contract import CODES
from tests.helpers.manual import shell_blocks
from tests.helpers.tools import ROOT, program


def run(instance, *blocks):
    program("curl")
    program("jq")
    script = "".join(blocks).replace("http://127.0.0.1:8000", instance.url)
    return subprocess.check_output([program("bash"), "-ec", script], text=True, timeout=120)


@pytest.mark.parametrize("page", ["README.md", "docs/apps.md", "docs/puzzles.md"])
def test_commands_print_what_the_page_shows(serve, page):
    said = re.findall(r"^# (.+)$", "".join(shell_blocks(page)), re.M)
    assert said
    assert run(serve(), *shell_blocks(page)).splitlines() == said


def test_the_guide_to_apps_holds_for_a_reader_who_lets_its_quick_match_run_out(serve):
    script = "".join(shell_blocks("docs/apps.md"))
    wait = "until [ $(as $ADA me/results | jq '.results | length') = 2 ]; do sleep 0.5; done\n"
    script = script.replace("quick-match -d '{", """quick-match -d '{"turn_seconds": 10, """)
    script = script.replace("as $ADA me/results", f"{wait}as $ADA me/results", 1)
    assert run(serve(), script).splitlines() == re.findall(r"^# (.+)$", script, re.M)


def test_the_readmes_game_is_finished_in_a_terminal_and_its_deal_checked(serve):
    instance, pages = serve(), ("README.md", "docs/api.md", "docs/replays.md", "docs/rules.md")
    printed = run(instance, *(block for page in pages for block in shell_blocks(page)))
    for expected in ("Ada shifted west", "Your moves:\n  draw", '{"moves":[', "Game over: "):
        assert expected in printed
    assert all(shown in printed for shown in ("Round 1, dealt by", "Ada lost ", '"could_go_out"'))
    game = ok(instance.api.get(f"/v1/games/{re.search('Game ([0-9a-z]{12}),', printed)[1]}"))
    assert printed.splitlines()[-1] == game["round"]["deck_commitment"]


@pytest.mark.parametrize(
    ("page", "entries"),
    [
        ("api", [f"| {code.status} | `{name}` | {code.meaning} |" for name, code in CODES.items()]),
        ("api", [f"`{name}`" for name in EVENT_TYPES]),
        ("rules", [f"| `{option.name}` |" for option in fields(Rules)]),
        ("configure", [f"| `KINGS_{setting.name.upper()}` |" for setting in fields(Settings)]),
    ],
)
def test_a_table_lists_everything(page, entries):
    text = (ROOT / f"docs/{page}.md").read_text()
    assert [entry for entry in entries if entry not in text] == []


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            text = anchor and re.sub("[,.:]", "", target.read_text().lower()).replace(" ", "-")
            assert not anchor or f"#-{anchor}\n" in text, f"{page.name}: {anchor}"
