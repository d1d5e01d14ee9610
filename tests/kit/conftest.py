from contextlib import closing

import pytest

from tests.kit.shell import ADMIN_KEY
from tests.support.instance import Instance


@pytest.fixture(scope="module")
def instance(single, tmp_path_factory):
    folder = tmp_path_factory.mktemp("instance")
    with closing(
        Instance(folder, redis_url=single.url, rate_limit="off", admin_keys=ADMIN_KEY)
    ) as running:
        yield running
