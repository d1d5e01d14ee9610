"""The commands of docs/sdks.md, run as they stand against a live server."""

import json
import re
import shutil

import pytest

from tests.helpers.manual import shell_blocks
from tests.helpers.tools import ROOT, program
from tests.kit.shell import KIT, run

PLAYED = re.compile(r"Refused, not_your_turn: It is North's turn.\nWinner: (North|South)\n")
GO_READS_A_GAME = """package main
import ("encoding/json"; "fmt"; "os"; "example/kings")
func main() {
    var game kings.Game
    text, _ := os.ReadFile("game.json")
    if err := json.Unmarshal(text, &game); err != nil { panic(err) }
    fmt.Println("Read", game.Id)
}
"""


@pytest.fixture
def follow(instance, tmp_path):
    """Runs the block of the page that holds `words`, in a copy of examples/."""
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    (tmp_path / "node_modules").symlink_to(KIT / "node_modules")

    def run_block(words):
        (block,) = (block for block in shell_blocks("docs/sdks.md") if words in block)
        return run("bash", "-ec", block, cwd=tmp_path, URL=instance.url)

    return run_block


def warnings_in(printed):
    """The generator takes the parameter `date` for a model's name, but makes no such model."""
    return [line for line in printed.splitlines() if "WARN" in line and "ModelDate" not in line]


def test_a_generated_python_client_plays_a_game(follow):
    printed = follow("play.py")
    assert PLAYED.search(printed)
    assert "Puzzle: solved. Dealt: True\n" in printed
    assert "Saved: {'sound': False, 'badge': None}\nPicture: PNG\n" in printed
    assert "warning" not in printed.lower()


def test_a_generated_typescript_client_compiles_strictly_and_plays_a_game(follow, tmp_path):
    program("java")
    printed = follow("play.ts")
    assert PLAYED.search(printed)
    assert "Puzzle: solved\n" in printed
    assert warnings_in(printed) == []
    assert "date?: string" in (tmp_path / "kings-client/apis/PuzzlesApi.ts").read_text()


@pytest.mark.parametrize(("tool", "example"), [("go", "play.go"), ("javac", "Play.java")])
def test_a_compiled_client_plays_a_game_as_a_guest(follow, tool, example):
    program(tool)
    assert re.search("Winner: (Ada|Bot 1)\nPuzzle: solved\nStreak: 1\n", follow(example))


def test_a_go_client_reads_a_response_that_has_gained_a_field(follow, instance, tmp_path):
    program("go")
    (tmp_path / "play.go").write_text(GO_READS_A_GAME)
    game = instance.api.dealt().game(0)
    game["novelty"] = game["players"][0]["novelty"] = True
    (tmp_path / "game.json").write_text(json.dumps(game))
    assert f"Read {game['id']}\n" in follow("play.go")


def test_a_csharp_client_is_generated_and_sends_only_the_options_that_are_set(follow, tmp_path):
    program("java")
    follow("-g csharp")
    assert "QuickMatchAsync" in next(tmp_path.rglob("GamesApi.cs")).read_text()
    options = next(tmp_path.rglob("RuleOptions.cs")).read_text()
    assert re.search(r"if \(ruleOptions.KingsOnSidesOption.IsSet\)\s+writer.WriteBoolean", options)


@pytest.mark.parametrize(
    ("generator", "suffix"), [("kotlin", "kt"), ("swift6", "swift"), ("dart", "dart")]
)
def test_mobile_clients_generate_without_warnings_or_made_up_types(
    follow, tmp_path, generator, suffix
):
    program("java")
    assert warnings_in(follow(f"-g {generator}")) == []
    files = {path.stem.replace("_", "").lower(): path for path in tmp_path.rglob(f"*.{suffix}")}
    assert not [name for name in files if re.search(r"\d00response|inner$|allof", name)]
    assert not [name for name, path in files.items() if "ModelDate" in path.read_text()]
    assert "PileName?" in files["move"].read_text()


def test_the_document_passes_a_linter(instance, tmp_path):
    program("node")
    quiet = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}
    rules = ["--extends=recommended-strict", "--skip-rule=info-license"]  # it has no licence yet
    printed = run("redocly", "lint", *rules, f"{instance.url}/openapi.json", cwd=tmp_path, **quiet)
    assert "is valid" in printed
