"""/play's main journeys in a second engine. Playwright cannot drive a stock Firefox."""

import pytest

from tests.helpers.tools import program
from tests.kit.shell import KIT, run


@pytest.mark.parametrize("journey", ["bot", "friends", "strangers"])
def test_a_journey_works_in_firefox(instance, journey):
    firefox = program("firefox-esr", "firefox")
    said = run(program("node"), "firefox.mjs", firefox, instance.url, journey, cwd=KIT)
    assert "The journey is over" in said
