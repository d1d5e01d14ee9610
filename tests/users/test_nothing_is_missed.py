"""Whatever a subject stores about a user, an export shows and an erasure removes.

One user does everything that a user can do. The keys that then mention them are found by searching
Redis, so a new subject's keys are checked too. Only the kinds listed here are excused.
"""

from collections import defaultdict
from contextlib import contextmanager

import pytest

from kings_corner.app import SUBJECTS
from kings_corner.games.change import CommitHook
from kings_corner.games.service import GameService
from kings_corner.users.profiles import Users
from kings_corner.users.store.keys import user_hash, user_key
from kings_corner.users.user_data import UserData
from tests.helpers import contract, puzzles
from tests.helpers.client import ok
from tests.helpers.meetings import ban
from tests.helpers.ratings import rated_win, settled
from tests.helpers.redis_servers import values_by_key
from tests.helpers.users import User

pytestmark = pytest.mark.usefixtures("quick_erasures")

NOT_EXPORTED = {
    "outbox": "Undelivered webhooks are copies of games.",
    "by-expiry": "It says when the entries of the index of seats expire.",
    "senders": "It repeats who sent an invitation, which the game shows.",
    "id": "It repeats the user's ID.",
    "guest-ids": "They are random, and serve only to recognise repeated requests.",
    "leaderboard": "It repeats the rating.",
    "listings": "It says when the user is due to leave the leaderboard.",
    "blocked-by": "The user may not see who has blocked them.",
}
# An erasure leaves these, with no more of the user than a hash. See docs/support.md.
KEPT_AS_HASHES = {
    "banned": "A ban outlasts an erasure.",
    "blocks": "So do other users' blocks of this one.",
    "blocked-by": "So do other users' blocks of this one.",
    "record": "A merged guest's token must go on being refused.",
    "erased": "For five minutes, it stops requests that raced with the erasure.",
    "counted": "For three days, it stops a game from being counted twice.",
    "search": "It names a user's latest quick table, for a day at most.",
    "called-off": "It lets the players of a deleted game be told why.",
    "LIMITER": "An erasure must not reset a rate limit.",
}
# These store nothing, or no more than any other change of a game does.
NOT_TRIED = {
    *("analyzePosition", "previewMoves", "eraseMe", "unblockUser", "reportPlayer"),
    *("deal", "draw", "play", "shift", "tuck", "undo", "endTurn"),
}


def do_everything(api):
    ada, guest, bo = User(api, "Adaline"), User(api), User(api, "bo")
    ok(ada.set_profile(name="Adaline", avatar="fox"))
    ok(ada.save({"note": "Adaline"}))
    guest.beat(bo)
    ok(ada.merge(guest))
    rated_win(settled(ada), settled(bo))
    played = ada.against(bo, seed="x").play_out()
    ok(played.post(0, "rematch"))
    ok(played.delete(0))
    ok(ada.leave(bo.create(ada).game(1)))
    bo.create(ada)
    ada.quick()
    ok(puzzles.solve(ada, puzzles.daily(api)))
    ok(puzzles.reveal(ada, ok(ada.get("/v1/puzzles/next"))))
    ok(ada.block(User(api)))
    ok(User(api).block(ada))
    # A user's oldest results expire before the history of their outcomes does.
    api.service.database.call("ZPOPMIN", user_key(ada.id, "results"))
    return ada


def kind_of(key):
    """The last part of a key's name, or its first if the last is an ID."""
    parts = key.decode().replace("/", ":").split(":")
    return parts[-1] if parts[1] == "user" or parts[1].startswith("{") else parts[1]


def kinds_that_mention(backend, *words):
    kinds = defaultdict(list)
    for key, value in values_by_key(backend).items():
        if any(word in str((key, value)) for word in words):
            kinds[kind_of(key)].append(key)
    return kinds


@contextmanager
def hidden(redis, keys):
    for key in keys:
        redis.rename(key, b"hidden" + key)
    yield
    for key in keys:
        redis.rename(b"hidden" + key, key)


def missed(ada, backend):
    """The kinds of key without which the export is the same, and those that an erasure leaves."""

    def exported():
        return ada.get("/v1/me/export").json() | {"exported_at": ""}

    hashed = user_hash(ada.id).strip("{}")
    whole, unexported = exported(), set()
    for kind, keys in kinds_that_mention(backend, "Adaline", hashed).items():
        with hidden(backend.client, keys):
            unexported |= {kind} if exported() == whole else set()
    ok(ban(ada))
    ok(ada.erase())
    in_words = set(kinds_that_mention(backend, "Adaline"))
    as_hashes = set(kinds_that_mention(backend, hashed))
    own = {kind_of(key) for key in backend.client.keys(user_key(ada.id, "*"))}
    assert own.isdisjoint({"record", "blocks"})
    # What an erasure leaves need not be exported.
    return unexported - as_hashes - set(NOT_EXPORTED), in_words | as_hashes - set(KEPT_AS_HASHES)


def test_neither_misses_anything(make_api_holding_webhooks, backend):
    assert missed(do_everything(make_api_holding_webhooks()), backend) == (set(), set())


def test_the_user_tries_every_operation_that_could_store_something(make_api_holding_webhooks):
    api, sent = make_api_holding_webhooks(), []
    api.http.event_hooks["request"] = [sent.append]
    do_everything(api)
    untried = {
        operation["operationId"]
        for method, path, operation in contract.OPERATIONS
        if method != "GET" and "admin" not in operation["tags"]
        if not any(each.method == method and path.fullmatch(each.url.path) for each in sent)
    }
    assert untried == NOT_TRIED


class Careless(CommitHook, UserData):
    """A subject that counts a user's seats, and neither exports nor erases the count."""

    def __init__(self, service):
        self.database = service.database
        service[GameService].slots.commit_hooks.append(self)
        service[Users].data.append(self)

    def finish(self, change):
        for newcomer in change.newcomers:
            self.database.write("INCR", user_key(newcomer.user, "joins"))


class OnlyErasing(Careless):
    def erase(self, user):
        self.database.write("DEL", user_key(user, "joins"))


class Careful(OnlyErasing):
    def export(self, user):
        return {"joins": int(self.database.call("GET", user_key(user, "joins")) or 0)}


@pytest.mark.parametrize(
    ("subject", "expected"),
    [(Careless, (set(), {"joins"})), (OnlyErasing, ({"joins"}, set())), (Careful, (set(), set()))],
)
def test_a_subject_that_forgets_one_is_found(make_api_holding_webhooks, backend, subject, expected):
    api = make_api_holding_webhooks(subjects=(*SUBJECTS, subject))
    api.http.event_hooks = {}  # they check answers against a document that lacks this subject
    assert missed(do_everything(api), backend) == expected
