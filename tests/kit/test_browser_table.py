"""/play: what the table says is true, and a tap does what was meant."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.helpers.client import GOING_OUT, QUICK_WIN, ok, stacked, types, won
from tests.helpers.tools import eventually
from tests.kit.browsing import card, check, lay, moved, named, place, says, settled

AUTO = {"auto_draw": True, "must_play": "none", "undo": True}


def played(match):
    return [event["card"] for event in match.log() if event["type"] == "card_played"]


def posts_of(page):
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    return sent


def test_the_newest_notice_shows_at_once_and_goes_when_it_is_stale(visit, instance):
    rules = {"first_player": "high_card", "missed_draw": "lose_turn", "must_play": "none"}
    match = instance.api.dealt(rules=rules)
    me = match.game()["turn"]["seat"]
    page, notice = visit(match, me), "You did not draw first, so you lost your turn."
    says(page, "You won the cut")
    moved(page, match, named(page, "End turn").click)
    expect(page.locator(".notice span")).to_have_text(notice)
    ok(match.post(1 - me, "draw"))
    ok(match.post(1 - me, "end-turn"))
    settled(page, match)
    moved(page, match, place(page, "draw").click)
    expect(page.locator(".notice")).to_have_count(0)


def test_standings_are_numbered_by_rank_with_ties(visit, instance):
    hands = "QD QH JD JH 9D 9C 8D", "9H 8S 7H 6S 5H 4S 3H", "QS QC JS JC 7D 7C 6D"
    deck = stacked(*hands, sides="10S AD AC AH", stock="2C 2S")
    match = instance.api.dealt(3, deck, rules={"preset": "pagat", "max_rounds": 2})
    ok(match.post(0, "end-turn"))
    ok(match.post(1, "moves", {"moves": GOING_OUT["moves"][:-1]}))
    page = visit(match, 0)
    totals = page.locator("h3 + .result li > :first-child")
    expect(totals).to_have_text(["1. Player 2", "2. Player 3", "3. Player 1 (you)"])
    match = instance.api.dealt(
        3,
        stacked(hands[1], *hands[::2], sides="10S AD AC AH"),
        rules={"preset": "pagat", "max_rounds": 2},
    )
    ok(match.post(0, "moves", {"moves": GOING_OUT["moves"][:-1]}))
    totals = visit(match, 0).locator("h3 + .result li > :first-child")
    expect(totals).to_have_text(["1. Player 1 (you)", "2. Player 2", "2. Player 3"])


def test_a_game_that_opens_lost_is_played_out_and_explained(visit, instance):
    match = instance.api.dealt([{"bot": "medium"}, {}], QUICK_WIN)
    assert match.game()["status"] == "finished"
    page = visit(match, 1)
    says(page, re.compile("Bot 1 played the"))
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator(".held")).to_have_count(7)
    says(page, "Bot 1 went out before your first turn.")
    check(page, "lost-at-once")


@pytest.mark.parametrize("late", ["Skip", "End turn"])
def test_a_tap_as_the_opponents_moves_end_does_not_end_the_turn(visit, instance, late):
    match = instance.api.dealt(deck=QUICK_WIN, rules=AUTO)
    page = visit(match, 1)
    settled(page, match)
    posts = posts_of(page)
    page.evaluate(
        """(label) => new MutationObserver((_, observer) => {
          const at = [...document.querySelectorAll("button")].find((b) => b.innerText === label);
          if (document.querySelector("[aria-busy=true]")) window.box = at.getBoundingClientRect();
          else if (window.box) {
            observer.disconnect();
            const tap = () => document.elementFromPoint(box.x + 9, box.y + 9).click();
            setTimeout(() => (window.tapped = !tap()), 200);
          }
        }).observe(document.body, {subtree: true, attributes: true})""",
        late,
    )
    ok(match.post(0, "moves", {"moves": [*GOING_OUT["moves"][:3], {"type": "end_turn"}]}))
    page.wait_for_function("() => window.tapped")
    expect(named(page, "End turn")).to_be_enabled()
    assert (posts, match.game()["turn"]["seat"]) == ([], 1)
    moved(page, match, named(page, "End turn").click)


def test_a_hint_can_be_followed_as_it_is_told(visit, instance):
    page = visit(instance.api.dealt(deck=QUICK_WIN, rules=AUTO), 0)
    for left in (7, 6):
        named(page, "Hint").tap()
        page.locator(".held.advised").tap()
        expect(page.locator(".held.advised")).to_have_attribute("aria-pressed", "true")
        check(page, "hint")
        page.locator(".pile.advised").tap()
        expect(page.locator(".held")).to_have_count(left)


# A sentence of the rules sheet, and when it is true.
SENTENCES = {
    "First draw a card": lambda r: r["draw"] == "start" and not r["auto_draw"],
    "a card drawn for you": lambda r: r["auto_draw"],
    "Ending your turn draws": lambda r: r["draw"] == "end",
    "if you play before you draw": lambda r: r["draw"] == "start" and not r["auto_draw"],
    "You may take back": lambda r: r["undo"],
    "cannot end your turn while": lambda r: r["must_play"] == "all",
    "even if it fits": lambda r: r["must_play"] == "none",
    "slide a card under": lambda r: r["tuck"],
    "A king may lie on a side": lambda r: r["kings_on_sides"],
    "Any other card can fill": lambda r: not r["kings_on_sides"],
    "fewest points win": lambda r: r["scoring"] == "points",
    "costs a chip": lambda r: r["scoring"] == "chips",
}


def test_every_sentence_of_the_rules_sheet_is_true(visit, instance):
    page = visit(path="/healthz")
    extras = {"undo": True, "tuck": True, "scoring": "chips"}
    for base, more in product([{}, {"preset": "pagat"}, {"auto_draw": True}], [{}, extras]):
        match = instance.api.dealt(rules=base | more)
        page.goto(f"/play?game={match.id}")
        page.locator(".goal").click()
        text, rules = page.get_by_role("dialog").inner_text(), match.game()["rules"]
        assert [s for s in SENTENCES if s in text] == [
            s for s, it in SENTENCES.items() if it(rules)
        ]
        assert (text.find("draws a card") > text.find("Play a card")) == (rules["draw"] == "end")


def test_the_focus_stays_on_the_turn(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, rules=AUTO)
    page = visit(match, 0)
    moved(page, match, lambda: named(page, "End turn").press("Enter"))
    ok(match.post(1, "end-turn"))
    settled(page, match)
    expect(named(page, "End turn")).to_be_focused()
    for name in ("Menu", "Resign"):
        named(page, name).press("Enter")
    expect(page.locator("dialog :focus")).to_have_count(1)


def test_taps_wait_for_no_answer_and_the_turn_is_one_request(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, rules=AUTO)
    page, held = visit(match, 0), []
    settled(page, match)
    page.route(re.compile("/v1/games"), lambda route: held.append(route))
    for code in ("9H", "8S", "7H"):
        lay(page, code, "north")
    named(page, "Undo").click()
    says(page, "You played the 8 of spades on north.")
    assert held == []
    named(page, "End turn").click()
    says(page, "Sending…")
    (route,) = held
    route.continue_()
    says(page, "Player 2's turn.")
    assert (played(match), "move_undone" in types(match.log())) == (["9H", "8S"], False)


def test_a_begun_turn_outlives_a_reload(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, rules=AUTO)
    page = visit(match, 0)
    lay(page, "9H", "north")
    page.reload()
    says(page, "You played the 9 of hearts on north.")
    lay(page, "8S", "north")
    moved(page, match, named(page, "End turn").click)
    assert played(match) == ["9H", "8S"]


@pytest.mark.parametrize("then", ["dawdles", "closes the tab"])
def test_a_begun_turn_is_sent_before_the_clock_takes_it(visit, instance, then):
    match = instance.api.create(rules=AUTO, seed="x", turn_seconds=8 if then == "dawdles" else 600)
    page = visit(match, 0)
    says(page, "Deal when everyone is here")
    ok(match.post(0, "deal", {"deck": QUICK_WIN}))
    lay(page, "9H", "north")
    if then == "closes the tab":
        page.close(run_before_unload=True)
    eventually(lambda: played(match))
    assert (played(match), "timeout" in str(match.log())) == (["9H"], False)


def test_moves_that_another_device_overtook_are_not_made(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, rules=AUTO)
    page = visit(match, 0)
    lay(page, "9H", "north")
    ok(match.post(0, "end-turn"))
    says(page, "Your last moves were not made")
    expect(card(page, "9H")).to_be_visible()


def test_a_tab_that_is_turned_to_shows_the_moves_made_in_the_other(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, rules=AUTO)
    page = visit(match, 0)
    other = page.context.new_page()
    other.goto(page.url)
    settled(other, match)
    lay(page, "9H", "north")
    other.evaluate("dispatchEvent(new Event('focus'))")
    says(other, "You played the 9 of hearts on north.")


def test_two_tabs_neither_lose_a_begun_turn_nor_say_that_it_was_lost(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, rules=AUTO)
    page = visit(match, 0)
    idle = page.context.new_page()
    idle.goto(page.url)
    settled(idle, match)
    lay(page, "9H", "north")
    with idle.expect_response(re.compile("/events")):
        idle.evaluate("dispatchEvent(new Event('online'))")
    idle.reload()
    says(idle, "You played the 9 of hearts on north.")
    moved(idle, match, named(idle, "End turn").click)
    expect(page.locator(".prompt")).to_have_text("Player 2's turn.")


def test_a_resignation_during_a_begun_turn_is_a_plain_win(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, rules=AUTO)
    page = visit(match, 0)
    lay(page, "9H", "north")
    ok(match.post(1, "resign"))
    named(page, "Continue").click()
    expect(page.locator(".prompt")).to_have_text("You won.")


def test_taps_made_while_an_answer_is_awaited_count_in_their_order(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, rules=AUTO)
    page, held = visit(match, 0), []
    page.route(re.compile("/preview"), lambda route: held.append(route), times=1)
    for code in ("3H", "9H", "8S"):  # the first does not fit, which the service is asked to explain
        lay(page, code, "north")
    says(page, "You played the 8 of spades on north.")
    held.pop().continue_()
    page.route(re.compile("/moves"), lambda route: held.append(route), times=1)
    for name in ("Hint", "Undo", "Undo"):
        named(page, name).click()
    held.pop().continue_()
    expect(page.locator(".held")).to_have_count(8)
    assert types(match.log()).count("move_undone") == 2


def test_each_rounds_end_is_seen_and_read_before_the_next_is_shown(visit, instance):
    rules = AUTO | {"max_rounds": 3}
    match = instance.api.create(rules=rules, seed="x")
    page = visit(match, 0)
    ok(match.post(0, "deal", {"deck": QUICK_WIN}))
    settled(page, match)
    page.context.set_offline(True)
    for seat in (0, 1):
        ok(match.post(seat, "moves", GOING_OUT))
        ok(match.post(0, "deal", {"deck": QUICK_WIN}))
    page.context.set_offline(False)
    for title in ("You won round 1", "Player 2 won round 2"):
        expect(page.locator("#sheet-title")).to_have_text(title)
        expect(page.locator(".goal")).to_contain_text(f"Round {title[-1]} of 3")
        expect(place(page, "north")).to_contain_text("down to 2 of spades")
        named(page, "Continue").click()
    settled(page, match)


def test_a_result_takes_no_tap_that_was_meant_for_the_table(visit, instance):
    match = instance.api.dealt()
    page = visit(match, 0)
    settled(page, match)
    page.evaluate(
        """() => new MutationObserver(() => {
          window.tapped = !sheet.querySelector(".primary").click();
        }).observe(sheet, {attributes: true})"""
    )
    ok(match.post(1, "resign"))
    page.wait_for_function("() => window.tapped")
    expect(page.get_by_role("dialog")).to_be_visible(timeout=1000)


def test_the_slower_of_two_who_deal_is_not_scolded(visit, instance):
    match = won(instance.api, rules={"max_rounds": 2})
    page, held = visit(match, 0), []
    named(page, "Continue").click()
    page.route(re.compile("/deal"), lambda route: held.append(route))
    named(page, "Next round").click()
    ok(match.post(1, "deal"))
    settled(page, match)
    with page.expect_response(re.compile("/events")):
        held[0].continue_()
    page.wait_for_timeout(300)  # the page gives no sign when it has decided to say nothing
    expect(page.locator(".prompt")).to_have_text("Player 2's turn.", timeout=1000)


def test_the_bank_shows_and_runs_when_the_turns_time_is_over(visit, instance):
    match = instance.api.dealt(turn_seconds=5, bank_seconds=90)
    page = visit(match, 0)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^bank [78]\d s"))
    expect(page.locator(".bank")).to_have_text([re.compile(r"bank [78]\d s"), "bank 90 s"])
    check(page, "bank")


def test_the_table_says_when_the_network_goes_and_comes(visit, instance):
    match = instance.api.dealt()
    page = visit(match, 1)
    settled(page, match)
    page.context.set_offline(True)
    says(page, "Reconnecting…")
    match.step()
    page.context.set_offline(False)
    says(page, "Back online")
    settled(page, match)
    expect(page.locator("#connection")).to_be_empty()
