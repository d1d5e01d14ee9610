from random import Random

import gevent
import pytest
from hypothesis import given, settings

from kings_corner.bots import search
from kings_corner.bots.beliefs import KIND, beliefs
from kings_corner.bots.levels import LEVELS, choose
from kings_corner.games import autoplay
from kings_corner.games.autoplay import bot_moves
from kings_corner.rules.cards import DECK
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.moves import DRAW, END_TURN
from tests.helpers.clocks import slow_cpu
from tests.helpers.positions import after, dealt, hand, hidden_cards_rearranged, position, step
from tests.helpers.random_games import chances, games, states


def turn_of(level, game):
    return after(game, *choose(level, game.view(), Random(0)))


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_draws_before_it_plans(level):
    assert choose(level, position("KS", drawn=False).view(), Random(0)) == (DRAW,)


def test_easy_makes_any_legal_move():
    view = position("4C KS", north="5H", east="6C", must_play="none").view()
    assert {choose("easy", view, Random(seed))[0] for seed in range(99)} == set(legal_moves(view))


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_searching_bot_finds_the_order_that_goes_out(level):
    game = position("JD 10S 6C 9H", north="5H", east="7D")
    assert turn_of(level, game).status == "finished"


def test_medium_keeps_high_cards_among_equals():
    assert hand(turn_of("medium", position("JD 4C", north=""))) == "JD"


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_kings_are_shed_even_when_they_may_be_held(level):
    assert hand(turn_of(level, position("KS 9C KD 4C", preset="pagat", stock=""))) == "9C 4C"


def test_hard_does_not_pay_a_chip_to_hold_a_card():
    for seed in range(30):
        game = dealt(seed=seed, preset="pagat", scoring="chips").game
        if len(legal_moves(game.view())) > 1:
            assert turn_of("hard", game).pot == 0


def test_hard_minds_card_values_in_a_match_only():
    def kept(**options):
        games = (dealt(seed=seed, penalties=[99] + [1] * 12, **options).game for seed in range(60))
        return " ".join(hand(turn_of("hard", after(game, DRAW))) for game in games).count("A")

    assert kept(target_score=100) < kept() == kept(scoring="chips")


def test_hard_knows_that_an_opponent_lacks_what_they_would_have_had_to_play():
    game = position("2C", others=["QD 3H"], north="9H", stock="6C 6S 7C 7S 10C 10S JC JS")
    held = beliefs(after(game, END_TURN, DRAW, END_TURN).view()).held
    # Of the 47 cards that it cannot see, 44 are in the stock or out of play.
    only_by_the_next_draw = 1 - (1 - 1 / 44) ** 2
    assert held[KIND["8S"]] == pytest.approx(only_by_the_next_draw)
    assert held[KIND["8H"]] > held[KIND["8S"]]


def test_a_search_is_bounded_by_a_count_of_positions():
    cards = " ".join(card for card in DECK if card[:-1] in ("2", "4", "6", "7", "9", "10", "Q"))
    view = position(cards, north="", east="", south="JH", west="8S", preset="pagat").view()
    looked_at = []
    found = search.lines(view.rules, view.position, lambda: looked_at.append(1))
    assert search.MAX_POSITIONS / 2 < len(looked_at) <= search.MAX_POSITIONS + 200
    assert found[0].moves[-1] == END_TURN


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_thinking_bot_gives_way_to_the_workers_other_requests(level, monkeypatch):
    cards = " ".join(card for card in DECK if card[:-1] in ("2", "4", "6", "7", "9", "10", "Q"))
    game = position(cards, north="", east="", south="JH", west="8S", preset="pagat")
    monkeypatch.setattr(autoplay, "time", slow_cpu(gevent.sleep))  # a worker's sleep is gevent's
    thinking, turns = gevent.spawn(bot_moves, level, game, None), 0
    while not thinking.ready():
        gevent.sleep(1e-6)
        turns += 1
    assert thinking.get()[-1] == END_TURN
    assert turns > 100


@pytest.mark.parametrize("level", LEVELS)
@settings(max_examples=40)
@given(games, chances)
def test_bots_finish_every_mix_legally_and_cannot_see_hidden_cards(level, game, chance):
    def bot(state, chance):
        moves = bot_moves(level, state, "seed")
        rearranged = hidden_cards_rearranged(state, state.on_turn, chance)
        assert bot_moves(level, rearranged, "seed") == moves
        made = step(state, *moves)
        assert all(event.get("reason") != "missed_draw" for event in made.events)
        return made

    assert list(states(game, chance, bot))[-1].status == "finished"


def test_each_level_beats_the_one_below():
    """This only catches a broken bot. benchmarks/bots.py measures the margins."""

    def wins(stronger, weaker, deals):
        won = 0
        for seed in range(deals):
            for levels in ((stronger, weaker), (weaker, stronger)):
                game, chance = dealt(seed=seed).game, Random(seed)
                while game.status == "playing":
                    game = step(game, *choose(levels[game.on_turn], game.view(), chance)).game
                won += game.players[levels.index(stronger)].points == 0
        return won / (2 * deals)

    assert wins("medium", "easy", 100) > 0.68
    assert wins("hard", "medium", 200) > 0.55
