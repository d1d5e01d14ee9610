"""The bodies of a replay and a review."""

from marshmallow.fields import Boolean, Float, Integer, List, String

from kings_corner.games.schemas.fields import BotLevel
from kings_corner.games.schemas.requests import Move
from kings_corner.games.schemas.responses import Pile, Rules, default_name_field
from kings_corner.http.fields import QueryInteger, about, between, many, one, optional
from kings_corner.http.schemas import MAX_SEQ, Query, Reply


class RoundQuery(Query):
    round = QueryInteger(
        validate=between(1, MAX_SEQ),
        **optional("The round's number. By default the latest that you may see.", 1),
    )


class ReplayPlayer(Reply):
    """Who sat in a round."""

    id = String(**about("The player's ID.", "c5r8w1zd"))
    seat = Integer(**about("The place in `players`.", 0))
    name = String(**about("Chosen by the player: show it as text, never as markup.", "Ada"))
    default_name = default_name_field()
    bot = BotLevel(**optional("A bot's level. Absent for a human.", "hard"))


class OpenHand(Reply):
    """A hand, face up."""

    seat = Integer(**about("Whose it is.", 0))
    cards = List(String(), **about("In the order in which the player got them.", ["8S", "QD"]))


class ReplayFrame(Reply):
    """The table as it was dealt, or after a move."""

    seq = Integer(**about("The `seq` of the last event that this frame includes.", 12))
    seat = Integer(**optional("Who moved.", 0))
    move = one(Move, "What they did. A turn that was lost is an `end_turn`.", required=False)
    drawn = String(**optional("The card that the move drew.", "QD"))
    hands = many(OpenHand, "In seat order.")
    piles = many(Pile, "All eight, as in a Round.")
    stock_count = Integer(**about("Cards left to draw.", 33))


class Replay(Reply):
    """A round that is over, with every hand open."""

    round = Integer(**about("Counts from 1.", 1))
    round_count = Integer(**optional("How many of the game's rounds are over.", 1))
    dealer = Integer(**about("The dealer's seat.", 1))
    rules = one(Rules, "The house rules.")
    players = many(ReplayPlayer, "In seat order.")
    frames = many(ReplayFrame, "The deal, and then each move that was not taken back.")


class TurnReview(Reply):
    """One turn, judged on what its player could see."""

    frame = Integer(**about("The replay's frame at which the turn began, after its draw.", 1))
    moves = many(Move, "What was played from there.")
    best_moves = many(Move, "The best moves found, or the player's own if those are as good.")
    win_chance = Float(**about("The chance of winning the round after `moves`, from 0 to 1.", 0.41))
    best_win_chance = Float(**about("The chance of winning the round after `best_moves`.", 0.5))
    verdict = String(
        **about(
            "`good` if the turn lost less than 0.03 of the chance of winning, `inaccuracy` from "
            "0.03, `mistake` from 0.07 and `blunder` from 0.15. It is `forced` if no choice "
            "mattered, and `not_played` if the clock or a stand-in moved, or the turn was lost.",
            "mistake",
        )
    )
    could_go_out = Boolean(
        **about("Whether the hand could have been emptied. This is exact, not an estimate.", False)
    )


class SeatReview(Reply):
    """One player's round."""

    seat = Integer(**about("The player's seat.", 0))
    chance_lost = Float(
        **about("`best_win_chance` minus `win_chance`, summed over the player's turns.", 0.09)
    )
    turns = many(TurnReview, "The player's turns that were played to their end, in order.")


class Review(Reply):
    """What the hard bot makes of a round."""

    round = Integer(**about("Counts from 1.", 1))
    round_count = Integer(**optional("How many of the game's rounds are over.", 1))
    seats = many(SeatReview, "In seat order.")
