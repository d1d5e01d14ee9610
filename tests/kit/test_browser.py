"""/play: the screens, and a game from start to end."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.helpers.client import GOING_OUT, QUICK_WIN, ok, stacked, types
from tests.helpers.users import User
from tests.kit.browsing import (
    card,
    check,
    lay,
    match_of,
    moved,
    named,
    place,
    says,
    settled,
    take_turn,
)

MARKUP = '<img src=x onerror="alert(1)"><b>Bo'
TUCKING = stacked("7D 9C 4C 2C 2D 2H 2S", "QD QH QS QC JD JH JS", sides="5H 6C AC AD", stock="10H")


def test_one_tap_starts_a_game_that_is_there_the_next_day(visit, instance):
    page = visit()
    check(page, "home")
    named(page, "Play a bot").tap()
    match = match_of(instance, page)
    says(page, re.compile("raised card|No card fits"))
    check(page, "table")
    assert match.game()["rules"]["undo"]
    for opener, title in (
        ("Rules · One round", "How to play"),
        ("Log", "dealt round 1"),
        ("Menu", "Resign"),
    ):
        named(page, opener).tap()
        says(page, title)
        check(page, title.split()[0].lower())
        named(page, "Close").tap()
    page.goto("/play")
    says(page, "Your turn")
    check(page, "my-games")
    page.get_by_role("link", name="Bot 1").tap()
    settled(page, match)


def test_two_friends_play_to_the_end_and_again_and_markup_stays_text(visit, instance):
    host = visit(reduced_motion="reduce")
    named(host, "Play with friends").click()
    host.wait_for_url(re.compile("game="))
    says(host, "Send your friends the link")
    check(host, "waiting")
    guest = visit(path=host.get_by_label("Link to send").input_value())
    guest.get_by_label("Your name").fill(MARKUP)
    check(guest, "joining")
    named(guest, "Join").click()
    says(guest, "Waiting for Player 1 to deal")
    expect(named(guest, "Deal")).to_have_count(0)
    says(host, MARKUP)
    named(host, "Deal").click()
    match, pages = match_of(instance, host, guest), (host, guest)
    expect(host).to_have_title(re.compile("Your turn"))
    for _ in range(4):
        if turn := match.game().get("turn"):
            take_turn(pages[turn["seat"]], match)
    match.play_out()
    for page in pages:
        page.reload()
        says(page, "won the game")
        named(page, "Continue").click()
    assert host.locator("img[src=x], b:text-is('Bo')").count() == 0
    named(host, "Rematch").click()
    says(host, "to accept")
    says(guest, "There is a rematch for you")
    named(guest, "Join the rematch").click()
    guest.wait_for_url(host.url)


def test_play_now_finds_the_other_and_can_be_cancelled(visit):
    first, second = visit(), visit()
    for cancelling in (True, False):
        named(first, "Play now").tap()
        says(first, "Finding an opponent")
        check(first, "finding")
        if cancelling:
            named(first, "Cancel").tap()
    named(second, "Play now").tap()
    for page in (first, second):
        expect(page.locator(".table")).to_be_visible()


@pytest.mark.parametrize("preset", ["Classic", "Pagat"])
def test_the_form_shows_the_real_defaults_and_cannot_contradict_itself(visit, instance, preset):
    page = visit()
    page.get_by_text("Settings and house rules").click()
    page.get_by_label("Draw for me").select_option(label="No")
    page.get_by_label("Forgetting to draw").select_option(label="You lose the turn")
    page.get_by_label("Play to").select_option(label="50 points")
    page.get_by_label("Version").select_option(label=preset)
    page.get_by_label("Scoring").select_option(label="Chips")
    page.get_by_label("Bots").select_option(label="5")
    expect(page.get_by_label("Play to")).to_have_count(0)
    expect(page.get_by_label("Rounds").locator("option:checked")).to_have_text("10")
    check(page, "settings")
    named(page, "Play a bot").click()
    game = match_of(instance, page).game()
    rules = {"preset": preset.lower(), "scoring": "chips", "undo": True}
    rules |= {"missed_draw": "lose_turn"} if preset == "Classic" else {}
    assert (game["rules"], len(game["players"])) == (
        instance.api.create(rules=rules).game()["rules"],
        6,
    )


def test_open_games_show_their_clock_and_rules_in_pages(visit, instance):
    matches = [
        instance.api.create(
            [{"name": f"Host {n}"}], listed=True, turn_seconds=60, rules={"tuck": True}
        )
        for n in range(7)
    ]
    page = visit()
    says(page, "1 minute a turn · Tucking: yes")
    expect(page.get_by_text("Host 0")).to_have_count(0)
    named(page, "More open games").click()
    says(page, "Host 0")
    for match in matches:
        ok(match.delete(0))


@pytest.mark.parametrize("held", [21, 24])
def test_the_table_fits_a_large_hand(visit, instance, held):
    rules = {"preset": "pagat", "undo": True, "first_player": "high_card", "target_score": 100}
    match = instance.api.dealt(rules=rules, turn_seconds=600)
    while len(match.game(0)["you"]["hand"]) < held or match.game()["turn"]["seat"]:
        ok(match.post(match.game()["turn"]["seat"], "end-turn"))
    page = visit(match, 0)
    says(page, "Round 1, to 100")
    check(page, f"{held}-cards")


def test_the_table_fits_six_players_with_long_similar_names(visit, instance):
    players = [{"name": f"Alexandra Montgomery-Smith {n}"} for n in ("senior", "junior", "junior")]
    rules = {"scoring": "chips", "undo": True}
    match = instance.api.dealt(
        [*players, *[{"bot": "easy"}] * 3], max_players=6, rules=rules, turn_seconds=600
    )
    ok(match.post(2, "resign"))
    page = visit(match, 0)
    says(page, "Alexan…unior (3) resigned. A bot plays their cards now.")
    for seat, tag in ((0, "you"), (2, "resigned"), (3, "bot")):
        expect(page.locator(f'.player[data-seat="{seat}"]')).to_contain_text(tag)
    check(page, "six-players")


def test_cards_are_tapped_dragged_tucked_and_taken_back(visit, instance):
    match = instance.api.dealt(
        deck=TUCKING, rules={"tuck": True, "undo": True, "must_play": "none"}
    )
    page = visit(match, 0)
    moved(page, match, place(page, "draw").tap)
    expect(page.locator(".held.drawn")).to_have_accessible_name("10 of hearts, just drawn")
    card(page, "9C").tap()
    says(page, "The 9 of clubs fits nowhere.")
    place(page, "north").tap()
    says(page, "The 9 of clubs does not fit on the 5 of hearts: it needs a black 4.")
    place(page, "north").drag_to(place(page, "east"))
    card(page, "7D").tap()
    expect(page.locator(".pile.tuck")).to_contain_text("tuck under")
    expect(page.locator(".pile.lit:not(.tuck)")).to_have_attribute("data-place", "north")
    check(page, "tucking")
    place(page, "east").tap()
    card(page, "9C").drag_to(place(page, "north"))
    says(page, "You played the 9 of clubs on north.")
    named(page, "Undo").tap()
    page.keyboard.press("u")
    expect(page.locator(".held")).to_have_count(8)
    says(page, "You moved the north pile onto east.")
    lay(page, "9C", "north")
    moved(page, match, named(page, "End turn").tap)
    assert types(match.log())[-4:-1] == ["pile_shifted", "card_played", "turn_ended"]


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_cards_travel_unless_motion_is_reduced(visit, instance, motion):
    match = instance.api.dealt(deck=QUICK_WIN)
    page = visit(match, 1, reduced_motion=motion)
    settled(page, match)
    page.evaluate(
        "() => { const animate = Element.prototype.animate; window.flown = [];"
        "Element.prototype.animate = function (...a) {"
        "flown.push(this.dataset.card); return animate.apply(this, a) } }"
    )
    ok(match.post(0, "draw"))
    ok(match.post(0, "moves", {"moves": GOING_OUT["moves"][:3]}))
    for name in ("9 of hearts", "8 of spades", "7 of hearts"):
        page.wait_for_function(
            f"() => document.querySelector('.talk').textContent.includes('{name}')"
        )
    assert ({"9H", "8S", "7H"} <= set(page.evaluate("flown"))) == (motion != "reduce")


def test_the_bots_opening_is_shown_and_can_be_skipped(visit, instance):
    match = instance.api.dealt([*[{"bot": "medium"}] * 3, {}])
    page = visit(match, 3)
    named(page, "Skip").click()
    expect(page.locator('.table[aria-busy="false"]')).to_be_visible(timeout=2000)
    for _ in range(2):
        says(page, re.compile(r"3 players went first and played \d+ cards"))
        page.reload()
    named(page, "Skip").click()
    named(page, "OK").click()
    expect(page.locator(".notice")).to_have_count(0)


def watching_the_deal(visit, match, seat):
    """The host's page. It is loaded first, since on a busy machine that can take a whole turn."""
    page = visit(match, seat)
    says(page, "Deal when everyone is here")
    ok(match.post(seat, "deal"))
    return page


def test_a_clock_hurries_the_bots(visit, instance):
    """At the usual pace, showing these bots' moves would take longer than the turn."""
    players = [*[{"bot": "medium"}] * 5, {}]
    match = instance.api.create(players, seed="test", max_players=6, turn_seconds=10)
    page = watching_the_deal(visit, match, 5)
    says(page, "First tap the stock")
    assert "timeout" not in str(match.log())


def test_a_lost_turn_and_its_penalty_card_stay_in_view(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, rules={"missed_draw": "penalty_card"})
    page = visit(match, 0)
    card(page, "9H").tap()
    moved(page, match, place(page, "north").tap)
    match.step()
    page.reload()
    says(
        page, "You did not draw first, so you lost your turn. Your penalty card is the 2 of spades."
    )
    check(page, "notice")


def test_timeouts_are_counted_and_the_third_is_explained(visit, instance):
    options = {"seed": "test", "turn_seconds": 5, "rules": {"preset": "pagat"}}
    page = watching_the_deal(visit, instance.api.create([{}, {"bot": "easy"}], **options), 0)
    says(page, "You ran out of time (1 of 3). A third time in a row resigns you.")
    expect(page.locator(".player.me")).to_contain_text("1/3 timeouts")
    says(page, "You ran out of time (2 of 3).")
    expect(page.get_by_role("dialog")).to_contain_text("three times in a row, and were resigned")


def test_each_player_dismisses_a_result_and_can_open_it_again(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, rules={"scoring": "chips", "chip_ante": 2})
    winner, loser = visit(match, 0), visit(match, 1)
    ok(match.post(0, "draw"))
    ok(match.post(0, "moves", {"moves": GOING_OUT["moves"][:-1]}))
    settled(winner, match)
    card(winner, "2S").click()
    winner.evaluate("() => { onclick = () => setTimeout(() => window.covered = sheet.open, 500) }")
    place(winner, "north").dblclick()
    says(winner, "You won round 1")
    assert winner.evaluate("covered") is False
    says(winner, "won 3 chips")
    says(winner, "lost 3 chips")
    check(winner, "result")
    named(winner, "Continue").click()
    named(winner, "Next round").click()
    says(loser, "The next round has begun")
    loser.reload()
    says(loser, "Player 1 won round 1")
    named(loser, "Continue").click()
    named(loser, "Menu").click()
    named(loser, "Scores and past rounds").click()
    loser.get_by_text("Player 1 won round 1").click()
    says(loser, "lost 3 chips")
    check(loser, "scores")


def test_a_blocked_round_says_why(visit, instance):
    match = instance.api.dealt(6, max_players=6, rules={"preset": "pagat"})
    while turn := match.game().get("turn"):
        ok(match.post(turn["seat"], "end-turn"))
    says(visit(match, 0), "The round was blocked: everyone had two turns")


def test_an_invitation_is_accepted_from_the_home_screen(visit, instance):
    match = User(instance.api).create(User(instance.api), max_players=2, auto_deal=True)
    page = visit(match, 1, path="/play")
    page.get_by_role("link", name="You are invited").click()
    named(page, "Accept").click()
    expect(page.locator(".held")).to_have_count(7)


def test_the_docs_page_goes_from_create_to_a_played_card_with_no_id_copied(visit):
    page = visit(path="/docs", viewport={"width": 1200, "height": 900})
    says(page, "Authorize with the token that you are given")

    def execute(name, body=None):
        operation = page.locator(f'.opblock[id$="-{name}"]')
        operation.get_by_text(name, exact=True).click()
        if body:
            operation.locator("textarea").fill(json.dumps(body))
        with page.expect_response(re.compile("/v1/games")) as answer:
            operation.get_by_role("button", name="Execute").click()
        assert answer.value.ok, answer.value.text()
        assert "x-api-key" not in answer.value.request.headers  # nor any other optional example
        return answer.value.json()["game"]

    execute("createGame", {"players": [{}, {"bot": "easy"}], "seed": "test"})
    execute("deal")
    move = execute("draw")["you"]["legal_moves"][0]
    says(page, "replace the example moves of makeMoves")
    assert move["card"] not in execute("makeMoves", {"moves": [move]})["you"]["hand"]
