from tests.store.conftest import everything, games, keys, redis, run_down  # noqa: F401
from tests.users.conftest import ada, api, bo, hasty, unheard  # noqa: F401
