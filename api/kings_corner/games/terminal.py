"""Shows a game as plain text. It is built from the JSON view, so it cannot reveal anything more."""

import json
from collections.abc import Iterable

from kings_corner.http.replies import Json
from kings_corner.rules.cards import CLASSIC_PENALTIES, RANK_SIGNS

LATEST_EVENTS = 8

_MOVES = {
    "draw": "draw",
    "play": "{card} on {to_pile}",
    "tuck": "{card} under {to_pile}",
    "shift": "{from_pile} onto {to_pile}",
    "end_turn": "end turn",
}
_SENTENCES = {
    "player_joined": "{name} joined",
    "player_ready": "{name} accepted",
    "player_renamed": "A player is now called {name}",
    "player_left": "A player left",
    "player_resigned": "{who} resigned",
    "card_cut": "{who} cut {card}",
    "round_started": "{who} dealt round {round}",
    "card_drawn": "{who} drew",
    "card_played": "{who} played {card} on {to_pile}",
    "card_tucked": "{who} tucked {card} under {to_pile}",
    "pile_shifted": "{who} shifted {from_pile} onto {to_pile}",
    "pile_cleared": "The pile on {from_pile} was complete and left the table",
    "move_undone play": "{who} took {card} back from {to_pile}",
    "move_undone tuck": "{who} took {card} back from under {to_pile}",
    "move_undone shift": "{who} moved the pile back from {to_pile} to {from_pile}",
    "chips_paid": "{who} paid {count} into the pot",
    "chips_won": "{who} took {count} from the pot",
    "turn_ended ended": "{who} ended the turn",
    "turn_ended missed_draw": "{who} did not draw and lost the turn",
    "turn_ended timeout": "{who} ran out of time",
    "round_ended went_out": "{winners} went out and won round {round}",
    "round_ended blocked": "Round {round} was blocked and went to {winners}",
    "rematch_created": "The rematch is game {game_id}",
}


def table(game: Json, events: list[Json], drawn: str | None = None) -> str:
    names = [player["name"] for player in game["players"]]
    on_turn = game.get("turn", {}).get("seat")
    you = game.get("you")
    heading = f"Game {game['id']}, version {game['version']}"
    parts = [
        [heading, *_card_values(game["rules"])],
        [f"  {line}" for event in events if (line := _sentence(event, names))],
    ]
    if round_ := game.get("round"):
        pot = f", pot {game['pot']}" if "pot" in game else ""
        parts.append(
            [
                f"Round {round_['number']}, stock {round_['stock_count']}{pot}",
                *pile_lines(round_["piles"]),
            ]
        )
    parts.append([f"{'>' if p['seat'] == on_turn else ' '} {_player(p)}" for p in game["players"]])
    if you and round_:
        drawn = drawn or you.get("drawn")
        drew = f" (you drew {drawn})" if drawn else ""
        parts.append([f"Your hand: {' '.join(you['hand']) or '-'}{drew}"])
    if you and you["legal_moves"]:
        requests = [*map(_request, you["legal_moves"]), *["undo"] * you["can_undo"]]
        parts.append(["Your moves:", *(f"  {request}" for request in requests)])
    else:
        parts.append([_status(game, names)])
    return joined(parts)


def score(shown: Json) -> str:
    names = [player["name"] for player in sorted(shown["standings"], key=lambda p: p["seat"])]
    parts = [
        [
            f"Round {result['number']}: {_names(result['winners'], names)} won",
            *(
                f"  {names[hand['seat']]}: {hand['penalty']} {' '.join(hand['cards'])}".rstrip()
                for hand in result["hands"]
            ),
        ]
        for result in shown["rounds"]
    ]
    parts.append(["Standings:", *(f"  {_player(player)}" for player in shown["standings"])])
    over = shown["status"] == "finished"
    return joined([*parts, [_status(shown, names) if over else "The game goes on."]])


def said(moves: Iterable[Json]) -> str:
    """Some moves in words."""
    return ", ".join(_MOVES[move["type"]].format_map(move) for move in moves)


def pile_lines(piles: list[Json]) -> list[str]:
    return [f"  {pile['name']:<10} {' '.join(pile['cards']) or '-'}" for pile in piles]


def position_parts(shown: Json, legal_moves: list[Json]) -> list[list[str]]:
    """The piles, the hand and the legal moves of a position that belongs to no game."""
    entries = [f"  {json.dumps(move, separators=(',', ':'))}" for move in legal_moves]
    return [
        pile_lines(shown["piles"]),
        [f"Your hand: {' '.join(shown['hand']) or '-'}"],
        ["Your moves:", *entries] if entries else [],
    ]


def _card_values(rules: Json) -> list[str]:
    if tuple(rules["penalties"]) == CLASSIC_PENALTIES:
        return []
    values = (f"{sign}={cost}" for sign, cost in zip(RANK_SIGNS, rules["penalties"], strict=True))
    return [f"Card values: {' '.join(values)}"]


def _sentence(event: Json, names: list[str]) -> str:
    kind, variety = event["type"], event.get("reason") or event.get("move")
    template = _SENTENCES.get(kind) or _SENTENCES.get(f"{kind} {variety}", "")
    who = names[event["seat"]] if "{who}" in template else ""
    winners = _names(event.get("winners", []), names)
    return template.format_map({**event, "who": who, "winners": winners})


def _player(player: Json) -> str:
    facts = [_count(player["card_count"], "card"), _count(player["points"], "point")]
    if "chips" in player:
        facts.append(_count(player["chips"], "chip"))
    if "bot" in player:
        facts.append(f"{player['bot']} bot")
    if player["resigned"]:
        facts.append("resigned")
    if not player["ready"]:
        facts.append("invited")
    return f"{player['name']}: {', '.join(facts)}"


def _request(move: Json) -> str:
    """The path and the body that make this move."""
    body = {name: value for name, value in move.items() if name != "type"}
    path: str = move["type"].replace("_", "-")
    return f"{path} {json.dumps(body, separators=(',', ':'))}" if body else path


def _status(game: Json, names: list[str]) -> str:
    if game["status"] == "playing":
        return f"It is {names[game['turn']['seat']]}'s turn."
    if game["status"] == "finished":
        return f"Game over: {_names(game['winners'], names) or 'nobody'} won."
    return "Waiting for the deal."


def _names(seats: list[int], names: list[str]) -> str:
    return " and ".join(names[seat] for seat in seats)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def joined(parts: list[list[str]]) -> str:
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"
