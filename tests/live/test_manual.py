"""The manual's commands work, and its tables are complete."""

import re
import subprocess
from dataclasses import fields

import pytest

from kings_corner.rules.options import Rules
from kings_corner.rules.step import EVENT_TYPES
from kings_corner.settings import Settings
from kings_corner.web.problems import CODES
from tests.support.client import ok
from tests.support.manual import shell_blocks
from tests.support.tools import ROOT, program


def test_the_readme_plays_a_match_whose_deal_can_be_checked(serve):
    program("curl")
    instance = serve()
    start, *session = shell_blocks("README.md")
    assert start == "make run\n"
    script = "".join([*session, *shell_blocks("docs/rules.md")])
    script = script.replace("http://127.0.0.1:8000", instance.url)
    printed = subprocess.check_output([program("bash"), "-ec", script], text=True, timeout=120)

    for expected in ("Your moves:\n  draw", "(you drew ", '{"moves":[', "Game over: "):
        assert expected in printed
    game = ok(instance.api.get(f"/v1/games/{re.search('Game ([0-9a-z]{12}),', printed)[1]}"))
    assert max(player["points"] for player in game["players"]) >= 10
    assert printed.splitlines()[-1] == game["round"]["deck_commitment"]


def test_the_app_guide_runs(serve):
    program("curl")
    program("jq")
    script = "".join(shell_blocks("docs/apps.md")).replace("http://127.0.0.1:8000", serve().url)
    printed = subprocess.check_output([program("bash"), "-ec", script], text=True, timeout=120)
    said = re.findall(r"^# (.+)$", script, re.M)  # the page shows each command's output so
    assert (printed.splitlines(), len(said) > 8) == (said, True)


@pytest.mark.parametrize(
    ("page", "entries"),
    [
        ("api", [f"| {code.status} | `{name}` | {code.meaning} |" for name, code in CODES.items()]),
        ("api", [f"`{name}`" for name in EVENT_TYPES]),
        ("rules", [f"| `{option.name}` |" for option in fields(Rules)]),
        ("operations", [f"| `KINGS_{setting.name.upper()}` |" for setting in fields(Settings)]),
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
            assert not anchor or f"#-{anchor}\n" in target.read_text().lower().replace(
                ",", ""
            ).replace(" ", "-")
