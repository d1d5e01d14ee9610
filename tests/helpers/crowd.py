"""Clients that play whole games through any trouble, as the docs tell apps to."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from uuid import uuid4

import httpx

from tests.helpers.client import Api
from tests.helpers.rebuild import assert_log_tells_the_game
from tests.helpers.tools import eventually


class RetryingApi(Api):
    """Gives every POST a key, and repeats a request on the next instance until it is answered."""

    def __init__(self, urls, tally):
        super().__init__(
            httpx.Client(timeout=10, trust_env=False, verify=False, limits=httpx.Limits())
        )
        self._urls, self._tally = cycle(urls), tally

    def send(self, method, path, body=None, **options):
        options["key"] = str(uuid4()) if method == "POST" else None
        end = time.monotonic() + 40
        while time.monotonic() < end:
            try:
                response = super().send(method, next(self._urls) + path, body, **options)
            except httpx.TransportError:
                self._tally["lost"] += 1
            else:
                if response.status_code != 503:
                    self._tally["replayed"] += "Idempotent-Replayed" in response.headers
                    return response
                self._tally["unavailable"] += 1
            time.sleep(0.05)
        raise AssertionError(f"{path} was never answered")


class Crowd:
    """Plays from `__enter__` on. `__exit__` lets every game finish, and checks each."""

    def __init__(self, *instances, clients=3):
        self.tally = Counter()
        self._urls, self._clients = [instance.url for instance in instances], clients
        self._stopping = False

    def __enter__(self):
        self._pool = ThreadPoolExecutor(self._clients)
        self._players = [self._pool.submit(self._play) for _ in range(self._clients)]
        self.plays_on()
        return self

    def __exit__(self, *_):
        self._stopping = True
        self._pool.shutdown()
        for player in self._players:
            player.result()

    def plays_on(self, moves=15):
        self.sees("moves", moves)

    def sees(self, what, more=1):
        target = self.tally[what] + more
        eventually(lambda: self.tally[what] >= target or any(p.done() for p in self._players), 40)

    def _play(self):
        api = RetryingApi(self._urls, self.tally)
        with api.http:
            while not self._stopping:
                match = api.create()
                acknowledged = match.log()
                for answer in match.steps():
                    acknowledged += answer["events"]
                    self.tally["moves"] += 1
                # Equal lists: nothing acknowledged is missing, and nothing happened unasked.
                assert match.log() == acknowledged
                assert_log_tells_the_game(acknowledged, match.game())
                self.tally["games"] += 1
