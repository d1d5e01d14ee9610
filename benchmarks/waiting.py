"""How often a tap waits for the network, in an app that has the guide's loop. It needs Node."""

import json
import subprocess
from pathlib import Path

from benchmarks.load import running
from tests.helpers.instance import Instance


def simulate(instance: Instance, player: str, games: int, latency_ms: int = 500) -> dict[str, int]:
    script = Path(__file__).with_suffix(".js")
    arguments = instance.url, player, str(games), str(latency_ms)
    return json.loads(subprocess.check_output(["node", script, *arguments], timeout=600))


def main() -> None:
    with running() as (instance, _):
        for player in ("hint", "random"):
            counts = simulate(instance, player, games=200)
            print(
                f"{player}: {counts['waited']} of {counts['turns']} turns waited, "
                f"{counts['beyond']} went beyond their first lookahead; "
                f"{counts['requests'] / counts['turns']:.2f} requests a turn"
            )
