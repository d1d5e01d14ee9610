"""Checking names against the operator's list of forbidden words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from kings_corner.infra.text import INVISIBLE

_LINES = re.compile(r"[\u0305\u0332-\u0338]")  # marks drawn over, under or through a letter
_NEW_WORD = "\0"  # marks where a capital starts a word, as in DryRot. No name holds it

Span = tuple[int, int]


class ForbiddenWords:
    """The list, in which each line is a word or a phrase.

    A line that starts with `!` is an exception: it allows text that other lines would forbid.
    """

    def __init__(self, lines: Iterable[str] = ()) -> None:
        texts = [unicodedata.normalize("NFKC", line).strip() for line in lines]
        self._forbidden = _entries(text for text in texts if not text.startswith("!"))
        self._allowed = _entries(text[1:].strip() for text in texts if text.startswith("!"))

    def are_in(self, name: str) -> bool:
        if not self._forbidden:
            return False
        text = _folded(name)
        letters = _letters(text)
        found = [
            s for entry in self._forbidden if entry.letters in letters for s in entry.find(text)
        ]
        allowed = [
            span
            for entry in self._allowed
            if found and entry.letters in letters
            for span in entry.find(text, across_spaces=False)
        ]
        return any(not any(a <= start and end <= b for a, b in allowed) for start, end in found)


class _Entry:
    """One line of the list. With a `*` at one end, that end may fall inside a word of the name."""

    def __init__(self, line: str) -> None:
        self._is_open = line.startswith("*"), line.endswith("*")
        words = re.split(r"[\s.,_-]+", _folded(line.strip("*")).replace(_NEW_WORD, ""))
        self.characters = "".join(words)
        self.letters = _letters(self.characters)
        self._breaks = {len("".join(words[:count])) for count in range(len(words))}
        # A name may hide the entry by putting spaces, signs or digits between its characters, so
        # those are skipped. Digits are not skipped if the entry has digits of its own.
        has_digits = "digit" in map(_kind, self.characters)
        self._fillers = ("other",) if has_digits else ("other", "digit")

    def find(self, text: str, across_spaces: bool = True) -> Iterator[Span]:
        """Where the entry occurs in the text.

        A match that spans spaces must be whole words, or `*mud*` would catch Sam Udall.
        """
        for start in range(len(text)):
            if text[start] == self.characters[0] and (match := self._match(text, start)):
                end, spans_spaces = match
                ends = zip((start, end), self._is_open, strict=True)
                fits = all(
                    _is_edge(text, place) or (is_open and not spans_spaces)
                    for place, is_open in ends
                )
                if fits and (across_spaces or not spans_spaces):
                    yield start, end

    def _match(self, text: str, place: int) -> tuple[int, bool] | None:
        """Where a match from `place` ends, and whether it skipped a space that the entry lacks."""
        spans_spaces = False
        for number, wanted in enumerate(self.characters):
            while (found := text[place : place + 1]) != wanted:
                if not found or _kind(found) not in self._fillers:
                    return None
                # Chinese and Japanese put no spaces between words, so there a space is not taken as
                # the end of one.
                is_wide = unicodedata.east_asian_width(wanted) == "W"
                spans_spaces |= found.isspace() and number not in self._breaks and not is_wide
                place += 1
            place += 1
        return place, spans_spaces


def _entries(lines: Iterable[str]) -> list[_Entry]:
    return [entry for entry in map(_Entry, lines) if entry.characters]


def _folded(text: str) -> str:
    """The text without differences of case, width or decoration, and with `_NEW_WORD` marks."""
    seen = "".join(c for c in INVISIBLE.sub("", text) if unicodedata.category(c) != "Cf")
    seen = _LINES.sub("", seen)
    marked = _with_new_words(unicodedata.normalize("NFKC", seen))
    folded = unicodedata.normalize("NFKC", marked.casefold())
    return folded.replace("i\u0307", "i")  # a dotted capital I folds to these two characters


def _with_new_words(text: str) -> str:
    """Mark each change of case at which a word may start, as in DryRot, DRYRot and DRYrot."""
    cases = "".join("A" if c.isupper() else "a" if c.islower() else " " for c in text)
    starts = {found.start() for found in re.finditer("(?<=a)A|(?<=A)A(?=a)|(?<=AA)a", cases)}
    return "".join(_NEW_WORD * (place in starts) + c for place, c in enumerate(text))


def _kind(character: str) -> str:
    category = unicodedata.category(character)
    return "letter" if category[0] in "LM" else "digit" if category == "Nd" else "other"


def _letters(text: str) -> str:
    return "".join(character for character in text if _kind(character) == "letter")


def _is_edge(text: str, place: int) -> bool:
    """Whether a word starts or ends there. A number is a word, and so is any sign or emoji."""
    kinds = [_kind(character) for character in text[max(place - 1, 0) : place + 1]]
    return len(kinds) < 2 or kinds[0] != kinds[1] or "other" in kinds
