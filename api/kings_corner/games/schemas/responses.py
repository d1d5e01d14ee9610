"""Response bodies. `present` builds them; these schemas only describe them."""

from marshmallow.fields import Boolean, DateTime, Integer, List, String

from kings_corner.games.schemas.fields import BotLevel, GameStatus, PileName
from kings_corner.games.schemas.options import option_fields
from kings_corner.games.schemas.requests import Move
from kings_corner.http.fields import about, listed, many, one, optional
from kings_corner.http.schemas import Reply
from kings_corner.rules.step import EVENT_TYPES

TIME = "2026-12-25T11:00:00.000Z"
GAME_ID, _PLAYER_ID = "7m3kq9x2ht4c", "c5r8w1zd"
USER_ID = "guest_5d41402abc4b2a76b9719d911017c592"
_HASH = "9f2c4e0b7a1d83c65e4f90ab12cd34ef56a7b8c9d0e1f23456789abcdef01234"
_COMMITMENT = "SHA-256, in hex, of `salt:AS,10H,...`: the salt and the whole deck, top first."


def default_name_field() -> Boolean:
    return Boolean(**optional('True for a name that the service makes up, like "Player 2".', True))


def avatar_field() -> String:
    return String(**optional("The user's avatar, as it was when they sat down.", "owl"))


def tag_field() -> String:
    return String(**optional("The `tag` with which the game was made.", "blitz"))


class Rules(Reply):
    """The effective house rules. They can be sent back as RuleOptions."""

    class Meta(Reply.Meta):
        include = option_fields(complete=True)


class Player(Reply):
    """What everyone may know of a player."""

    id = String(**about("Stays the same for the whole game and its rematch.", _PLAYER_ID))
    seat = Integer(**about("The place in `players`, clockwise; fixed by the first deal.", 0))
    name = String(**about("Chosen by the player: show it as text, never as markup.", "Ada"))
    default_name = default_name_field()
    bot = BotLevel(**optional("A bot's level. Absent for a human.", "hard"))
    card_count = Integer(**about("Cards in hand.", 7))
    points = Integer(**about("The penalties of finished rounds. Fewer is better.", 0))
    chips = Integer(**optional("From the first deal of a chips game.", 40))
    resigned = Boolean(**about("Whether a bot has taken over this seat.", False))
    ready = Boolean(**about("False while the seat is kept for a user who has not accepted.", True))
    user_id = String(**optional("The seat's user. Never shown to spectators.", USER_ID))
    timeouts = Integer(
        **optional("How many turns in a row the clock has ended. At three, the player resigns.", 0)
    )
    bank_seconds = Integer(**optional("A human's time bank, as their last turn left it.", 300))
    rating = Integer(**optional("In a rated Game, their rating as it was at the deal.", 1500))
    avatar = avatar_field()


class Pile(Reply):
    """One place on the table."""

    name = PileName(**about("Where it lies.", "north"))
    kind = String(**about("`side` or `corner`.", "side"))
    cards = List(String(), **about("From the base, the highest, to the top.", ["9H", "8S"]))


class Round(Reply):
    """The table in the running round, or as the last one left it."""

    number = Integer(**about("Counts from 1.", 1))
    dealer = Integer(**about("The dealer's seat.", 1))
    stock_count = Integer(**about("Cards left to draw.", 33))
    cleared_count = Integer(**about("Complete piles that have left the table.", 0))
    piles = many(Pile, "All eight: the sides from north, then the corners from northeast.")
    deck_commitment = String(**about(_COMMITMENT, _HASH))
    from_position = Boolean(**optional("True if it started from a chosen position.", True))


class Turn(Reply):
    """Whose turn it is."""

    seat = Integer(**about("The seat on turn.", 0))
    must_draw = Boolean(**about("Whether the draw is due.", True))


class LookaheadStep(Reply):
    """A legal move, and where it leads."""

    move = one(Move, "Send it as it is.")
    next = Integer(
        **optional(
            "The index in `lookahead` of the position after this move. It is absent if the move "
            "ends the turn or goes out, and also if there is `more`.",
            1,
        )
    )
    clears = Boolean(**optional("True if it completes a pile, which leaves the table.", True))
    more = Boolean(**optional("True if the turn goes on, but beyond this lookahead.", True))


class LookaheadPosition(Reply):
    """A position that this turn can reach."""

    steps = many(LookaheadStep, "Exactly what `legal_moves` would be there, in that order.")
    running_out = Boolean(
        **optional(
            "True if one or two moves from here can lead beyond this lookahead. In a game, call "
            "`previewMoves` on getting here, and the answer arrives before the player needs it.",
            True,
        )
    )


class Preview(Reply):
    """What would follow some moves."""

    lookahead = many(
        LookaheadPosition,
        "The first position is the one after the moves. It is empty if they would end the turn.",
    )


class You(Reply):
    """What only the token's player sees."""

    player_id = String(**about("Your player's ID.", _PLAYER_ID))
    seat = Integer(**about("Your seat.", 0))
    hand = List(String(), **about("Your cards, in order of arrival.", ["8S", "QD", "10H"]))
    legal_moves = many(Move, "Exactly the moves that succeed now. Empty when you are not on turn.")
    can_undo = Boolean(**about("Whether `undo` succeeds now.", False))
    drawn = String(**optional("With `auto_draw`, during your turn: the card drawn for it.", "QD"))
    lookahead = many(
        LookaheadPosition,
        "The positions that the rest of your turn can reach, starting with the current one. It is "
        "present on your turn if you asked for it and no draw is due.",
        required=False,
    )


class Game(Reply):
    """A game as one player or a spectator sees it."""

    id = String(**about("The game's ID. Whoever has it may watch and join.", GAME_ID))
    version = Integer(**about("The `seq` of the latest event.", 12))
    status = GameStatus(**about("Where the game stands.", "playing"))
    rules = one(Rules, "The house rules.")
    max_players = Integer(**about("Seats in all.", 4))
    listed = Boolean(**about("Whether `listGames` shows it while a seat is free.", False))
    fixed_deal = Boolean(
        **about(
            "Whether the game has a seed, in which case its creator can know every card.", False
        )
    )
    turn_seconds = Integer(**optional("The time for each turn, if there is a clock.", 60))
    deadline = DateTime(
        **optional(
            "When the clock next acts. During a turn, this is when the player's time runs out, "
            "including their time bank. Between rounds, it is when the next round is dealt. In a "
            "waiting game, it is when a quick match's wait or a rematch's offer ends.",
            TIME,
        )
    )
    auto_deal = Boolean(**about("Whether it deals itself once all seats are ready.", False))
    quick_match = Boolean(**about("Whether `quickMatch` made it.", False))
    host = Integer(**optional("The lowest seat of a ready, unresigned human, if any.", 0))
    players = many(Player, "In seat order.")
    pot = Integer(**optional("Chips in the pot, from the first deal of a chips game.", 2))
    round = one(Round, "From the first deal on.", required=False)
    turn = one(Turn, "Only while playing.", required=False)
    you = one(You, "Only with the token of an unresigned player.", required=False)
    your_seat = Integer(**optional("The caller's seat, whether they have resigned or not.", 0))
    winners = List(Integer(), **about("The winning seats, once finished.", [0]))
    end_reason = String(**optional("`completed`, `last_player` or `abandoned`.", "completed"))
    rematch_id = String(**optional("The rematch's game ID, once there is one.", "d2v6n0s4yb8f"))
    created_at = DateTime(**about("When it was created.", TIME))
    ended_at = DateTime(**optional("When it finished.", TIME))
    expires_at = DateTime(**about("When it is deleted, unless it changes before.", TIME))
    bank_seconds = Integer(**optional("What each human's time bank starts at, if any.", 300))
    rated = Boolean(**optional("Whether its result changes the players' ratings.", False))
    unrated_reason = String(
        **optional(
            "Why a table that was rated while it waited was dealt unrated: `played_too_often`.",
            "played_too_often",
        )
    )
    tag = tag_field()
    is_rematch = Boolean(**optional("Whether it is a rematch, which any player may deal.", False))


class PlayerToken(Reply):
    """A human player's credential."""

    player_id = String(**about("The player's ID.", _PLAYER_ID))
    seat = Integer(**about("The player's seat as of this answer.", 0))
    token = String(**about("Secret: send it as `Authorization: Bearer <token>`.", "kc_example"))


class Admission(Reply):
    """The answer to creating or joining a game."""

    game = one(Game, "As the caller sees it. If no token was sent, as the first new human sees it.")
    tokens = many(
        PlayerToken, "One for each new human who is not a user. They are not shown again."
    )


class GamePage(Reply):
    """A page of the lobby, or of a user's games."""

    games = many(Game, "In the order that the operation describes.")
    next_cursor = String(**optional("Absent on the last page.", f"1798196400000-{GAME_ID}"))


class GameEvent(Reply):
    """A public fact. Its type decides which fields it has; ignore types that you do not know."""

    seq = Integer(**about("Counts from 1, without gaps.", 12))
    type = String(**about(f"One of {listed(EVENT_TYPES)}.", "card_played"))
    at = DateTime(**about("When it happened.", TIME))
    seat = Integer(**optional("Who acted; for `round_started`, the dealer.", 0))
    player_id = String(
        **optional("Who joined, accepted, left, resigned or was renamed.", _PLAYER_ID)
    )
    name = String(**optional("That player's name.", "Ada"))
    default_name = default_name_field()
    ready = Boolean(**optional("False if whoever joined is only invited.", False))
    round = Integer(**optional("The number of the round that started or ended.", 1))
    card = String(**optional("The card cut, laid, played, tucked or taken back.", "8S"))
    from_pile = PileName(**optional("The pile shifted or cleared.", "east"))
    to_pile = PileName(**optional("Where the card or the pile went.", "north"))
    count = Integer(**optional("Chips paid or won, or the cards in a shift taken back.", 1))
    move = String(**optional("What was taken back: a `play`, `shift` or `tuck`.", "play"))
    cards = List(String(), **optional("The complete pile, if the move had cleared one.", ["KS"]))
    reason = String(
        **optional(
            "Why a turn ended: `ended`, `missed_draw` or `timeout`. "
            "Why a round ended: `went_out` or `blocked`. "
            "Why the game ended: `completed`, `last_player` or `abandoned`. "
            "In `player_left`, why they left: `left`, `declined`, `removed` or `no_answer`.",
            "ended",
        )
    )
    winners = List(Integer(), **optional("The seats that won the round or the game.", [0]))
    game_id = String(**optional("The rematch's game ID.", "d2v6n0s4yb8f"))
    timed_out = Boolean(
        **optional(
            "For `round_ended` in a game with a clock: whether a timeout made the last move.", False
        )
    )
    card_counts = List(
        Integer(),
        **optional("For `round_started` from a position: each seat's cards, not seven.", [2, 1]),
    )
    out_of_play = Integer(
        **optional("With `card_counts`: how many of the 52 cards this round does not use.", 40)
    )
    drawn = Boolean(**optional("With `card_counts`: whether the first turn's draw is made.", True))


class MoveResult(Reply):
    """The answer to a deal, a move or a resignation."""

    game = one(Game, "As the caller now sees it.")
    events = many(GameEvent, "All that this request caused, bots' turns included.")
    drawn = String(
        **optional("The card that the caller drew. For `auto_draw` see `you.drawn`.", "QD")
    )


class EventPage(Reply):
    """A stretch of the log."""

    events = many(GameEvent, "Oldest first.")
    next_after = Integer(**about("The `after` for the next request.", 12))
    has_more = Boolean(**about("Whether later events exist already.", False))
    game = one(Game, "The current game, read together with the events.")


class FinalHand(Reply):
    """What a player held when a round ended."""

    seat = Integer(**about("The player's seat.", 1))
    cards = List(String(), **about("The cards left.", ["KS", "3D"]))
    penalty = Integer(**about("What they cost, by the `penalties` option.", 11))
    chips = Integer(**optional("The balance after the payout, in a chips game.", 38))


class RoundResult(Reply):
    """A finished round."""

    number = Integer(**about("Counts from 1.", 1))
    reason = String(**about("`went_out` or `blocked`.", "went_out"))
    winners = List(Integer(), **about("The seats with the lowest penalty.", [0]))
    losers = List(Integer(), **about("The seats with the highest penalty, unless they won.", [1]))
    hands = many(FinalHand, "In seat order.")
    deck = List(String(), **about("All 52 cards as they were dealt, top first.", ["8S", "KS"]))
    salt = String(**about("128 random bits, in hex.", _HASH[:32]))
    deck_commitment = String(**about(_COMMITMENT, _HASH))


class Score(Reply):
    """The totals, and every finished round."""

    scoring = String(**about("`points` or `chips`.", "points"))
    status = GameStatus(**about("Where the game stands.", "finished"))
    standings = many(Player, "Best first, resigned seats last.")
    pot = Integer(**optional("Chips in the pot, from the first deal of a chips game.", 0))
    rounds = many(RoundResult, "Oldest first.")
    winners = List(Integer(), **about("The game's winners, once finished.", [0]))
    losers = List(Integer(), **about("The game's losers, once finished.", [1]))
