"""/play: the tutorial and the puzzles."""

import re

from playwright.sync_api import expect

from tests.helpers import puzzles
from tests.helpers.client import ok
from tests.kit.browsing import card, check, lay, make, named, place, says, slowed


def on_screen(page):
    """The puzzle that the page shows."""
    page.wait_for_url(re.compile(r"puzzle=\w{12}$"))
    return {"id": page.url.rpartition("=")[2]}


def test_a_first_visit_begins_with_three_lessons_and_leaves_no_game(visit, instance):
    page = visit(is_new=True)
    says(page, "Learn to play · 1 of 3")
    check(page, "tutorial")
    lay(page, "7H", "north")
    says(page, "The 7 of hearts does not fit on the 9 of hearts: it needs a black 8.")
    lessons = [
        [("8S", "north"), ("7H", "north")],
        [("KD", "southwest"), ("QS", "southwest")],
        [("east", "north"), ("4C", "east"), ("3D", "east")],
    ]
    for number, moves in enumerate(lessons, 1):
        says(page, f"{number} of 3")
        for source, pile in moves:
            (place if source == "east" else card)(page, source).click()
            place(page, pile).click()
        expect(page.get_by_role("dialog")).to_be_visible()
        if number == 3:
            check(page, "tutorial-done")
        page.locator("dialog .primary").click()
    says(page, "Play a bot")
    token = page.evaluate("localStorage['kings:guest']")
    assert ok(instance.api.get("/v1/me/export", token=token))["seats"] == []


def test_the_tutorial_can_be_skipped_and_found_again(visit):
    page = visit(is_new=True)
    page.get_by_role("link", name="Skip").click()
    says(page, "Play a bot")
    page.reload()
    page.get_by_role("link", name="Learn to play").click()
    says(page, "1 of 3")


def test_todays_puzzle_is_solved_on_a_slow_network_and_starts_a_streak(visit, instance):
    page = visit(timezone_id="Pacific/Kiritimati")
    says(page, "Solve it to start a streak")
    page.locator(".daily").click()
    puzzle = on_screen(page)
    today = page.evaluate("new Date().toLocaleDateString('sv')")
    assert puzzle["id"] == puzzles.daily(instance.api, today)["id"]
    check(page, "puzzle")
    slowed(page, 1500)  # so that the taps outrun the lookahead
    for move in puzzles.solution(instance.api, puzzle)["moves"]:
        make(page, move)
    says(page, "You have solved 1 puzzle. Your daily streak is 1 day.")
    check(page, "solved")
    page.get_by_role("dialog").get_by_role("link", name="Home").click()
    expect(page.locator(".daily")).to_contain_text("Done for todayStreak: 1 day")


def test_a_puzzle_is_undone_restarted_and_shown_and_then_does_not_count(visit, instance):
    page = visit()
    page.get_by_role("link", name="Hard puzzle").click()
    puzzle = on_screen(page)
    says(page, "Puzzle · Hard")
    moves, held = puzzles.solution(instance.api, puzzle)["moves"], page.locator(".held")
    count = held.count()
    for taking_back in ("Undo", "Restart"):
        for move in moves[:3]:
            make(page, move)
        expect(held).to_have_count(count - sum("card" in move for move in moves[:3]))
        for _ in range(3):
            named(page, taking_back).click()
        expect(held).to_have_count(count)
    named(page, "Solution").click()
    named(page, "Show it").click()
    for move in moves[:-1]:
        expect(place(page, move["to_pile"])).to_have_class(re.compile("advised"))
        make(page, move)
    page.reload()
    for move in moves:
        make(page, move)
    says(page, "It does not count, since you saw the solution.")
    page.get_by_role("dialog").get_by_role("link", name="Next puzzle").click()
    page.wait_for_url(re.compile(rf"puzzle=(?!{puzzle['id']})\w{{12}}$"))


def test_a_shared_puzzle_opens_for_a_stranger_with_no_tutorial_first(visit):
    page = visit(path="/play?puzzle=easy")
    named(page, "Share").click()
    page.wait_for_function("() => document.querySelector('.preview').naturalWidth === 800")
    check(page, "share")
    friend = visit(path=page.get_by_label("Link to send").input_value(), is_new=True)
    says(friend, "Play all your cards")
    assert on_screen(friend) == on_screen(page)
    says(visit(path="/play?puzzle=nothing"), "There is no such puzzle.")


def test_a_solve_that_had_no_network_counts_after_the_page_is_left(visit, instance):
    page = visit(path="/play?puzzle=easy")
    *moves, last = puzzles.solution(instance.api, on_screen(page))["moves"]
    for move in moves:
        make(page, move)
    expect(page.locator('.table[aria-busy="false"] .held')).to_have_count(1)
    page.route("**/try", lambda route: route.abort())
    make(page, last)
    says(page, "You have gone out!")
    page.goto("/healthz")
    page.unroute("**/try")
    page.clock.set_system_time(page.evaluate("Date.now()") / 1000 + 3600)
    page.goto("/play")
    says(page, "Play a bot")
    token = page.evaluate("localStorage['kings:guest']")
    assert ok(instance.api.get("/v1/me", token=token))["puzzles"]["solved"] == 1
