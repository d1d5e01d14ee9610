"""What KINGS_MIN_REPLICAS saves in forced failovers of a cluster, and what it costs."""

import asyncio
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.load import (
    Connection,
    Match,
    Refused,
    median_and_p99,
    playing_for,
    together,
    worker_cpu,
)
from tests.support.client import Match as Log
from tests.support.instance import Instance
from tests.support.redis_servers import Cluster, cluster
from tests.support.tools import eventually

CLIENTS, FAILOVERS, LAG_SECONDS = 8, 6, 0.3


def fail_over(nodes: Cluster) -> None:
    for number in range(FAILOVERS):
        time.sleep(1)
        primary = nodes.primaries[number % 3]
        replica = nodes.replica_of(primary)
        replica.lag()
        time.sleep(LAG_SECONDS)
        cluster(replica, "FAILOVER", "TAKEOVER")
        replica.lag(False)
        eventually(replica.has_replica)


async def measure(instance: Instance, nodes: Cluster) -> str:
    before = worker_cpu(instance)
    moves = (await together(instance.port, [playing_for(5)] * CLIENTS))["move"]
    cpu = (worker_cpu(instance) - before) / len(moves)

    acknowledged: dict[str, list[Any]] = {}
    failing = asyncio.create_task(asyncio.to_thread(fail_over, nodes))

    async def client(http: Connection) -> None:
        while not failing.done():
            with suppress(Refused):  # its game may have gone back in time, so start another
                match = await Match.create(http)
                while match.game["status"] != "finished":
                    if events := await match.step(http):
                        acknowledged.setdefault(match.game["id"], []).append(events[0])

    await together(instance.port, [client] * CLIENTS)
    await failing
    lost = 0
    for game_id, events in acknowledged.items():
        match = Log(instance.api, game_id, {})
        log = [] if match.get().status_code == 404 else match.log()
        lost += sum(event not in log for event in events)
    total = sum(map(len, acknowledged.values()))
    return f"lost {lost} of {total:,}; calm: {1e6 * cpu:.0f} us a move, {median_and_p99(moves)}"


def main() -> None:
    for wanted in (0, 1):
        with TemporaryDirectory() as name, closing(Cluster(Path(name), replicas=1)) as nodes:
            eventually(lambda: all(node.has_replica() for node in nodes.primaries))
            settings = {"redis_url": nodes.url, "min_replicas": wanted, "rate_limit": "off"}
            with closing(Instance(Path(name), **settings)) as instance:
                print(f"KINGS_MIN_REPLICAS={wanted}: {asyncio.run(measure(instance, nodes))}")
