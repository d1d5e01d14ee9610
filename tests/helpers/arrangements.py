"""Positions as a request has them: written in one line, or made at random."""

from kings_corner.rules.cards import DECK, FITS_ON, KINGS
from kings_corner.rules.piles import CORNERS, PILE_NAMES
from tests.helpers.client import ok

# Aces take no card, so these sides offer no play.
DEAD_SIDES = {"north": "AC", "east": "AD", "south": "AH", "west": "AS"}


def piles(**named):
    return [{"name": name, "cards": cards.split()} for name, cards in named.items()]


def given(*hands, stock="", **fields):
    """Piles are named like the other fields. Sides that are not named hold aces."""
    named = DEAD_SIDES | {name: fields.pop(name) for name in PILE_NAMES if name in fields}
    return {
        "hands": [{"seat": seat, "cards": cards.split()} for seat, cards in enumerate(hands)],
        "piles": piles(**named),
        "stock": stock.split(),
        **fields,
    }


def started(api, position, players=None, **fields):
    """A seeded game whose first round has been dealt from the position."""
    count = len(position["hands"])
    match = api.create(players or count, **{"seed": "test", "max_players": count, **fields})
    ok(match.post(min(match.tokens), "deal", {"position": position}))
    return match


def random_position(chance, players, kings_on_sides=False):
    """Anything that the rules could hold: from a bare table to long piles, and huge hands."""
    cards, table = chance.sample(DECK, len(DECK)), {}
    for name in chance.sample(PILE_NAMES, chance.randint(0, 8)):
        allowed = KINGS if name in CORNERS else DECK if kings_on_sides else set(DECK) - KINGS
        fitting, pile = [card for card in cards if card in allowed], []
        while fitting and len(pile) < 12 and len(cards) > 12:
            cards.remove(fitting[0])
            pile.append(fitting[0])
            fitting = [c for c in cards if c in FITS_ON[pile[-1]] and chance.random() < 0.5]
        table[name] = " ".join(pile)
    most = chance.choice((2, min(8, len(cards) // players), len(cards) // players))
    hands = [[cards.pop() for _ in range(chance.randint(1, most))] for _ in range(players)]
    count = chance.choice((0, len(cards), chance.randint(0, len(cards))))
    return {
        "hands": chance.sample([{"seat": s, "cards": h} for s, h in enumerate(hands)], players),
        "piles": piles(**table),
        "stock": cards[: chance.randint(0, min(count, 3))],
        "stock_count": count,
        "on_turn": chance.randrange(players),
        "drawn": chance.random() < 0.5,
    }
