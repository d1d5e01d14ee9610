"""Makes the puzzles that ship with the package.

    python -m scripts.make_puzzles > api/kings_corner/puzzles/puzzles.txt

Each line has a seed of its own, so the same lines come out every time. Puzzles' IDs and the daily
order are permanent: to ship more, raise COUNT, which only adds lines.

A puzzle starts as a table from a game of random moves, with a random hand. Cards of the hand are
then swapped, one at a time, for as long as that makes it no easier, until it has its level.
"""

from collections.abc import Iterator
from itertools import count
from random import Random

from kings_corner.bots.going_out import can_go_out
from kings_corner.infra.ids import derived_id
from kings_corner.puzzles.catalog import LOOKAHEAD_MOVES, RULES, Puzzle
from kings_corner.rules.cards import DECK, KINGS, RANK
from kings_corner.rules.dealing import deal
from kings_corner.rules.game import Game, Player
from kings_corner.rules.legality import legal_moves, table_moves
from kings_corner.rules.moves import Position
from kings_corner.rules.piles import SIDES, Piles
from kings_corner.rules.terms import Level
from kings_corner.rules.turns import make_move
from scripts.puzzle_odds import chance, shape

COUNT = 1050
WEEK: tuple[Level, ...] = ("easy", "easy", "easy", "medium", "medium", "hard", "hard")
# The chance that random play goes out is above the first number, and at most the second.
CHANCES: dict[Level, tuple[float, float]] = {
    "easy": (0.1, 0.3),
    "medium": (0.03, 0.1),
    "hard": (0, 0.03),
}
CARDS: dict[Level, tuple[int, int]] = {"easy": (5, 7), "medium": (6, 9), "hard": (7, 12)}
SWAPS = 400  # after which a table is given up


def puzzles() -> Iterator[Puzzle]:
    made: set[str] = set()
    for number in count():
        luck, level = Random(f"puzzle {number}"), WEEK[number % len(WEEK)]
        while True:
            if position := _search(luck, level):
                id_ = derived_id(repr(min(shape(position), shape(position, swap_colours=True))))
                if id_ not in made:
                    break
        made.add(id_)
        yield Puzzle(id_, level, position)


def _search(luck: Random, level: Level) -> Position | None:
    piles, (above, most) = _table(luck), CHANCES[level]
    free = [c for c in DECK if c not in KINGS and all(c not in pile for pile in piles.values())]
    hand, best = luck.sample(free, luck.randint(*CARDS[level])), None
    for _ in range(SWAPS):
        swapped = list(hand)
        swapped[luck.randrange(len(hand))] = luck.choice([c for c in free if c not in hand])
        # The hand is sorted by rank, so that its order says nothing about the answer.
        position = Position(piles, tuple(sorted(swapped, key=lambda card: (-RANK[card], card))))
        if not can_go_out(RULES, position):
            hand = hand if best else swapped
            continue
        # It is rounded, because sums of floats differ in their last digit between Python versions.
        found = round(chance(shape(position), may_shift=True), 9)
        if above < found <= most and _is_enjoyable(position, level):
            return position
        if above < found <= (best or 1):
            hand, best = swapped, found
    return None


def _table(luck: Random) -> Piles:
    """The piles of a real game, after a few turns, with all four sides in use."""
    while True:
        game = deal(Game(RULES, players=(Player("", ""),) * 2), luck).game
        turns = luck.randint(2, 12)
        while game.status == "playing" and game.dealt.turn.number <= turns:
            game = make_move(game, luck.choice(legal_moves(game.view()))).game
        piles = game.dealt.piles
        if all(piles[side] for side in SIDES) and sum(map(len, piles.values())) <= 24:
            return piles


def _is_enjoyable(position: Position, level: Level) -> bool:
    """It needs a shift, and neither the length nor the order of its lookahead gives it away."""
    return (
        chance(shape(position), may_shift=False) == 0
        and _has_losing_line(position, LOOKAHEAD_MOVES)
        and not first_moves_go_out(position, shifts_first=False)
        and not (level == "hard" and first_moves_go_out(position, shifts_first=True))
    )


def _has_losing_line(position: Position, moves: int) -> bool:
    """Whether some line of that many moves is lost."""
    if moves == 0:
        return not can_go_out(RULES, position)
    following = map(position.after, table_moves(RULES, position))
    return any(_has_losing_line(each, moves - 1) for each in following)


def first_moves_go_out(position: Position, shifts_first: bool) -> bool:
    """Whether it is solved by always making the first listed move, or the first shift if any."""
    while moves := table_moves(RULES, position):
        shifts = (move for move in moves if shifts_first and move.type == "shift")
        position = position.after(next(shifts, moves[0]))
    return not position.hand


if __name__ == "__main__":
    for _, puzzle in zip(range(COUNT), puzzles(), strict=False):
        print(puzzle.line, flush=True)
