import pytest

from kings_corner.games.service import GameService
from kings_corner.lobby.finding import Lobby
from kings_corner.lobby.store import Listing, listing
from tests.helpers.client import ok

pytestmark = pytest.mark.backends("single", "cluster")


def listed(api, **params):
    return [game["id"] for game in ok(api.get("/v1/games", **params))["games"]]


def test_only_listed_waiting_games_with_a_free_seat_are_shown(api):
    api.create()
    api.create(2, max_players=2, listed=True)
    started, deleted, filling = (api.create(2, max_players=3, listed=True) for _ in range(3))
    ok(started.post(0, "deal"))
    ok(deleted.delete(0))
    assert listed(api) == [filling.id]
    joined = ok(filling.post(None, "players"))["tokens"][0]["player_id"]
    assert listed(api) == []
    ok(filling.delete(0, f"players/{joined}"))
    assert listed(api) == [filling.id]


def test_pages_run_newest_first_without_gap_or_repeat_while_games_change(api):
    matches = [api.create(1, listed=True) for _ in range(25)]
    games = sorted((match.game() for match in matches), key=lambda g: (g["created_at"], g["id"]))
    assert len(listed(api)) == 20
    seen, params = [], {"limit": 10}
    while params:
        page = ok(api.get("/v1/games", **params))
        seen += [game["id"] for game in page["games"]]
        params = "next_cursor" in page and {"limit": 10, "cursor": page["next_cursor"]}
        api.create(1, listed=True)
        for match in matches:
            ok(match.post(None, "players"))
    assert seen == [game["id"] for game in reversed(games)]


def test_a_stale_hint_is_dropped_and_one_ahead_of_its_commit_is_kept(api):
    games, match = api.service[GameService], api.create(listed=True)
    old = listing(games.store.load(match.id).table)
    ok(match.post(0, "deal"))
    ahead = Listing(old.created_at, "zzzzzzzzzzzz", 1)
    for entry in (old, ahead):
        api.service[Lobby].index.add(entry, 2**50)
    assert listed(api) == []
    assert api.service[Lobby].index.page(None, 10) == [ahead]


def test_a_page_reads_a_bounded_number_of_hints(api):
    match = api.create(listed=True)
    for number in range(20):
        api.service[Lobby].index.add(Listing(9_000_000_000_000, f"{number:012}", 1), 2**50)
    page = ok(api.get("/v1/games", limit=3))
    assert page["games"] == []
    assert listed(api, limit=3, cursor=page["next_cursor"]) == [match.id]


def test_a_game_is_shown_once_although_it_has_two_hints(api):
    match, games = api.create(listed=True), api.service[GameService]
    table = games.store.load(match.id).table
    api.service[Lobby].index.add(
        listing(table)._replace(version=table.version + 1), table.expires_at
    )
    assert ok(api.get("/v1/games", limit=1)) == {"games": [match.game()]}


def test_a_name_is_not_taken_for_an_error_of_redis(api):
    match = api.create([{"name": "WRONGTYPE"}], listed=True)
    assert [game["id"] for game in ok(api.get("/v1/games"))["games"]] == [match.id]
