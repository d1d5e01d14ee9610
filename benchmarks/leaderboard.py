"""What a page of the leaderboard costs with a million rated users, against a thousand."""

import asyncio
from contextlib import ExitStack
from random import Random
from statistics import median

from tqdm import tqdm

from benchmarks.cost import CONNECTIONS, REPEATS, Request, cpu_each
from benchmarks.load import running
from kings_corner.ratings.store.board import KEY, score_of
from kings_corner.users.store.keys import user_hash, user_key
from tests.helpers.instance import Instance
from tests.helpers.redis_servers import RedisServer
from tests.helpers.users import SECRET, signed

SIZES, BATCH = (1000, 1_000_000), 2000
FAR_FUTURE = 4_000_000_000_000

# Writes what `Ratings` and `Leaderboard` keep for a listed user, apart from their games.
FILL = """
for i = 2, #ARGV, 5 do
  local hash, key, id, value, score = unpack(ARGV, i, i + 4)
  redis.call('HSET', key, 'id', id, 'value', value, 'games', 50, 'played_at', ARGV[1])
  redis.call('EXPIRE', key, 86400)
  redis.call('ZADD', KEYS[1], score, hash)
  redis.call('ZADD', 'kc:listings', ARGV[1], hash:sub(2, -2) .. ':0')
end
"""


def fill(redis: RedisServer, users: int) -> float:
    """Returns the bytes that each user takes."""
    luck, before = Random(0), redis.client.info("memory")["used_memory"]
    for start in tqdm(range(0, users, BATCH), leave=False):
        fields = []
        for user in map(str, range(start, min(start + BATCH, users))):
            id_, value = luck.randbytes(5).hex(), round(luck.gauss(1500, 80))
            rating = user_key(user, "rating")
            fields += user_hash(user), rating, id_, 100 * value, score_of(value, id_)
        redis.client.eval(FILL, 1, KEY, FAR_FUTURE, *fields)
    return (redis.client.info("memory")["used_memory"] - before) / users


def history_bytes(redis: RedisServer, games: int, opponents: int) -> int:
    """What one user's changes and balances take, besides."""
    luck, client = Random(0), redis.client
    changes = {f"{luck.randbytes(6).hex()}:4:": FAR_FUTURE + n for n in range(games)}
    client.zadd(keys := user_key("sized", "changes"), changes)
    balances = {luck.randbytes(5).hex(): luck.randint(-400, 400) for _ in range(opponents)}
    client.hset(other := user_key("sized", "balances"), mapping=balances)
    size = client.memory_usage(keys, 0) + client.memory_usage(other, 0)
    client.delete(keys, other)
    return size


def requests(query: str) -> list[list[Request]]:
    tokens = [signed(str(user)) for user in range(4 * CONNECTIONS)]
    asked = [(f"/v1/leaderboard?{query}", None, token) for token in tokens]
    return [asked[start::CONNECTIONS] * 2 for start in range(CONNECTIONS)]


async def measure(services: list[tuple[Instance, RedisServer]]) -> None:
    for query in ("view=top", f"cursor={score_of(1500)}", "view=around_me"):
        runs = [
            [sum(await cpu_each(*service, requests(query))) for service in services]
            for _ in range(REPEATS)
        ]
        few, many = (median(side) for side in zip(*runs, strict=True))
        ratio = median(large / small for small, large in runs)
        print(f"{query}: {ratio:.2f} x ({many:.0f} against {few:.0f} us of the worker and Redis)")


def main() -> None:
    with ExitStack() as stack:
        services = [stack.enter_context(running(jwt_secret=SECRET)) for _ in SIZES]
        for (_, redis), users in zip(services, SIZES, strict=True):
            redis.client.config_set("auto-aof-rewrite-percentage", 0)  # which would take a core
            print(f"{users:,} listed users take {fill(redis, users):.0f} bytes each")
        for games in (10, 100, 1000):
            size = history_bytes(services[0][1], games, opponents=games)
            print(f"{games} games, each against another opponent, add {size:,} bytes")
        asyncio.run(measure(services))
