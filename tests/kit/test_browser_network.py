"""/play: no tap is lost to a slow network, and no seat is left for a stranger to wait on."""

import re

import pytest
from playwright.sync_api import expect

from tests.helpers.client import QUICK_WIN, Match, ok, types
from tests.helpers.tools import eventually
from tests.helpers.users import User
from tests.kit.browsing import check, lay, make, named, says, searching, settled, slowed

RULES = {"undo": True, "auto_draw": True}


def own_moves(match):
    events = (event for event in match.log() if event.get("seat") == 0)
    return [(e["type"], e.get("card"), e.get("to_pile")) for e in events]


@pytest.mark.parametrize(
    ("seed", "turn_seconds", "latency"), [(2, None, 500), (7, 60, 500), (10, None, 3000)]
)
def test_every_tap_of_a_long_turn_counts(visit, instance, seed, turn_seconds, latency):
    match, twin = (
        instance.api.dealt(
            [{}, {"bot": "medium"}], seed=str(seed), rules=RULES, turn_seconds=seconds
        )
        for seconds in (turn_seconds, None)
    )
    moves = ok(twin.get(0, "hint"))["moves"]
    ok(twin.post(0, "moves", {"moves": moves}))
    assert len(moves) >= 6
    page = visit(match, 0, reduced_motion="reduce")
    settled(page, match)
    slowed(page, latency)
    for number, move in enumerate(moves):
        make(page, move)
        if number == 4:
            named(page, "Undo").click()
            if turn_seconds or latency > 500:  # the undo may have to wait for the service
                expect(page.locator('.table[aria-busy="false"]')).to_be_visible()
            make(page, move)
    eventually(lambda: {"turn_ended", "round_ended"} & set(types(match.log())), 30)
    made = own_moves(match)
    while "move_undone" in (kinds := [kind for kind, _, _ in made]):
        del made[kinds.index("move_undone") - 1 : kinds.index("move_undone") + 1]
    assert made == own_moves(twin)


def test_under_a_clock_a_move_reaches_the_service_long_before_the_deadline(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, rules=RULES, turn_seconds=600)
    page = visit(match, 0)
    lay(page, "9H", "north")
    eventually(lambda: "card_played" in types(match.log()))
    named(page, "Undo").click()
    expect(page.locator(".held")).to_have_count(8)


def test_a_page_that_dies_without_a_word_leaves_no_seat_for_long(visit, instance):
    page = visit()
    named(page, "Play now").tap()
    match = searching(instance, page)
    page.context.set_offline(True)
    eventually(lambda: match.get().is_error, 10)
    page.goto("about:blank")
    stranger = User(instance.api)
    game = stranger.quick(rules=RULES)
    assert game["status"] == "waiting"
    ok(stranger.leave(game))


def test_hiding_the_page_stops_the_search_and_offers_another(visit, instance):
    page = visit()
    named(page, "Play now").tap()
    match = searching(instance, page)
    page.evaluate(
        "Object.defineProperty(document, 'hidden', {value: true});"
        "document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))"
    )
    says(page, "The search stopped while you were away")
    assert match.get().is_error
    page.get_by_role("link", name="Search again").click()
    searching(instance, page)
    named(page, "Cancel").click()
    says(page, "Play a bot")


def test_a_search_outlasts_its_first_seat_and_ends_with_a_bot(visit, instance):
    page = visit()
    named(page, "Play now").tap()
    first = searching(instance, page)
    eventually(lambda: first.get().is_error, 10)
    assert searching(instance, page).id != first.id
    expect(page.locator(".player", has_text="Bot 1")).to_be_visible(timeout=40_000)


def test_a_rated_game_that_did_not_count_shows_no_change_of_rating(visit, instance):
    users = User(instance.api), User(instance.api)
    game = [user.quick(rated=True, turn_seconds=5) for user in users][-1]
    match = Match(instance.api, game["id"], {seat: user.token for seat, user in enumerate(users)})
    seat = 1 - game["turn"]["seat"]
    page = visit(match, seat)
    says(page, "This game does not count")
    expect(page.get_by_text("Your rating")).to_have_count(0)
    page.goto("/play")
    expect(page.get_by_text("Did not count", exact=True)).to_be_visible()


def test_after_a_no_show_a_new_search_is_offered(visit, instance):
    absent, present = User(instance.api), User(instance.api)
    options = {"turn_seconds": 5, "rules": {"preset": "pagat"}}
    game = [user.quick(**options) for user in (absent, present)][-1]
    match = Match(instance.api, game["id"], {0: absent.token, 1: present.token})
    if game["turn"]["seat"] == 1:
        ok(match.post(1, "end-turn"))
    page = visit(match, 1)
    says(page, "did not make a first move in time, and was resigned. This game does not count")
    check(page, "no-show")
    page.get_by_role("link", name="Search again").click()
    says(page, re.compile("Finding an opponent"))
    named(page, "Cancel").click()
    says(page, "Play a bot")


def test_a_page_that_is_hidden_while_the_search_loads_takes_no_seat(visit, instance):
    page = visit()
    says(page, "Play a bot")
    page.add_init_script("Object.defineProperty(document, 'hidden', {value: true})")
    named(page, "Play now").tap()
    says(page, "The search stopped while you were away")
    token = page.evaluate("localStorage['kings:guest']")
    assert ok(instance.api.get("/v1/me/games", token=token))["games"] == []


def test_a_screen_that_has_been_seen_opens_without_asking_for_its_scripts(visit):
    page = visit()
    says(page, "Play a bot")
    page.goto("/play")
    says(page, "Play a bot")
    sizes = page.evaluate(
        "performance.getEntriesByType('resource').filter((each) => each.name.endsWith('.js'))"
        ".map((each) => each.transferSize)"
    )
    assert set(sizes) == {0}


def test_a_screen_whose_script_does_not_arrive_offers_another_try(browser, instance, owned):
    page = owned(browser.new_context(base_url=instance.url)).new_page()
    page.route("**/tutorial.js", lambda route: route.abort(), times=1)
    page.goto("/play")
    says(page, "This screen could not be loaded.")
    page.get_by_role("link", name="Try again").click()
    says(page, "1 of 3")


def test_a_name_that_was_changed_elsewhere_is_not_put_back(visit, instance):
    page = visit()
    page.get_by_label("Your name").fill("Rude")
    page.keyboard.press("Enter")
    says(page, "Saved")
    token = page.evaluate("localStorage['kings:guest']")
    ok(instance.api.send("PUT", "/v1/me/profile", {}, token=token))
    page.reload()
    expect(page.get_by_label("Your name")).to_have_value("")
    named(page, "Play a bot").click()
    expect(page.locator(".player.me")).to_contain_text("Player 1")


def test_an_open_home_screen_takes_a_name_that_was_changed_elsewhere(visit, instance):
    page = visit()
    page.get_by_label("Your name").fill("Typed")
    page.keyboard.press("Enter")
    says(page, "Saved")
    token = page.evaluate("localStorage['kings:guest']")
    ok(instance.api.send("PUT", "/v1/me/profile", {"name": "Elsewhere"}, token=token))
    page.evaluate("dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_label("Your name")).to_have_value("Elsewhere")
    expect(page.get_by_text("Saved")).to_have_count(0)


@pytest.mark.parametrize("newer", ["", "Newer"])
def test_a_name_that_was_typed_and_left_is_saved_unless_there_is_a_newer(visit, instance, newer):
    page = visit()
    page.route("**/me/profile", lambda route: route.abort())
    page.get_by_label("Your name").fill("Left")
    token = page.evaluate("localStorage['kings:guest']")
    page.goto("/healthz")
    page.unroute("**/me/profile")
    if newer:
        ok(instance.api.send("PUT", "/v1/me/profile", {"name": newer}, token=token))
    page.goto("/play")
    expect(page.get_by_label("Your name")).to_have_value(newer or "Left")
    eventually(lambda: ok(instance.api.get("/v1/me", token=token)).get("name") == (newer or "Left"))
