"""Closed sets of words, typed so that a misspelling cannot pass mypy."""

from typing import Literal

Status = Literal["waiting", "playing", "between_rounds", "finished"]
Level = Literal["easy", "medium", "hard"]
TurnEnd = Literal["ended", "missed_draw", "timeout"]
RoundEnd = Literal["went_out", "blocked"]
GameEnd = Literal["completed", "last_player", "abandoned"]
LeaveReason = Literal["left", "declined", "removed", "no_answer"]
