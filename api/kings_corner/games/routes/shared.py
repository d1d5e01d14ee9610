"""What the routes that seat players or make moves have in common."""

from flask import Response

from kings_corner.games import hosting, present, terminal
from kings_corner.games.change import Outcome
from kings_corner.http.problems import InvalidRequest
from kings_corner.http.replies import Json, as_json, as_text, marked, wants_text
from kings_corner.http.service import current_service
from kings_corner.refusal import WrongField


def require_within_lifetime(**times: int | None) -> None:
    lifetime = current_service().settings.game_ttl
    for name, seconds in times.items():
        if seconds and seconds >= lifetime:
            message = f"Must be less than a game's lifetime, {lifetime}."
            raise InvalidRequest(WrongField(name, "over_lifetime", message, seconds=lifetime))


def admitted_response(admitted: hosting.Admission, lookahead: bool) -> Response:
    outcome = admitted.outcome
    return created_response(
        present.admission(admitted, lookahead), outcome.table.id, outcome.replayed
    )


def created_response(body: Json, game_id: str, replayed: bool) -> Response:
    response = as_json(body, 201)
    response.headers["Location"] = f"/v1/games/{game_id}"
    return marked(response, replayed)


def move_result(outcome: Outcome, lookahead: bool = False) -> Response:
    result = present.move_result(outcome, lookahead)
    response = as_text(terminal.table(**result)) if wants_text() else as_json(result)
    return marked(response, outcome.replayed)
