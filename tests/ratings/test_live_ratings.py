"""Rated games on real instances, while a shard is away and a worker dies."""

import signal
from itertools import count

import pytest

from kings_corner.ratings.store.board import KEY
from kings_corner.users.store.keys import user_key
from tests.helpers.client import ok
from tests.helpers.ratings import board, changes, rated_game, rating
from tests.helpers.redis_servers import Cluster, frozen
from tests.helpers.tools import at_once, eventually
from tests.helpers.users import SECRET, User


@pytest.mark.parametrize("lost", ["a user's", "the board's"])
def test_a_change_counts_once_although_a_shard_is_away_and_the_worker_dies(
    tmp_path, owned, serve, lost
):
    cluster = owned(Cluster(tmp_path / "cluster", cluster_require_full_coverage="no"))
    settings = {"redis_url": cluster.url, "jwt_secret": SECRET, "rate_limit": "off"}
    dying, living = at_once(2, lambda _: serve(**settings))
    subs = map(str, count())

    def user(is_wanted):
        sub = next(sub for sub in subs if is_wanted(cluster.owner(user_key(sub, "rating"))))
        fields = {"id": f"{int(sub):010}", "value": 150_000, "games": 9, "played_at": 0}
        cluster.owner(key := user_key(sub, "rating")).client.hset(key, mapping=fields)
        return User(living.api, sub)

    def game_elsewhere():
        ada = user(lambda shard: (shard is away) == (lost == "a user's"))
        bo = user(lambda shard: shard is not away)
        return cluster.holder(match := rated_game(ada, bo)) is not away and (ada, bo, match)

    others = [shard for shard in cluster.primaries if shard is not cluster.owner(KEY)]
    away = others[0] if lost == "a user's" else cluster.owner(KEY)
    ada, bo, match = eventually(game_elsewhere)
    with frozen(away):
        ok(match.via(dying.api).post(1, "resign"))
        dying.stop(signal.SIGKILL)
        eventually(lambda: rating(bo) == (1496, 10), 40)
    eventually(lambda: bo.get("/v1/leaderboard").is_success and len(board(bo)) == 2, 40)
    assert board(bo) == [(1, "Player", 1504), (2, "Player", 1496)]
    assert eventually(lambda: ada.get("/v1/me/results").is_success and changes(ada)) == [4]
