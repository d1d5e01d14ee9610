"""What KINGS_MIN_REPLICAS saves in forced failovers of a cluster, and what it costs."""

import asyncio
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.load import Connection, Match, Refused, playing_for, together, worker_cpu
from tests.helpers.client import Match as Log
from tests.helpers.instance import Instance
from tests.helpers.redis_servers import Cluster, cluster
from tests.helpers.tools import eventually

CLIENTS, FAILOVERS, LAG_SECONDS, REPEATS = 8, 6, 0.3, 9
SETTINGS = 0, "auto"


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


async def cost(instances: list[Instance]) -> str:
    """Of the second instance against the first, in alternate batches on a calm cluster."""

    async def batch(instance: Instance) -> tuple[float, float]:
        before = worker_cpu(instance)
        moves = (await together(instance.port, [playing_for(0.5)] * CLIENTS))["move"]
        return (worker_cpu(instance) - before) / len(moves), median(moves)

    ratios = []
    for _ in range(REPEATS):
        (cpu, wait), (more_cpu, more_wait) = [await batch(instance) for instance in instances]
        ratios.append((more_cpu / cpu, more_wait / wait))
    cpu, wait = map(median, zip(*ratios, strict=True))
    return f"{cpu:.2f} x the worker CPU, {wait:.2f} x the median latency"


async def losses(instance: Instance, nodes: Cluster) -> str:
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
    return f"lost {lost} of {total:,}"


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        nodes = stack.enter_context(closing(Cluster(folder, replicas=1)))
        eventually(lambda: all(node.has_replica() for node in nodes.primaries))
        serve = partial(Instance, folder, redis_url=nodes.url, rate_limit="off")
        instances = [stack.enter_context(closing(serve(min_replicas=n))) for n in SETTINGS]
        print(f"a move that waits for a replica: {asyncio.run(cost(instances))}")
        for wanted, instance in zip(SETTINGS, instances, strict=True):
            print(f"KINGS_MIN_REPLICAS={wanted}: {asyncio.run(losses(instance, nodes))}")
