"""Whole games of random moves, for tests of what holds in every game."""

from random import Random

import pytest
from hypothesis import strategies as st

from kings_corner.rules.dealing import deal
from kings_corner.rules.legality import legal_moves
from tests.helpers.positions import option_mixes, seated, step

games = st.builds(
    lambda count, options: seated(count, **options),
    st.integers(2, 6),
    st.just({}) | option_mixes() | option_mixes(),
)
chances = st.builds(Random, st.integers(0, 2**32))
MAX_STEPS = 3 * 600  # far more than three rounds can take


def at_random(game, chance):
    return step(game, chance.choice(legal_moves(game.view())))


def states(game, chance, policy=at_random):
    for _ in range(MAX_STEPS):
        game = (policy if game.status == "playing" else deal)(game, chance).game
        yield game
        if game.status == "finished":
            return
    pytest.fail("the game does not end")
