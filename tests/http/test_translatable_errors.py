"""Errors can be said from their code and params. The client checks that on every error it gets."""

import ast
from pathlib import Path

import pytest

import kings_corner
from tests.helpers import english
from tests.helpers.contract import CODES, SPEC

SOURCES = [ast.parse(path.read_text()) for path in Path(kings_corner.__file__).parent.rglob("*.py")]
NODES = [node for source in SOURCES for node in ast.walk(source)]
SENTENCES = english.DETAILS | english.MESSAGES


def test_a_card_that_does_not_fit_says_what_would(api):
    piles = [{"name": "north", "cards": ["4H"]}]
    moves = [{"type": "play", "card": "8S", "to_pile": "north"}]
    problem = api.post("/v1/analysis", {"hand": ["8S"], "piles": piles, "moves": moves}).json()
    assert problem["detail"] == "8S does not fit on 4H: it needs a black 3."
    assert problem["params"] == {
        "reason": "wrong_top",
        "card": "8S",
        "to_pile": "north",
        "top": "4H",
        "needs_rank": 3,
        "needs_color": "black",
    }


@pytest.mark.parametrize(
    ("name", "code", "params"),
    [
        (" ", "blank", {}),
        ("x" * 41, "too_long", {"max": 40}),
        ("a\nb", "control_character", {}),
        (7, "wrong_type", {"expected": "string"}),
    ],
)
def test_each_fault_of_a_name_has_a_code(api, name, code, params):
    (error,) = api.post("/v1/games", {"players": [{"name": name}]}).json()["errors"]
    assert (error["field"], error["code"], error["params"]) == ("players.0.name", code, params)


def test_a_problem_has_the_id_of_its_request(api):
    assert api.get("/x", headers={"X-Request-ID": "from-the-app"}).json()["request_id"] == (
        "from-the-app"
    )


def test_a_sentence_that_its_params_do_not_give_is_noticed(api):
    problem = api.post("/v1/games", {"max_players": 9}).json()
    problem["errors"][0]["params"]["max"] = 7
    with pytest.raises(AssertionError):
        english.check(problem)


def test_the_manual_has_every_error_in_the_source_even_if_no_test_meets_it():
    code_at = {"Refusal": 0, "invalid": 0, "WrongField": 1}
    for call in (node for node in NODES if isinstance(node, ast.Call)):
        reason = next((each.value for each in call.keywords if each.arg == "reason"), {})
        reason = getattr(reason, "value", {}) if isinstance(reason, ast.Constant) else None
        name = ast.unparse(call.func)
        if name in code_at and isinstance(code := call.args[code_at[name]], ast.Constant):
            reasons = {known for listed, known in SENTENCES if listed == code.value}
            assert reason in reasons if reason else reasons or code.value == "invalid_request"
        elif reason and name in ("StoreUnavailable", "Unfit", "_invalid", "_malformed", "wrong"):
            assert reason in {known for _, known in SENTENCES}


def test_count_is_of_all_the_faults_whether_or_not_they_are_listed(api):
    many = api.post("/v1/games", {f"field{number}": 1 for number in range(20)}).json()
    assert (many["params"], len(many["errors"])) == ({"count": 20}, 12)
    assert api.post("/v1/games", key="short").json()["params"] == {"count": 1}


def test_the_manual_has_no_error_that_the_source_lacks_and_no_param_that_the_spec_lacks():
    texts = {node.value for node in NODES if isinstance(node, ast.Constant)}
    assert {code for code, _ in english.DETAILS} == CODES.keys() - {"invalid_request"}
    assert {word for key in SENTENCES if key[0] != "does_not_fit" for word in key} <= texts
    params = {name for sentence in SENTENCES.values() for name in sentence.params}
    assert (
        params | {"reason"} == SPEC["components"]["schemas"]["ProblemParams"]["properties"].keys()
    )
