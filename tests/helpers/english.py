"""Says an error in English as an app would: from its code and params, and from docs/errors.md."""

import re
from typing import NamedTuple

from tests.helpers.tools import ROOT

_PLACE = re.compile(r"\{(\w+)(?::(\w+))?\}")


class Sentence(NamedTuple):
    text: str
    other_params: list[str]

    @property
    def params(self):
        return {name for name, _ in _PLACE.findall(self.text)} | set(self.other_params)

    def said(self, params):
        assert params.keys() - {"reason"} == self.params, self.text

        def fill(place):
            name, joiner = place.groups()
            if isinstance(value := params[name], list):
                return (f" {joiner} " if joiner else ", ").join(value)
            return WORDS.get((name, str(value)), str(value))

        return _PLACE.sub(fill, self.text)


def _rows(heading):
    section = (ROOT / "docs/errors.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    for line in re.findall(r"^\| (`.*)\|$", section, re.M):
        yield [cell.strip().replace("`", "") for cell in line.split("|")]


def _sentences(heading):
    return {
        (code, reason): Sentence(text, re.findall(r"\w+", others))
        for code, reason, text, others in _rows(heading)
    }


DETAILS, MESSAGES = _sentences("Details"), _sentences("Messages about a field")
WORDS = {(param, value): words for param, value, words in _rows("Words")}


def _said(sentences, error):
    params = error["params"]
    return sentences[error["code"], params.get("reason", "")].said(params)


def check(problem):
    errors = problem.get("errors", ())
    assert [error["message"] for error in errors] == [_said(MESSAGES, error) for error in errors]
    if problem["code"] == "invalid_request":
        parts = [f"{error['field']}: {_said(MESSAGES, error)}" for error in errors[:3]]
        more = problem["params"]["count"] - 3
        assert problem["detail"] == " ".join(parts + [f"And {more} more."] * (more > 0))
    else:
        assert problem["detail"] == _said(DETAILS, problem)
