"""What puzzles add to the OpenAPI document, besides their operations."""

from kings_corner.http.replies import Json


def edit(spec: Json) -> None:
    schemas = spec["components"]["schemas"]
    schemas["OwnRecord"]["properties"]["puzzles"] = {
        "description": "Your record of puzzles.",
        "allOf": [{"$ref": "#/components/schemas/PuzzleStats"}],
    }
    schemas["OwnRecord"]["example"]["puzzles"] = schemas["PuzzleStats"]["example"]
