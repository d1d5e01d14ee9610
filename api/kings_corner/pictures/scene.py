"""What a picture of a table shows.

A scene is made from a response body and never from a `Game`, so it cannot hold a card that the
caller would not be sent.
"""

from collections.abc import Sequence
from typing import NamedTuple

from kings_corner.http.replies import Json
from kings_corner.pictures.lettering import drawable
from kings_corner.rules.cards import Card


class Seat(NamedTuple):
    name: str
    card_count: int | None = None  # None before the deal
    note: str = ""
    is_on_turn: bool = False
    is_winner: bool = False


class Hand(NamedTuple):
    name: str  # empty if there is no player
    cards: Sequence[Card]


class Scene(NamedTuple):
    seats: Sequence[Seat]
    piles: dict[str, Sequence[Card]]
    stock_count: int | None  # None if there is no stock to show
    hands: Sequence[Hand]


def of_game(game: Json) -> Scene:
    round_, on_turn = game.get("round"), game.get("turn", {}).get("seat")
    seats = [
        Seat(_name(p), round_ and p["card_count"], _note(p), n == on_turn, n in game["winners"])
        for n, p in enumerate(game["players"])
    ]
    if not round_:
        return Scene(seats, {}, None, [])
    hands = [Hand(seats[you["seat"]].name, you["hand"])] if (you := game.get("you")) else []
    return Scene(seats, _piles(round_), round_["stock_count"], hands)


def of_frame(replay: Json, frame: Json) -> Scene:
    """The seat that made the frame's move is the one that is marked."""
    players = zip(replay["players"], frame["hands"], strict=True)
    hands = [Hand(_name(player), hand["cards"]) for player, hand in players]
    seats = [
        Seat(name, len(cards), is_on_turn=seat == frame.get("seat"), is_winner=not cards)
        for seat, (name, cards) in enumerate(hands)
    ]
    return Scene(seats, _piles(frame), frame["stock_count"], hands)


def of_position(position: Json) -> Scene:
    """One hand and the piles, as in a puzzle."""
    return Scene([], _piles(position), None, [Hand("", position["hand"])])


def _name(player: Json) -> str:
    return drawable(player["name"]) or f"Seat {player['seat'] + 1}"


def _note(player: Json) -> str:
    if player["resigned"] or not player["ready"]:
        return "resigned" if player["resigned"] else "invited"
    if "chips" in player:
        return f"{player['chips']} chip{'s' * (player['chips'] != 1)}"
    return f"{player['points']} point{'s' * (player['points'] != 1)}" if player["points"] else ""


def _piles(holder: Json) -> dict[str, Sequence[Card]]:
    return {pile["name"]: pile["cards"] for pile in holder["piles"]}
