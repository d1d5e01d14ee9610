from contextlib import ExitStack, closing

import pytest

from tests.conftest import empty
from tests.support.instance import ForkedInstance


@pytest.fixture(scope="module")
def start_pair(either, tmp_path_factory):
    """Two instances for a whole module, on a Redis in which no earlier test's user still waits."""
    with ExitStack() as stack:

        def start(**chosen):
            empty(either)
            folder, chosen["redis_url"] = tmp_path_factory.mktemp("pair"), either.url
            return [stack.enter_context(closing(ForkedInstance(folder, **chosen))) for _ in (1, 2)]

        yield start


@pytest.fixture
def serve(serve, tmp_path, owned):
    """Forked, unless a test chooses the command or its environment."""

    def start(**chosen):
        if {"command", "env"}.isdisjoint(chosen):
            return owned(ForkedInstance(tmp_path, **chosen))
        return serve(**chosen)

    return start
