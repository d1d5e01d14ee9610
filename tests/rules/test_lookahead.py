"""The rest of a turn as a graph."""

from hypothesis import given, settings

from kings_corner.rules.cards import DECK
from kings_corner.rules.legality import legal_moves
from kings_corner.rules.lookahead import Way, look_ahead, running_out
from kings_corner.rules.moves import END_TURN, play, shift
from tests.helpers.positions import TO_THE_TWO, happenings, position, step
from tests.helpers.random_games import chances, games, states

SIDES = {"east": "7H", "south": "7D", "west": "JD"}


def graph_of(game):
    return look_ahead(game.rules, game.view().position)


def likeness(game):
    piles, hand, shifted = game.view().position
    return *piles.items(), hand, game.rules.tuck and shifted


def assert_true_to_the_rules(game):
    """Each way is played, as the end of a batch that starts from `game`."""
    graph, paths, reached, beyond = graph_of(game), {0: ()}, {0: game}, set()
    for number, ways in enumerate(graph):
        assert [way.move for way in ways] == legal_moves(reached[number].view())
        for move, following, clears, more in ways:
            made = step(game, *paths[number], move)
            assert clears == ("pile_cleared" in happenings(step(reached[number], move)))
            assert more == (following is None and made.game.on_turn == game.on_turn)
            if made.game.on_turn != game.on_turn:
                assert following is None
            elif following is None:
                beyond.add(likeness(made.game))
            else:
                assert following <= len(paths)  # so numbered breadth first
                paths.setdefault(following, (*paths[number], move))
                assert likeness(reached.setdefault(following, made.game)) == likeness(made.game)
    within = set(map(likeness, reached.values()))
    assert (len(within), within & beyond) == (len(graph), set())
    assert len(graph) <= 50
    assert sum(map(len, graph[:-1])) < 500
    assert not beyond or len(graph) == 50 or sum(map(len, graph)) >= 500
    return graph


@settings(max_examples=40)
@given(games, chances)
def test_the_graph_is_true_to_the_rules(game, chance):
    for state in states(game, chance):
        if state.status == "playing" and not state.view().must_draw and chance.random() < 0.12:
            assert_true_to_the_rules(state)


def test_a_run_is_a_chain_and_going_out_leads_nowhere():
    first, second = play("2H", "north"), play("AS", "north")
    assert graph_of(position("2H AS 9C", north="3C", **SIDES)) == [
        [Way(first, 1)],
        [Way(second, 2)],
        [Way(END_TURN)],
    ]
    assert graph_of(position("2H", north="3C", **SIDES)) == [[Way(first)]]


def test_a_play_or_a_shift_that_completes_a_pile_clears():
    ways = assert_true_to_the_rules(position("AS 9C", northeast=TO_THE_TWO))[0]
    clearing = {play("AS", "northeast"), shift("north", "northeast"), shift("west", "northeast")}
    assert {way.move for way in ways if way.clears} == clearing


def test_having_shifted_makes_another_position_only_where_it_allows_a_tuck():
    sizes = [
        len(assert_true_to_the_rules(position("5H JD", north="", east="6C", tuck=tuck)))
        for tuck in (False, True)
    ]
    assert sizes[0] < sizes[1]


def test_it_ends_at_50_positions_or_500_steps():
    deep = position("KS KH KD KC 9C", preset="pagat")
    assert len(assert_true_to_the_rules(deep)) == 50
    wide = position(" ".join(DECK[:30]), north="", east="", south="", west="", preset="pagat")
    assert len(assert_true_to_the_rules(wide)) < 10


def test_a_step_that_leads_beyond_the_graph_still_clears():
    held = " ".join([card for card in DECK if card not in TO_THE_TWO.split()][:30])
    empty = dict.fromkeys(("north", "east", "south", "west"), "")
    graph = assert_true_to_the_rules(position(held, northeast=TO_THE_TWO, preset="pagat", **empty))
    assert any(way.clears and way.next is None for way in graph[-1])


def test_a_graph_is_running_out_within_two_moves_of_its_edge():
    game = position("6H 5S 4H 3S 2H 9C", north="7C", east="AD", south="AH", west="AS")
    start = game.view().position
    cut = look_ahead(game.rules, start, depth=3)
    line = [0]
    for card in ("6H", "5S", "4H"):
        line += [way.next for way in cut[line[-1]] if way.move == play(card, "north")]
    assert [number in running_out(cut) for number in line] == [False, False, True, True]
    assert running_out(look_ahead(game.rules, start, depth=0)) == {0}
    assert running_out(graph_of(position("2H AS 9C", north="3C", **SIDES))) == set()
