"""/play: the home screen, invitations, the record, the review and blocking."""

import re

import pytest
from playwright.sync_api import expect

from tests.helpers.client import GOING_OUT, QUICK_WIN, code, ok, won
from tests.helpers.tools import eventually
from tests.helpers.users import User
from tests.kit.browsing import check, named, says, searching, section
from tests.kit.shell import ADMIN_KEY

MARKUP = "<b>Bo</b>"
SOON = 5000  # ms, which is less than any timer that could hide a stale screen


@pytest.fixture
def ann(instance):
    return User(instance.api)


@pytest.fixture
def ben(instance):
    user = User(instance.api)
    ok(user.set_profile(name=MARKUP))
    return user


@pytest.mark.parametrize("leaving", ["Cancel", "Back", "closing"])
def test_leaving_a_search_cancels_it(visit, instance, leaving):
    page = visit()
    named(page, "Play now").tap()
    match = searching(instance, page)
    {
        "Cancel": named(page, "Cancel").tap,
        "Back": page.go_back,
        "closing": lambda: page.close(run_before_unload=True),
    }[leaving]()
    eventually(lambda: match.get().is_error, 3)  # which is before its own wait would end
    assert code(match.get()) == "game_not_found"


def test_the_home_screen_is_live(home_of, ann, ben):
    page = home_of(ann)
    says(page, "Play a bot")
    rules = {"must_play": "none"}
    match = ben.create(ann, max_players=2, auto_deal=True, turn_seconds=60, rules=rules)
    mine = section(page, "My games")
    expect(mine).to_contain_text("You are invited", timeout=SOON)
    ok(match.post(1, "players"))
    expect(mine).to_contain_text(f"{MARKUP}'s turn", timeout=SOON)
    for action in ("draw", "end-turn"):
        ok(match.post(0, action))
    expect(mine).to_contain_text(re.compile(r"Your turn\d+ s left"), timeout=SOON)
    listed = ben.create(listed=True)
    expect(section(page, "Open games")).to_contain_text("1 of 4 seats", timeout=SOON)
    ok(match.post(0, "resign"))
    expect(section(page, "Results")).to_contain_text("You won", timeout=SOON)
    expect(page.locator(".figures li")).to_have_text(
        ["1 played", "1 won", "1 in a row", "1 best run", "– rating"]
    )
    expect(mine).to_have_count(0)
    check(page, "record")
    ok(listed.delete(0))
    expect(section(page, "Open games")).to_have_count(0, timeout=SOON)


def test_a_name_is_saved_to_the_profile(home_of, ann):
    page = home_of(ann)
    page.get_by_label("Your name").fill("Ada")
    page.keyboard.press("Enter")
    assert eventually(lambda: ok(ann.get("/v1/me")).get("name")) == "Ada"


@pytest.mark.parametrize("answer", ["Accept", "Decline"])
@pytest.mark.parametrize("waiting", ["at the table", "at home"])
def test_a_past_opponent_is_invited_and_the_asker_hears_the_answer(
    home_of, ann, ben, answer, waiting
):
    ann.beat(ben)
    asker, asked = home_of(ann), home_of(ben)
    named(asker, f"Invite {MARKUP}").click()
    says(asker, f"Waiting for {MARKUP} to accept")
    if waiting == "at home":
        asker.get_by_role("link", name="Home").click()
        says(asker, "Waiting to start")
    asked.get_by_role("link", name="You are invited").click()
    says(asked, "A seat is kept for you")
    if waiting == "at home" and answer == "Decline":
        check(asked, "invited")
    named(asked, answer).click()
    if answer == "Decline":
        says(asker, re.compile("[Aa]n invited player is not coming"))
    else:
        says(asker, f"{MARKUP} accepted." if waiting == "at the table" else "Your turn")


def test_a_rematch_is_declined_and_the_asker_is_told(visit, ann, ben):
    match = ann.beat(ben)
    asker, asked = visit(match, 0), visit(match, 1)
    for page in (asker, asked):
        named(page, "Continue").click()
    named(asker, "Rematch").click()
    says(asked, "There is a rematch for you.")
    check(asked, "rematch")
    asker.go_back()
    says(asker, "You have asked for a rematch.")
    expect(named(asker, "Decline")).to_have_count(0)
    named(asker, "Go to the rematch").click()
    named(asked, "Decline").click()
    says(asker, "This game is off: an invited player is not coming.")
    says(asked, "You declined the rematch.")
    expect(named(asked, "Rematch")).to_have_count(0)


def test_a_result_leads_to_the_turn_that_mattered_and_the_replay(visit, ann, ben):
    match = ann.create(ben, seed="x", rules={"must_play": "none"})
    ok(match.post(1, "players"))
    ok(match.post(0, "deal", {"deck": QUICK_WIN}))
    for seat in (0, 1):
        ok(match.post(seat, "draw"))
        ok(match.post(seat, "end-turn"))
    match.play_out()
    page = visit(match, 0)
    page.get_by_role("dialog").get_by_role("link", name="Review").click()
    says(page, re.compile("Turn 1 was .* You could have gone out."))
    mine, better = page.locator(".lines ol").all()
    expect(mine).to_have_text("End the turn")
    expect(better.locator("li", has_text="Play the")).to_have_count(len(GOING_OUT["moves"]))
    turns = ok(match.get(0, "review"))["seats"][0]["turns"]
    expect(page.locator(".chart circle")).to_have_count(len(turns))
    expect(page.locator(".steps .left-over .card")).to_have_count(15)
    check(page, "review")
    named(page, "Next").click()
    says(page, "You: end the turn")
    page.get_by_label("Move", exact=True).press("Home")
    says(page, "As dealt")
    theirs = visit(match, 1, path=page.url)
    ok(match.delete(0))
    for _ in range(2):
        expect(theirs.get_by_label("Whose turns")).to_contain_text("Player 1You")
        theirs.reload()
    page.goto("/play")
    page.get_by_role("link", name="See the review").click()
    says(page, "You could have gone out.")


def test_a_review_leads_to_the_other_rounds(visit, instance):
    match = won(instance.api, rules={"max_rounds": 3})
    for action in ("deal", "resign"):
        ok(match.post(1, action))
    page = visit(match, 0, path=f"/play?review={match.id}")
    says(page, "You finished no turn in this round.")
    page.get_by_role("link", name="Round 1").click()
    says(page, "Review of round 1")
    page.get_by_role("link", name="Round 2").click()
    says(page, "Review of round 2")


def test_a_guest_token_that_is_refused_is_replaced(home_of, ann):
    ann.token = ann.token[:-4]
    page = home_of(ann)
    page.wait_for_function(
        "old => ![undefined, old].includes(localStorage['kings:guest'])", arg=ann.token
    )
    named(page, "Play a bot").click()
    expect(page.locator(".table")).to_be_visible()


def test_a_friends_arrival_does_not_put_deal_under_the_finger(visit, ann, ben):
    match = ann.create(max_players=2)
    page = visit(match, 0)
    named(page, "Add a bot").wait_for()
    page.evaluate(
        """() => new MutationObserver(() => document.querySelector(".primary")?.click())
          .observe(document.body, {subtree: true, childList: true})"""
    )
    ok(ben.post(f"{match.path}/players"))
    expect(named(page, "Deal")).to_be_enabled()
    assert match.game()["status"] == "waiting"


def test_an_opponent_is_reported_blocked_and_unblocked(visit, instance, ann, ben):
    ann.beat(ben)
    page = visit(ann.against(ben), 0)
    page.locator(".player button").click()
    says(page, "You have finished 1 game together. You won 1, and they won 0.")
    check(page, "opponent")
    named(page, "Report").click()
    check(page, "report")
    named(page, "Stalling").click(delay=600)
    says(page, "Your report has been sent.")
    report = ok(instance.api.get("/v1/admin/reports", token=ADMIN_KEY))["reports"][0]
    assert (report["user_id"], report["reason"]) == (ben.id, "stalling")
    for _ in range(2):
        named(page, "Block").click(delay=600)
    says(page, f"{MARKUP} is blocked.")
    assert code(ben.invite(ann)) == "cannot_invite"
    page.goto("/play")
    page.get_by_text("Privacy and blocked players").click()
    says(page, "You have blocked 1 player.")
    expect(section(page, "Past opponents")).to_have_count(0)
    check(page, "privacy")
    named(page, f"Unblock {MARKUP}").click()
    says(page, "You have blocked nobody.")
    assert (page.locator("b:text-is('Bo')").count(), ann.blocks()) == (0, [])


def test_erasing_myself_leaves_nothing_here_or_there(home_of, ann, ben):
    ben.beat(ann)
    page = home_of(ben)
    expect(page.get_by_label("Your name")).to_have_value(MARKUP)
    page.get_by_text("Privacy and blocked players").click()
    named(page, "Erase me").click()
    named(page, "Erase").click(delay=600)
    says(page, "have been erased. If someone has reported you, that report keeps your name")
    expect(page.get_by_label("Your name")).to_have_value("")
    assert (ben.tally(), MARKUP in str(ann.results())) == ((0, 0), False)
    assert ben.token not in page.evaluate("JSON.stringify(localStorage)")


def test_an_opened_operation_of_the_docs_fits_a_phone(visit):
    page = visit(path="/docs", viewport={"width": 320, "height": 568})
    for name in ("createGame", "listEvents", "makeMoves"):
        operation = page.locator(f'.opblock[id$="-{name}"]')
        operation.locator(".opblock-summary-method").click()
        expect(operation.get_by_role("button", name="Execute")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
