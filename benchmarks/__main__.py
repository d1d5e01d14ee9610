"""python -m benchmarks [NAME ...]"""

import sys
from importlib import import_module

ALL = (
    "live",
    "turns",
    "waiting",
    "peer",
    "cost",
    "speed",
    "memory",
    "listeners",
    "spread",
    "users",
    "records",
    "long_history",
    "pictures",
    "safety",
    "webhooks",
    "abuse",
    "replicas",
    "bots",
    "review",
    "positions",
    "ratings",
    "farming",
    "leaderboard",
)

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(ALL):
        sys.exit(f"No benchmark {', '.join(unknown)}. Choose from {', '.join(ALL)}.")
    for name in sys.argv[1:] or ALL:
        print(f"\n## {name}\n", flush=True)
        import_module(f"benchmarks.{name}").main()
