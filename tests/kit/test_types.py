import sys

import pytest

from tests.helpers.tools import ROOT
from tests.kit.shell import run

MISSPELT = """
from kings_corner.rules.game import Game, Player
from kings_corner.rules.moves import Move
from kings_corner.rules.options import Rules
from kings_corner.rules.step import Event

Rules(scoring="chip")
Rules().draw == "stat"
Event(type="card_drawm")
Event(type="turn_ended", reason="timed_out")
Game(Rules()).require_status("wating")
Player("id", "name", "expert")
Move("pass")
"""


def test_mypy_refuses_a_misspelt_word():
    with pytest.raises(AssertionError, match="Found 7 errors in 1 file") as failed:
        run(sys.executable, "-m", "mypy", "--config-file=", "--strict", "-c", MISSPELT, cwd=ROOT)
    assert "[import" not in str(failed.value)
