"""The inputs to the hard bot's network: numbers that describe the position that a line leaves.

Each row of a network's weights has one weight for each feature, in the order of `named_features`.
The divisors only bring the numbers near to 1. The networks are fitted to exactly these features, so
run benchmarks/fit_hard_bot.py after any change.

Cards are given as kinds (see `beliefs.py`): kind k fits on kind k + 2, the card "above" it. A
pile's base is its bottom card, which must fit somewhere for the pile to be shifted.
"""

from math import log
from operator import mul

from kings_corner.bots.beliefs import KIND, KINDS, Beliefs
from kings_corner.rules.moves import Position
from kings_corner.rules.piles import CORNERS, SIDES
from kings_corner.rules.view import View

_ACES, _QUEENS, _KINGS = 2, 24, 26  # the lower of each rank's two kinds
_FAR = 20  # the gap of a kind that no available cards can make fit; more than any run's length

Features = dict[str, float]


def features(view: View, known: Beliefs, position: Position) -> list[float]:
    return list(named_features(view, known, position).values())


def named_features(view: View, known: Beliefs, position: Position) -> Features:
    piles = position.piles
    tops = [KIND[pile[-1]] for pile in piles.values() if pile]
    bases = [KIND[pile[0]] for name in SIDES if (pile := piles[name])]
    side_tops = [KIND[pile[-1]] for name in SIDES if (pile := piles[name])]
    hand = [KIND[card] for card in position.hand]

    # For each kind, `gap` is how many cards must be played before it fits, and `opened` is the
    # chance that the next player plays all of those. A king needs none.
    gap, opened = [_FAR] * KINDS, [0.0] * KINDS
    for kind in range(_KINGS + 1, _ACES - 1, -1):
        above = kind + 2
        if kind >= _KINGS or above in tops:
            gap[kind], opened[kind] = 0, 1.0
        elif known.unseen[above] or above in hand:
            gap[kind], opened[kind] = gap[above] + 1, opened[above] * known.held[above]

    named = _counts_and_rules(view, len(hand))
    named |= _table(known, tops, bases, side_tops, hand, gap, opened)
    named |= _hand(known, bases, hand, gap, opened)
    named["corners_in_use"] = sum(bool(piles[corner]) for corner in CORNERS) / 2
    if len(view.card_counts) > 2:
        named |= _several_opponents(view, known, tops, bases, hand)
    return named


def _counts_and_rules(view: View, own_cards: int) -> Features:
    counts = view.card_counts
    next_player_cards = counts[(view.seat + 1) % len(counts)]
    fewest_cards = min(count for seat, count in enumerate(counts) if seat != view.seat)
    return {
        "inverse_own_cards": 1 / own_cards,
        "own_cards": min(own_cards, 12) / 5,
        "inverse_next_player_cards": 1 / next_player_cards,
        "next_player_cards": min(next_player_cards, 12) / 5,
        "inverse_fewest_opponent_cards": 1 / fewest_cards,
        "players_beyond_two": len(counts) - 2,
        "stock_cards": view.stock_count / 20,
        "draws_at_end_of_turn": view.rules.draw == "end",
        "may_hold_cards_back": view.rules.must_play != "all",
        "may_tuck": view.rules.tuck,
    }


def _table(
    known: Beliefs,
    tops: list[int],
    bases: list[int],
    side_tops: list[int],
    hand: list[int],
    gap: list[int],
    opened: list[float],
) -> Features:
    """What the table offers: cards that fit, and shifts, each of which frees a side."""
    unseen, held = known
    below_king = range(_KINGS)
    fitting = {top - 2 for top in tops}
    nothing_fits = 1.0
    for kind in fitting:
        nothing_fits *= 1 - held[kind]
    base_gaps = [gap[base] for base in bases]
    shift_enablers = {base + 2 for base in bases if gap[base] == 1}  # playing one allows a shift
    return {
        "next_player_has_no_fit": nothing_fits,
        "next_player_expected_plays": sum(held[kind] * opened[kind] for kind in below_king),
        "next_player_kinds_that_fit": sum(held[kind] for kind in below_king if gap[kind] == 0),
        "next_player_kinds_one_away": sum(held[kind] for kind in below_king if gap[kind] == 1),
        "next_player_kinds_two_away": sum(held[kind] for kind in below_king if gap[kind] == 2),
        "next_player_kinds_stuck": sum(held[kind] for kind in below_king if gap[kind] >= _FAR) / 2,
        "unseen_cards_that_fit": sum(unseen[kind] for kind in fitting) / 5,
        "unseen_kings": sum(unseen[_KINGS:]) / 2,
        "empty_sides": len(SIDES) - len(bases),
        "shifts_available": len({base for base in bases if gap[base] == 0}),
        "shifts_next_player_opens": sum(opened[base] for base in bases if gap[base]),
        "unseen_shift_enablers": sum(unseen[kind] for kind in shift_enablers) / 2,
        "own_shift_enablers": sum(kind in hand for kind in shift_enablers),
        "bases_two_away": base_gaps.count(2),
        "bases_stuck": sum(cards >= _FAR for cards in base_gaps) / 2,
        "bases_that_fit_on_own_cards": sum(base + 2 in hand for base in bases),
        "sides_ending_in_an_ace": sum(top < _ACES + 2 for top in side_tops) / 2,
        "total_height_of_bases": sum(bases) / 50,
        "total_height_of_side_tops": sum(side_tops) / 50,
    }


def _hand(
    known: Beliefs, bases: list[int], hand: list[int], gap: list[int], opened: list[float]
) -> Features:
    """How soon the player's own cards can be played.

    A run in the hand can be played all at once, so what counts is its highest card, or "head".
    """
    unseen, held = known
    heads = list(hand)
    for kind in hand:
        if kind - 2 in heads:
            heads.remove(kind - 2)
    head_gaps = [gap[kind] for kind in heads]
    waiting = [kind for kind in heads if gap[kind]]  # the heads that do not fit yet
    run_ends = [kind for kind in hand if kind - 2 not in hand]
    longest_run = 0
    for head in heads:
        length = 1
        while head - 2 * length in hand:
            length += 1
        longest_run = max(longest_run, length)
    return {
        "runs": min(len(heads), 9) / 3,
        "inverse_runs": 1 / len(heads),
        "longest_run": longest_run / 2,
        "all_heads_fit": not waiting,
        "heads_that_fit": head_gaps.count(0),
        "heads_one_away": head_gaps.count(1),
        "heads_two_away": head_gaps.count(2),
        "heads_stuck": sum(cards >= _FAR for cards in head_gaps) / 2,
        "heads_next_player_opens": sum(opened[kind] for kind in waiting),
        "unseen_above_heads_one_away": sum(unseen[k + 2] for k in waiting if gap[k] == 1) / 2,
        "unseen_above_waiting_heads": sum(unseen[kind + 2] for kind in waiting) / 4,
        "next_player_above_waiting_heads": sum(held[kind + 2] for kind in waiting),
        "waiting_heads_with_no_unseen_above": sum(not unseen[kind + 2] for kind in waiting),
        "unseen_below_run_ends": sum(unseen[kind - 2] for kind in run_ends) / 4,
        "heads_next_player_also_has": sum(held[kind] for kind in heads),
        "heads_of_same_kind_as_a_base": sum(kind in bases for kind in heads),
        "heads_queen_or_king": sum(kind >= _QUEENS for kind in heads),
        "heads_ace": sum(kind < _ACES + 2 for kind in heads),
        "duplicate_kinds": len(hand) - len(set(hand)),
        "mean_height_of_heads": sum(heads) / len(heads) / 14,
        "height_of_lowest_head": min(heads) / 14,
    }


def _several_opponents(
    view: View, known: Beliefs, tops: list[int], bases: list[int], hand: list[int]
) -> Features:
    """What two or more opponents are likely to do between them before the player's next turn."""
    others = view.card_counts[view.seat + 1 :] + view.card_counts[: view.seat]  # in turn order
    # The chance that an unseen card is still in the stock after each opponent has drawn once.
    undrawn = max(view.stock_count - len(others), 0) / (view.stock_count + sum(others))
    # For each kind, `held` is the chance that some opponent has one, and `opened` is the chance
    # that it fits already or that the opponents play the cards that make it fit.
    held = [1 - undrawn**count for count in known.unseen]
    opened = [1.0] * KINDS
    for kind in range(_KINGS - 1, _ACES - 1, -1):
        if kind + 2 not in tops:
            opened[kind] = opened[kind + 2] * held[kind + 2]
    heads = [kind for kind in set(hand) if kind + 2 not in hand]
    # An opponent who has the same kind as a head is taken to fill its place half of the time.
    head_chances = [opened[kind] * (1 - held[kind] / 2) for kind in heads]
    return {
        "log_opponents": log(len(others)),
        "inverse_second_opponent_cards": 1 / others[1],
        "inverse_last_opponent_cards": 1 / others[-1],
        "total_inverse_opponent_cards": sum(1 / count for count in others),
        "unseen_share_left_in_stock": undrawn,
        "stock_is_empty": not view.stock_count,
        "heads_expected_to_fit": sum(head_chances),
        "worst_chance_of_a_head": min(head_chances),
        "uncontested_heads_opened": sum(opened[kind] for kind in heads if not held[kind]),
        "shifts_opponents_open": sum(opened[base] for base in bases) / 2,
        "share_of_opponent_cards_opened": sum(map(mul, opened, known.unseen)) / sum(others),
    }
