"""A user's puzzles: counting what they solve, and choosing their next."""

import random
from datetime import date
from typing import get_args

from kings_corner.games.quota import Quota
from kings_corner.http.caller import Caller
from kings_corner.http.replies import Json
from kings_corner.puzzles.catalog import Puzzle, all_puzzles, puzzle_of
from kings_corner.puzzles.dates import current_dates, streaks
from kings_corner.puzzles.store import Mark, PuzzleMarks
from kings_corner.puzzles.tuning import PuzzleTuning
from kings_corner.refusal import Refusal
from kings_corner.rules.terms import Level
from kings_corner.users.profiles import Users, erased_meanwhile
from kings_corner.users.store.records import Record
from kings_corner.users.store.seat_index import index_key
from kings_corner.users.user_data import UserData


class Solvers(UserData):
    def __init__(
        self, users: Users, marks: PuzzleMarks, quota: Quota, tuning: PuzzleTuning
    ) -> None:
        self._users, self._marks, self._quota, self._tuning = users, marks, quota, tuning

    def note(self, caller: Caller, user: str, puzzle: Puzzle, mark: Mark) -> None:
        """Note that a puzzle was solved or revealed, unless either has happened before.

        If it is a current date's puzzle, that date is noted apart from it. So a user who met the
        puzzle months ago can still keep their streak on the day when it is the daily one.
        """
        days = [day for day in current_dates(self._tuning.now()) if puzzle_of(day) is puzzle]
        marks = dict.fromkeys([puzzle.id, *map(str, days)], mark)
        seen = self._users.require_active(caller, user)
        if not marks.keys() <= self._marks.read(user).by_field.keys():
            self._quota.spend(caller, index_key(user))
        if not self._marks.add(user, seen, marks, is_merge=False):
            self._users.require_active(caller, user)
            raise erased_meanwhile()

    def next_for(self, user: str | None, level: Level | None) -> Puzzle:
        """Any that the user has not solved, and if possible one that was not revealed to them.

        A current daily puzzle comes last, since revealing it unawares would end their streak.
        """
        marks = self._marks.read(user).by_field if user else {}
        dailies = {puzzle_of(day).id for day in current_dates(self._tuning.now())}
        unsolved = [
            puzzle
            for puzzle in all_puzzles()
            if level in (None, puzzle.level) and marks.get(puzzle.id) != "solved"
        ]
        if not unsolved and level:
            detail = f"You have solved every {level} puzzle."
            raise Refusal("not_found", detail, reason="level_solved", level=level)
        if not unsolved:
            raise Refusal("not_found", "You have solved every single puzzle.", reason="all_solved")
        fresh = [puzzle for puzzle in unsolved if puzzle.id not in marks]
        return random.choice([p for p in fresh if p.id not in dailies] or fresh or unsolved)

    def shown_to_user(self, user: str) -> Json:
        marks = self._marks.read(user)
        days = [date.fromisoformat(day) for day in marks.dates("solved")]
        streak, best = streaks(days, self._tuning.now())
        solved = len(marks.puzzles("solved"))
        return {"puzzles": {"solved": solved, "streak": streak, "best_streak": best}}

    def export(self, user: str) -> Json:
        marks, history = self._marks.read(user), Json()
        for mark in get_args(Mark):
            history |= {mark: marks.puzzles(mark), f"{mark}_dates": marks.dates(mark)}
        return {"puzzles": history}

    def begin_merge(self, guest: str, account: str, seen: Record) -> None:
        """The guest's record is closed by now, so they can solve nothing more after this read."""
        marks = self._marks.read(guest).by_field
        if marks and not self._marks.add(account, seen, marks, is_merge=True):
            raise erased_meanwhile()
