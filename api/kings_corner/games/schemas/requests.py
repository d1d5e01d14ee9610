"""Request bodies and query strings. Each loads as the value that the service takes."""

from collections import Counter
from typing import Any

from marshmallow import ValidationError, fields, post_load

from kings_corner.games import hosting
from kings_corner.games.autoplay import Chosen
from kings_corner.games.playing import Batch
from kings_corner.games.schemas.fields import BotLevel, Card, Label, Name, PileName
from kings_corner.games.schemas.options import option_fields
from kings_corner.games.schemas.position import StartingPosition
from kings_corner.http.caller import MAX_USER_ID
from kings_corner.http.credentials import KEY_LENGTHS
from kings_corner.http.fields import (
    Boolean,
    Choice,
    Integer,
    Items,
    Length,
    QueryInteger,
    about,
    between,
    invalid,
    listed,
    many,
    one,
    optional,
)
from kings_corner.http.schemas import MAX_SEQ, Body, Query, Remembering
from kings_corner.refusal import WrongField
from kings_corner.rules import moves, options
from kings_corner.rules.cards import DECK
from kings_corner.rules.game import MAX_PLAYERS, MIN_PLAYERS

MAX_MOVES = 100
TURN_SECONDS = between(5, 7 * 24 * 3600)
_SPELLING = "Any case, `T` or `0` for ten, and suit symbols are taken too."


def bank_seconds_field() -> Integer:
    text = "Each human's extra time for the whole game. It is used when a turn's time runs out."
    return Integer(validate=between(1, 30 * 24 * 3600), **optional(text, 300))


class RuleOptions(Body):
    """House rules. Whatever is left out comes from the preset."""

    class Meta:
        include = option_fields(complete=False)

    @post_load
    def _rules(self, data: dict[str, Any], **_: Any) -> options.Rules:
        try:
            return options.house_rules(**data)
        except WrongField as error:
            raise ValidationError([error]) from None


class NewPlayer(Body):
    """A human or a bot to seat."""

    name = Name(**optional('In any script. By default an unused "Player N" or "Bot N".', "Ada"))
    bot = BotLevel(**optional("Makes this player a bot of that level.", "hard"))
    user_id = fields.String(
        validate=Length(1, MAX_USER_ID),
        **optional(
            "Invites this user: the seat is kept for them. Needs a user token.", "auth0|5f7c"
        ),
    )

    @post_load
    def _player(self, data: dict[str, Any], **_: Any) -> hosting.NewPlayer:
        if "bot" in data and "user_id" in data:
            raise invalid("conflict", "Must be left out for a bot.", "user_id", reason="bot")
        return hosting.NewPlayer(**data)


class NewGame(Body):
    """A game to create."""

    players = many(
        NewPlayer,
        "Seated in this order, with at least one human. By default one human.",
        required=False,
        validate=Length(max=MAX_PLAYERS),
    )
    max_players = Integer(
        validate=between(MIN_PLAYERS, MAX_PLAYERS), **optional("Seats in all; 4 by default.", 2)
    )
    rules = one(RuleOptions, "The classic game by default.", required=False)
    turn_seconds = Integer(
        validate=TURN_SECONDS,
        **optional("The time for each turn; no clock by default. Less than a game's lifetime.", 60),
    )
    listed = Boolean(**optional("Whether `listGames` shows the game; false by default.", False))
    auto_deal = Boolean(**optional("Deal as soon as all seats are taken and ready.", False))
    seed = fields.String(
        validate=Length(1, 200),
        **optional("For tests: makes every shuffle and bot move repeatable.", "test-1"),
    )
    bank_seconds = bank_seconds_field()
    tag = Label(**optional("Your own label, of `a-z0-9_-`, such as one of your modes.", "blitz"))

    @post_load
    def _game(self, data: dict[str, Any], **_: Any) -> hosting.NewGame:
        game = hosting.NewGame(**data)
        if all(player.bot for player in game.players):
            raise invalid("no_human", "Must include a human.", "players")
        if len(game.players) > game.max_players:
            message = f"Must be at most max_players, {game.max_players}."
            raise invalid("over_max_players", message, "players", max=game.max_players)
        users = [player.user_id for player in game.players if player.user_id]
        if len(set(users)) < len(users):
            raise invalid("user_twice", "Must not have the same user_id twice.", "players")
        if game.listed and game.seed is not None:
            message = "Must be false in a game with a seed."
            raise invalid("conflict", message, "listed", reason="seed")
        if game.bank_seconds and not game.turn_seconds:
            message = "Must be left out unless there is turn_seconds."
            raise invalid("conflict", message, "bank_seconds", reason="no_clock")
        return game


class DealOptions(Body):
    """How to deal. Usually `{}`."""

    deck = Items(
        Card(),
        validate=Length(max=len(DECK)),
        **optional(
            "For tests, by the host of a game with a seed: distinct cards for the top of the "
            "deck, top first. The rest are shuffled below them.",
            ["KS", "QH"],
        ),
    )

    position = one(
        StartingPosition,
        "In place of `deck`, and on the same terms: the round starts from this position.",
        required=False,
    )

    @post_load
    def _chosen(self, data: dict[str, Any], **_: Any) -> Chosen:
        deck = tuple(data.get("deck", ()))
        if deck and "position" in data:
            message = "Must be left out when there is a position."
            raise invalid("conflict", message, "deck", reason="position")
        if repeated := [card for card, count in Counter(deck).items() if count > 1]:
            message = f"Must not repeat {', '.join(repeated)}."
            raise invalid("repeated_cards", message, "deck", cards=repeated)
        chosen: Chosen = data.get("position", deck)
        return chosen


class CardPlay(Remembering, Body):
    """A card to play from the hand."""

    card = Card(**about(f"The card. {_SPELLING}", "8S"))
    to_pile = PileName(
        **optional(
            "By default the first pile that takes the card. Empty sides are tried last.", "north"
        )
    )


class PileShift(Remembering, Body):
    """A side pile to move, whole, onto another pile."""

    from_pile = PileName(**about("The side pile to move.", "north"))
    to_pile = PileName(**about("The pile whose top its base fits.", "east"))


class CardTuck(Remembering, Body):
    """A card to put under a side pile."""

    card = Card(**about(f"The card that becomes the base. {_SPELLING}", "10H"))
    to_pile = PileName(**about("The side pile whose base fits on it.", "north"))


# For each type of move: the fields that it needs, and those that it may have besides.
_MOVE_FIELDS: dict[str, tuple[set[str], set[str]]] = {
    "play": ({"card"}, {"to_pile"}),
    "shift": ({"from_pile", "to_pile"}, set()),
    "tuck": ({"card", "to_pile"}, set()),
}


class Move(Remembering, Body):
    """One move. Any of `you.legal_moves` can be sent back as it is."""

    type = Choice(moves.MOVE_TYPES, **about(f"One of {listed(moves.MOVE_TYPES)}.", "play"))
    card = Card(**optional("For a play or a tuck.", "8S"))
    from_pile = PileName(**optional("For a shift.", "east"))
    to_pile = PileName(**optional("For a shift or a tuck, and if you like for a play.", "north"))

    @post_load
    def _move(self, data: dict[str, Any], **_: Any) -> moves.Move:
        kind = data["type"]
        needed, allowed = _MOVE_FIELDS.get(kind, (set(), set()))
        errors = [
            WrongField(name, "required_for_move", f"Must be given for {kind}.", move=kind)
            for name in needed - set(data)
        ] + [
            WrongField(name, "not_for_move", f"Must be left out for {kind}.", move=kind)
            for name in set(data) - needed - allowed - {"type"}
        ]
        if errors:
            raise ValidationError(errors)
        return moves.Move(**data)


class MoveList(Body):
    """Moves of one turn, in order."""

    moves = many(
        Move,
        "A `draw` must be the only move, and `end_turn` the last.",
        validate=Length(1, MAX_MOVES),
    )
    after_key = fields.String(
        load_only=True,
        validate=Length(max=KEY_LENGTHS[1]),
        **optional(
            "Refuse the moves (`stale_version`) unless your request with this `Idempotency-Key` "
            "has been carried out.",
            "0b1f6c1e-7a52-4c0d-9d3b-58e2f4a6c917",
        ),
    )

    @post_load
    def _batch(self, data: dict[str, Any], **_: Any) -> Batch:
        return Batch(_in_order(data["moves"]), data.get("after_key"))


class MovesSoFar(Body):
    """The moves that a player has chosen in this turn and not yet sent."""

    moves = many(Move, "In order. By default none.", required=False, validate=Length(max=MAX_MOVES))

    @post_load
    def _moves(self, data: dict[str, Any], **_: Any) -> Any:
        return _in_order(data.get("moves", []))


def _in_order(batch: list[moves.Move]) -> list[moves.Move]:
    for index, move in enumerate(batch):
        # A batch that could fail after drawing would show the top of the stock for free.
        if move.type == "draw" and len(batch) > 1:
            raise invalid("draw_not_alone", "A draw must be the only move.", f"moves.{index}.type")
        if move.type == "end_turn" and index < len(batch) - 1:
            raise invalid("end_not_last", "end_turn must be the last move.", f"moves.{index}.type")
    return batch


class _AfterQuery(Remembering, Query):
    after = QueryInteger(
        validate=between(0, MAX_SEQ), **optional("The last `seq` that you have; 0 by default.", 0)
    )


class StreamQuery(_AfterQuery):
    with_game = fields.Boolean(**optional("Also send the game, as events named `game`.", True))


class EventQuery(_AfterQuery):
    limit = QueryInteger(
        validate=between(1, 1000), **optional("The most events to return; 200 by default.", 200)
    )
    wait = QueryInteger(
        validate=between(0, 30), **optional("Seconds to wait for an event; 0 by default.", 0)
    )
