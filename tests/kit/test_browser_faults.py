"""/play: no input, seat or news is lost, whatever the fingers and the network do."""

import re
import signal

import pytest
from playwright.sync_api import expect

from tests.helpers.client import QUICK_WIN, Match, ok, types, won
from tests.helpers.users import User
from tests.kit.browsing import card, check, lay, moved, named, place, says, settled


def lose_the_answer(page, pattern):
    """The request reaches the service, and the page is reloaded before it hears so."""
    sent = []
    page.route(re.compile(pattern), lambda route: sent.append(route.fetch()), times=1)

    def reload():
        while not sent:
            page.wait_for_timeout(50)
        page.reload()

    return reload


def test_hint_enter_enter_plays_the_card_advised_and_no_other(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN)
    ok(match.post(0, "draw"))
    page, advised = visit(match, 0), ok(match.get(0, "hint"))["moves"][0]
    named(page, "Hint").press("Enter")
    says(page, "Hint: play the")
    for _ in range(2):
        page.keyboard.press("Enter")
    expect(card(page, advised["card"])).to_have_count(0)
    expect(page.locator(".held")).to_have_count(7)


def test_a_resignation_goes_through_while_bots_move(visit, instance):
    match = instance.api.dealt([*[{"bot": "medium"}] * 3, {}])
    page = visit(match, 3)
    named(page, "Menu").click()
    named(page, "Resign").click()
    expect(page.locator('.table[aria-busy="true"]')).to_be_attached()
    with page.expect_response(re.compile("/resign")):
        named(page, "Resign").click(delay=600)
    assert match.game()["players"][3]["resigned"]


def test_a_double_click_starts_one_game_and_removes_one_player(visit, instance):
    page = visit()
    named(page, "Play with friends").dblclick()
    page.wait_for_url(re.compile("game="))
    token = page.evaluate("localStorage['kings:guest']")
    (game,) = ok(instance.api.get("/v1/me/games", token=token))["games"]
    match = Match(instance.api, game["id"], {})
    for name in "AB":
        ok(match.post(None, "players", {"name": name}))
    says(page, re.compile("^B$"))
    named(page, "Remove A").click()
    expect(named(page, "Remove A")).to_have_count(0)
    page.mouse.down(click_count=2)  # on the button that has moved up
    page.mouse.up(click_count=2)
    named(page, "Add a bot").click()
    says(page, "Bot 1")
    assert [player["name"] for player in match.game()["players"]] == ["Player 1", "B", "Bot 1"]


@pytest.mark.parametrize("kind", ["guests", "seat tokens"])
def test_the_link_to_a_rematch_keeps_the_seat(visit, instance, kind):
    api = instance.api
    match = won(api) if kind == "seat tokens" else User(api).against(User(api)).play_out()
    game = ok(match.post(0, "rematch"))
    page = visit(match, 1, path=f"/play?game={game['id']}")
    expect(page.locator("li", has_text="you")).to_contain_text("Player 2")


def test_a_rematch_that_is_dealt_takes_its_players_along(visit, instance):
    match = won(instance.api, turn_seconds=60)
    page = visit(match, 1)
    says(page, "won the game")
    game = ok(match.post(0, "rematch"))
    says(page, "There is a rematch for you.")
    ok(instance.api.post(f"/v1/games/{game['id']}/deal", token=match.tokens[0]))
    says(page, "First tap the stock")


def test_a_lost_join_and_a_link_in_capitals_take_one_seat(visit, instance):
    match = instance.api.create(1)
    page = visit(path=f"/play?game={match.id.upper()}")
    reload = lose_the_answer(page, "/players")
    named(page, "Join").click()
    reload()
    for _ in range(2):
        says(page, "Waiting for Player 1 to deal")
        page.goto(f"/play?game={match.id.upper()}")
    assert len(match.game()["players"]) == 2


def test_a_saved_seat_is_on_the_home_screen(visit, instance):
    says(visit(instance.api.dealt(), 1, path="/play"), "Player 1's turn")


def test_a_latecomer_is_told(visit, instance):
    match = instance.api.create(max_players=2)
    page = visit(match)
    says(page, "This table is full")
    ok(match.post(0, "deal"))
    says(page, "This game has already started, so you are watching.")
    check(page, "watching")


@pytest.mark.parametrize("kind", ["guest", "seat token"])
def test_a_removed_player_is_told(visit, instance, kind):
    match = (
        instance.api.create()
        if kind == "seat token"
        else User(instance.api).create(User(instance.api))
    )
    page = visit(match, 1)
    expect(named(page, "Leave" if kind == "seat token" else "Decline")).to_be_visible()
    ok(match.delete(0, f"players/{match.game()['players'][1]['id']}"))
    says(page, "You were removed from this game.")


def test_a_lone_host_is_asked_before_the_game_is_deleted_and_a_visitor_is_told(visit, instance):
    match = instance.api.create(1)
    host, visitor = visit(match, 0), visit(match)
    named(host, "Leave").click()
    says(host, "Delete this game?")
    check(host, "question")
    ok(match.get())
    named(host, "Delete").click()
    says(host, "Play a bot")
    says(visitor, "There is no such game")
    check(visitor, "gone")


def test_a_silent_stream_costs_no_turn(visit, instance):
    match = instance.api.create(seed="test", turn_seconds=10, rules={"preset": "pagat"})
    page = visit(match, 1, path="/play")  # before the clock starts, since a first visit is slow
    says(page, "Play a bot")
    page.route(re.compile(r"/stream\?"), lambda route: None)
    ok(match.post(0, "deal"))
    page.goto(f"/play?game={match.id}")
    settled(page, match)
    ok(match.post(0, "end-turn"))
    settled(page, match)
    moved(page, match, named(page, "End turn").click)
    assert "timeout" not in str(match.log())


def test_with_seven_tabs_open_each_can_move_and_hears_of_moves(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN)
    first = visit(match, 0)
    for _ in range(6):
        tab = first.context.new_page()
        tab.goto(first.url)
        settled(tab, match)
    moved(tab, match, place(tab, "draw").click)
    settled(first, match)


def test_a_reload_a_lost_answer_and_a_restart_all_resume(visit, serve_afresh, single):
    instance = serve_afresh(redis_url=single.url)
    match = instance.api.dealt(deck=QUICK_WIN, rules={"must_play": "none"})
    page = visit(match, 0, url=instance.url)
    reload = lose_the_answer(page, "/draw")
    place(page, "draw").click()
    reload()
    expect(page.locator(".held.drawn")).to_have_count(1)
    instance.stop(signal.SIGKILL)
    says(page, "Reconnecting…")
    lay(page, "9H", "north")
    named(page, "End turn").click()
    says(page, "Sending…")
    check(page, "offline")
    instance.start()
    says(page, "Back online")
    says(page, "Player 2's turn")
    played = ["card_drawn", "card_played", "turn_ended"]
    assert types(match.via(instance.api).log())[-4:-1] == played
