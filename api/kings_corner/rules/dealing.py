"""Who deals, the shuffle and the opening layout."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import islice
from random import Random

from kings_corner.frozen import replace
from kings_corner.refusal import Refusal
from kings_corner.rules.arrangement import Arrangement, check, open_cards
from kings_corner.rules.cards import DECK, KINGS, RANK, Card
from kings_corner.rules.chips import ante_up
from kings_corner.rules.game import MIN_PLAYERS, Game, Round, Turn
from kings_corner.rules.piles import PILE_NAMES, SIDES, Pile, Piles, first_empty_corner
from kings_corner.rules.scoring import deficit
from kings_corner.rules.step import Event, Step, happened
from kings_corner.rules.turns import start_turn

HAND_SIZE = 7


def deal(
    game: Game, chance: Random, stacked: Sequence[Card] = (), any_dealer: bool = False
) -> Step:
    """Start the next round, with the distinct `stacked` cards on top of the shuffled rest.

    With `any_dealer`, chance and not the order of seats decides who deals the first round.
    """
    _require_ready(game)
    dealer, cuts = _choose_dealer(game, chance, any_dealer)
    return happened(game, *cuts).then(start_round, dealer, *_shuffled(stacked, chance))


def deal_position(game: Game, chance: Random, arranged: Arrangement) -> Step:
    """Start the next round from a chosen position, or raise Impossible.

    Its deck is the hands, the piles, the stock and the cards that are out of play, in that order.
    The opening events say where each of those ends, so this round too is replayed from its deck.
    """
    _require_ready(game)
    count = len(game.players)
    check(arranged, game.rules, count)
    placed = open_cards(arranged)
    left = len(DECK) - len(placed)
    started = Event(
        type="round_started",
        round=next_round_number(game),
        seat=(arranged.on_turn - 1) % count,
        card_counts=[len(arranged.hands[seat]) for seat in range(count)],
        out_of_play=0 if arranged.stock_count is None else left - arranged.stock_count,
        drawn=arranged.drawn and game.rules.draw == "start",
    )
    layout = [
        Event(type="card_laid", card=card, to_pile=name)
        for name, pile in arranged.piles.items()
        for card in pile
    ]
    return start_position(game, started, layout, *_shuffled([*placed, *arranged.stock], chance))


def start_round(game: Game, dealer: int, deck: Sequence[Card], salt: str = "") -> Step:
    """All of an ordinary deal that is not left to chance."""
    cards, count = iter(deck), len(game.players)
    dealt = tuple(islice(cards, HAND_SIZE * count))
    piles, layout = _lay_out(cards, game.rules.kings_on_sides)
    first = (dealer + 1) % count
    hands = tuple(dealt[(seat - first) % count :: count] for seat in range(count))
    round_ = _new_round(game, dealer, hands, piles, tuple(cards), deck, salt)
    started = Event(type="round_started", round=round_.number, seat=dealer)
    return _begin(game, round_, started, layout)


def start_position(
    game: Game, started: Event, layout: Sequence[Event], deck: Sequence[Card], salt: str = ""
) -> Step:
    """All of a chosen position's deal that is not left to chance, from its opening events."""
    cards = iter(deck)
    hands = tuple(tuple(islice(cards, count)) for count in started["card_counts"])
    piles: dict[str, Pile] = dict.fromkeys(PILE_NAMES, ())
    for laid in layout:
        piles[laid["to_pile"]] += (next(cards),)
    rest = tuple(cards)
    stock_count = len(rest) - started["out_of_play"]
    round_ = _new_round(game, started["seat"], hands, piles, rest[:stock_count], deck, salt)
    turn = replace(round_.turn, drawn=started["drawn"])
    round_ = replace(round_, turn=turn, from_position=True, out_of_play=rest[stock_count:])
    return _begin(game, round_, started, layout)


def next_round_number(game: Game) -> int:
    return game.round.number + 1 if game.round else 1


def next_dealer(game: Game) -> int:
    """Who deals after the game's latest round."""
    seats = game.seats_from(game.dealt.dealer + 1)
    if game.rules.next_dealer == "loser":
        return max(seats, key=lambda seat: deficit(game, seat))
    return seats[0]


def _require_ready(game: Game) -> None:
    game.require_status("waiting", "between_rounds")
    if len(game.players) < MIN_PLAYERS:
        raise Refusal("not_enough_players", "A game needs at least two players.", min=MIN_PLAYERS)
    if seats := [seat for seat, player in enumerate(game.players) if not player.ready]:
        names = [game.players[seat].name for seat in seats]
        detail = f"Waiting for {' and '.join(names)} to accept."
        raise Refusal("not_ready", detail, seats=seats, names=names)


def _shuffled(top: Sequence[Card], chance: Random) -> tuple[list[Card], str]:
    """A deck that begins with `top`, and the salt for its commitment."""
    rest = [card for card in DECK if card not in top]
    chance.shuffle(rest)
    return [*top, *rest], f"{chance.getrandbits(128):032x}"


def _new_round(
    game: Game,
    dealer: int,
    hands: tuple[tuple[Card, ...], ...],
    piles: Piles,
    stock: tuple[Card, ...],
    deck: Sequence[Card],
    salt: str,
) -> Round:
    return Round(
        number=next_round_number(game),
        dealer=dealer,
        hands=hands,
        piles=piles,
        stock=stock,
        turn=Turn((dealer + 1) % len(hands)),
        deck=",".join(deck),
        salt=salt,
        deck_commitment=sha256(f"{salt}:{','.join(deck)}".encode()).hexdigest(),
    )


def _begin(game: Game, round_: Round, started: Event, layout: Sequence[Event]) -> Step:
    return (
        happened(replace(game, status="playing", round=round_), started)
        .then(ante_up)
        .then(happened, *layout)
        .then(start_turn)
    )


def _choose_dealer(game: Game, chance: Random, any_dealer: bool) -> tuple[int, list[Event]]:
    if game.round:
        return next_dealer(game), []
    starters = game.seats_from(0)
    if game.rules.first_player != "high_card":
        starters = [chance.choice(starters) if any_dealer else 0]
    cuts: list[Event] = []
    while len(starters) > 1:
        cut = dict(zip(starters, chance.sample(DECK, len(starters)), strict=True))
        cuts += [Event(type="card_cut", seat=seat, card=card) for seat, card in cut.items()]
        highest = max(RANK[card] for card in cut.values())
        starters = [seat for seat, card in cut.items() if RANK[card] == highest]
    return (starters[0] - 1) % len(game.players), cuts


def _lay_out(cards: Iterator[Card], kings_on_sides: bool) -> tuple[Piles, list[Event]]:
    piles: dict[str, Pile] = dict.fromkeys(PILE_NAMES, ())
    events = []
    for side in SIDES:
        while not piles[side]:
            card = next(cards)
            name = first_empty_corner(piles) if card in KINGS and not kings_on_sides else side
            piles[name] = (card,)
            events.append(Event(type="card_laid", card=card, to_pile=name))
    return piles, events
