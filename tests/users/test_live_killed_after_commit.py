"""A worker that dies right after its commit leaves no inbox asleep."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import httpx
import pytest

from tests.helpers.client import ok
from tests.helpers.tools import eventually
from tests.helpers.users import User

DIES_AFTER_A_COMMIT = """
import os, signal
from kings_corner.games.store import scripts as game_scripts
from kings_corner.infra.redis.database import Database

def run(self, script, *args, run=Database.run, **options):
    reply = run(self, script, *args, **options)
    if script in (game_scripts.COMMIT, game_scripts.DELETE):
        os.kill(os.getpid(), signal.SIGKILL)
    return reply

Database.run = run
import kings_corner.__main__
"""


def _turn(ada, bo, doomed):
    match = ada.against(bo, rules={"preset": "pagat"})
    return partial(match.via(doomed).post, 0, "end-turn")


CHANGES = {
    "a turn": _turn,
    "an invitation": lambda ada, bo, doomed: partial(ada.via(doomed).invite, bo),
    "a resignation": lambda ada, bo, doomed: partial(ada.against(bo).via(doomed).post, 0, "resign"),
    "a deletion": lambda ada, bo, doomed: partial(ada.create(bo).via(doomed).delete, 0),
}


def test_the_other_players_inbox_wakes_all_the_same(either, serve):
    here = serve(redis_url=either.url)
    doomed = serve(redis_url=either.url, command=(sys.executable, "-c", DIES_AFTER_A_COMMIT))
    for name, prepare in CHANGES.items():
        ada, bo = User(here.api), User(here.api)
        request, before = prepare(ada, bo, doomed.api), bo.inbox()
        ok(doomed.api.get("/readyz"))
        with ThreadPoolExecutor() as pool:
            poll = pool.submit(bo.inbox, cursor=before["cursor"], wait=15)
            eventually(lambda: here.metric("kings_listeners") == 1)
            with suppress(TimeoutError):  # for the read that follows a new subscription
                poll.result(0.3)
            with pytest.raises(httpx.TransportError):
                request()
            assert poll.result(3)["games"] != before["games"], name
