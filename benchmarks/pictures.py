"""The CPU of a table's picture, against that of `getGame`."""

import time
from itertools import islice
from statistics import median

from benchmarks.load import running, worker_cpu
from kings_corner.rules.cards import DECK
from tests.helpers.arrangements import given, started
from tests.helpers.client import Api, Match
from tests.helpers.positions import TO_THE_TWO

BATCHES, TABLES = 9, 20


def ordinary(api: Api, name: str) -> Match:
    match = api.dealt([{"name": name}, {"bot": "medium"}], seed=name)
    for _ in islice(match.steps(), 6):
        pass
    return match


def crowded(api: Api, name: str) -> Match:
    rest = [card for card in DECK if card not in TO_THE_TWO.split() and card[0] != "A"]
    position = given(" ".join(rest[:25]), *rest[25:30], northeast=TO_THE_TWO)
    return started(api, position, [{"name": f"{name}, seat {seat}"} for seat in range(6)])


def main() -> None:
    """Each table has new names, so that only its cards have been drawn before."""
    with running() as (instance, _):

        def cpu_each(matches: list[Match], action: str) -> float:
            before = worker_cpu(instance)
            for match in matches:
                match.get(0, action).raise_for_status()
            return (worker_cpu(instance) - before) / len(matches)

        for make in (ordinary, crowded):
            runs = []
            for _ in range(BATCHES):
                matches = [make(instance.api, str(time.time_ns())) for _ in range(TABLES)]
                runs.append((cpu_each(matches, "table.png"), cpu_each(matches * 20, "")))
            picture, ratio = median(one for one, _ in runs), median(a / b for a, b in runs)
            print(f"{make.__name__} table: {1000 * picture:.0f} ms, {ratio:.0f} x getGame")
