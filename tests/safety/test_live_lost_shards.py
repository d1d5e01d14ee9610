"""Blocks, bans and erasure, while a shard of a cluster is really away."""

from itertools import count

from kings_corner.users.store.seat_index import index_key
from tests.helpers.client import Match, code, ok
from tests.helpers.meetings import ban
from tests.helpers.redis_servers import Cluster, frozen
from tests.helpers.tools import eventually
from tests.helpers.users import ADMIN, SECRET, User

SETTINGS = {"admin_keys": ADMIN, "jwt_secret": SECRET, "rate_limit": "off"}


def test_a_block_holds_while_the_blockers_shard_is_away(tmp_path, owned, serve):
    cluster = owned(Cluster(tmp_path / "cluster", cluster_require_full_coverage="no"))
    api = serve(redis_url=cluster.url, **SETTINGS).api
    ada = User(api)
    away = cluster.owner(index_key(ada.id))
    pest, bo, cy = (
        eventually(lambda: cluster.owner(index_key((user := User(api)).id)) is not away and user)
        for _ in range(3)
    )
    ok(ada.block(pest))
    ok(bo.block(pest))
    ok(cy.block(ada))
    for seconds in count(60):
        match = Match(api, ada.quick(turn_seconds=seconds)["id"], {})
        if cluster.holder(match) is not away:
            break
    with frozen(away):
        tables = [user.quick(turn_seconds=seconds)["id"] for user in (pest, bo)]
        assert bo.blocks() == [{"user_id": pest.id}]
        assert code(cy.get("/v1/me/blocks")) == "store_unavailable"  # Ada must not look erased
    # The list of open tables may be on the lost shard too, and nobody then finds Ada's.
    assert match.id != tables[0] != tables[1]


def test_a_ban_asks_for_a_repeat_while_a_waiting_seats_shard_is_away(tmp_path, owned, serve):
    cluster = owned(Cluster(tmp_path / "cluster", cluster_require_full_coverage="no"))
    pest = User(serve(redis_url=cluster.url, **SETTINGS).api)
    home = cluster.owner(index_key(pest.id))
    match = eventually(lambda: cluster.holder(match := pest.create()) is not home and match)
    within_reach = eventually(lambda: cluster.holder(match := pest.create()) is home and match)
    with frozen(cluster.holder(match)):
        assert (ban(pest).status_code, code(pest.set_profile(name="A"))) == (503, "banned")
        assert code(within_reach.get()) == "game_not_found"
    eventually(lambda: ban(pest).is_success, 20)
    assert code(match.get()) == "game_not_found"


def test_an_erasure_does_not_wait_for_each_game_of_a_shard_that_is_away(tmp_path, owned, serve):
    cluster = owned(Cluster(tmp_path / "cluster", cluster_require_full_coverage="no"))
    ada = User(serve(redis_url=cluster.url, **SETTINGS).api)
    away = next(node for node in cluster.nodes if node is not cluster.owner(index_key(ada.id)))
    while len(away.client.keys("*:state")) < 15:
        ada.create()
    with frozen(away):
        token = {"Authorization": f"Bearer {ada.token}"}
        assert code(ada.api.http.delete("/v1/me", headers=token, timeout=10)) == "store_unavailable"
    eventually(lambda: ada.erase().is_success)
    assert ada.games() == []


def test_an_export_fails_while_a_games_shard_is_away(tmp_path, owned, serve):
    cluster = owned(Cluster(tmp_path / "cluster", cluster_require_full_coverage="no"))
    ada = User(serve(redis_url=cluster.url, **SETTINGS).api)
    home = cluster.owner(index_key(ada.id))
    match = eventually(lambda: cluster.holder(match := ada.create()) is not home and match)
    whole = ada.export()["seats"]
    with frozen(cluster.holder(match)):
        assert code(ada.get("/v1/me/export")) == "store_unavailable"
    assert eventually(lambda: ada.get("/v1/me/export").json().get("seats")) == whole
