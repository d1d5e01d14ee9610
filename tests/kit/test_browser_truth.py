"""/play says only what the service has told it, and one thing never hides another."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.helpers.client import GOING_OUT, QUICK_WIN, Match, ok, won
from tests.helpers.meetings import quick_pair
from tests.helpers.ratings import rated_game, rated_win
from tests.helpers.users import User
from tests.kit.browsing import check, match_of, named, says, section, settled
from tests.kit.shell import ADMIN_KEY


def named_user(api, name):
    user = User(api)
    ok(user.set_profile(name=name))
    return user


@pytest.fixture
def ann(instance):
    return named_user(instance.api, "Ann")


@pytest.fixture
def bob(instance):
    return named_user(instance.api, "Bob")


@pytest.mark.parametrize("how", ["removed", "blocked", "erased"])
def test_someone_who_has_gone_is_not_named_or_said_to_have_declined(visit, ann, bob, how):
    match = ann.create(bob, User(ann.api))
    page = visit(match, 0)
    says(page, "Waiting for Bob to accept")
    path = f"/v1/admin/games/{match.id}/players/{match.game()['players'][1]['id']}"
    leaving = {
        "removed": lambda: ann.api.send("DELETE", path, token=ADMIN_KEY),
        "blocked": lambda: bob.block(ann),
        "erased": bob.erase,
    }
    ok(leaving[how]())
    says(page, re.compile("A player was removed|An invited player is not coming"))
    assert not re.search("Bob|declined", page.inner_text("body"))


def test_an_open_home_screen_forgets_an_erased_opponent(home_of, ann, bob):
    ann.beat(bob)
    page = home_of(ann)
    expect(named(page, "Invite Bob")).to_be_visible()
    ok(bob.erase())
    expect(page.locator("body")).not_to_contain_text("Bob")
    expect(section(page, "Past opponents")).to_have_count(0)


def test_a_past_opponent_stays_listed_and_has_one_name(home_of, ann, bob):
    ann.beat(bob)
    ok(bob.set_profile(name="Robert"))
    ann.beat(bob)
    for _ in range(6):
        ok(ann.with_bots("easy", max_players=2, auto_deal=True).post(0, "resign"))
    page = home_of(ann)
    expect(section(page, "Past opponents").locator("bdi")).to_have_text(["Robert"])
    named(page, "More results").click()
    expect(section(page, "Results").get_by_text("Robert")).to_have_count(2)
    assert "Bob" not in page.inner_text("body")


def test_what_news_has_moved_takes_no_tap_for_a_moment(home_of, ann, bob):
    page = home_of(ann)
    named(page, "Play a bot").wait_for()
    page.evaluate(
        """() => {
          const { x, y } = document.querySelector(".primary").getBoundingClientRect();
          new MutationObserver(() => {
            const row = document.querySelector(".games a");
            const under = () => document.elementFromPoint(x + 20, y + 50).closest("a, button");
            if (row) window.under ??= under()?.textContent ?? "nothing";
          }).observe(document.body, {subtree: true, childList: true});
        }"""
    )
    bob.create(ann)
    assert page.wait_for_function("() => window.under").json_value() == "nothing"
    page.get_by_role("link", name="You are invited").click()
    says(page, "A seat is kept for you")


def test_a_second_shift_of_the_lists_guards_every_control_afresh(home_of, ann, bob):
    page = home_of(ann)
    named(page, "Play a bot").wait_for()
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    for count in (1, 2):
        bob.create(ann)
        expect(page.get_by_role("link", name="You are invited")).to_have_count(count)
        page.clock.run_for(400)
    for control in (named(page, "Play a bot"), page.get_by_label("Your name")):
        assert control.evaluate("each => each.style.pointerEvents") == "none"
    page.clock.run_for(400)
    named(page, "Play a bot").click(trial=True)


def test_a_friends_rematch_says_what_it_is_and_either_of_them_deals_it(home_of, ann, bob):
    match = ann.create(bob)
    for seat, action in ((1, "players"), (0, "deal"), (1, "resign"), (0, "rematch")):
        ok(match.post(seat, action))
    page = home_of(bob)
    page.get_by_role("link", name="You are invited to a rematch").click()
    says(page, "You are invited to a rematch, and a seat is kept for you.")
    named(page, "Accept").click()
    says(page, "Deal when everyone is here")
    page.get_by_role("link", name="Home").click()
    page.get_by_role("link", name="Your deal").click()
    named(page, "Deal").click()
    expect(page.locator(".table")).to_be_visible()


def test_a_rematch_that_was_called_off_says_so_even_when_opened_later(visit, ann, bob):
    match = ann.beat(bob)
    again = ok(match.post(0, "rematch"))
    ok(bob.leave(ok(bob.get(f"/v1/games/{again['id']}"))))
    page = visit(Match(ann.api, again["id"], match.tokens), 0)
    says(page, "This game is off: an invited player is not coming.")


def test_whoever_is_left_out_of_a_rematch_of_three_is_offered_none(visit, ann, bob):
    match = ann.create(bob, User(ann.api), max_players=3, auto_deal=True)
    for seat in (1, 2):
        ok(match.post(seat, "players"))
    again = ok(match.play_out().post(0, "rematch"))
    ok(bob.leave(ok(bob.get(f"/v1/games/{again['id']}"))))
    page = visit(match, 1)
    says(page, "The rematch has no seat for you.")
    expect(page.locator(".table").get_by_text("Rematch", exact=True)).to_have_count(0)


def test_an_open_game_whose_host_never_deals_has_a_way_out(visit, ann, bob):
    match = ann.create(listed=True)
    ok(bob.post(f"{match.path}/players"))
    page = visit(Match(ann.api, match.id, {1: bob.token}), 1)
    says(page, "Once the table is full, you can deal too.")
    named(page, "Leave, and play now instead").click()
    says(page, "Finding an opponent")
    named(page, "Cancel").click()
    says(page, "Play a bot")
    assert len(match.game()["players"]) == 1
    ok(match.delete(0))


def test_the_pot_the_cut_and_the_last_opposing_move_all_show_at_once(visit, instance):
    rules = {"scoring": "chips", "chip_ante": 2, "first_player": "high_card"}
    match = instance.api.dealt(rules=rules | {"auto_draw": True, "must_play": "none"})
    first = match.game()["turn"]["seat"]
    page = visit(match, 1 - first)
    settled(page, match)
    move = match.game(first)["you"]["legal_moves"][0]
    ok(match.post(first, "moves", {"moves": [move, {"type": "end_turn"}]}))
    settled(page, match)
    theirs = f"Player {first + 1} played the"
    expect(page.locator(".notice")).to_contain_text(re.compile("won the cut.*went first"))
    expect(page.locator(".latest[data-key=latest]")).to_have_text(re.compile(f"{theirs}.*You drew"))
    expect(page.locator(".pot")).to_have_text("Pot 4")
    expect(page.get_by_role("log")).to_contain_text(
        re.compile(f"won the cut.*holds 4 chips.*{theirs}.*ended the turn.*You drew.*Your turn")
    )
    check(page, "all-notices")
    named(page, "Menu").click()
    named(page, "Scores and past rounds").click()
    says(page, "The pot holds 4 chips.")


def test_a_screen_reader_hears_how_things_stand_when_the_table_opens(visit, instance):
    page = visit(instance.api.dealt(rules={"auto_draw": True, "scoring": "chips"}), 0)
    expect(page.get_by_role("log")).to_contain_text(re.compile("pot holds.*You drew.*Your turn"))
    expect(page.locator(".player .name").first).to_have_text("1 Player 1")


def test_a_blocked_round_shows_the_pot_that_nobody_took(visit, instance):
    match = instance.api.dealt(6, max_players=6, rules={"preset": "pagat", "scoring": "chips"})
    while turn := match.game().get("turn"):
        ok(match.post(turn["seat"], "end-turn"))
    says(visit(match, 0), f"Nobody takes the pot of {match.game()['pot']} chips.")


def test_the_clocks_moves_are_not_said_to_be_the_players(visit, instance):
    match = instance.api.dealt(deck=QUICK_WIN, turn_seconds=5)
    page = visit(match, 0)
    says(page, "won the game")
    assert "You played" not in page.inner_text("body")
    named(page, "Continue").click()
    named(page, "Log").click()
    says(page, "The clock played the 9 of hearts on north for you.")


def test_a_player_named_you_is_not_taken_for_the_reader(visit, instance):
    page = visit(won(instance.api, [{"name": "You"}, {}]), 1)
    says(page, "“You” won the game")


def test_a_name_is_seen_to_be_saved_or_refused_in_plain_words(home_of, ann):
    page = home_of(ann)
    for name, said in (("Ada", "Saved."), ("\u200b", "A name needs at least one letter or sign.")):
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Enter")
        expect(section(page, "profile").get_by_role("status")).to_have_text(said)
    named(page, "Play a bot").click()
    says(page, "Ada")


def test_a_fixed_deal_is_named_everywhere_and_hints_are_offered_only_if_on(
    visit, home_of, ann, bob
):
    match = ann.create(bob, seed="x", max_players=2, auto_deal=True, rules={"hints": False})
    page = home_of(bob)
    page.get_by_role("link", name="Fixed deal").click()
    says(page, "The deal is fixed")
    named(page, "Accept").click()
    expect(page.locator(".goal")).to_contain_text("Fixed deal")
    settled(page, match)
    expect(named(page, "Hint")).to_have_count(0)
    expect(named(visit(quick_pair(ann, bob, rules={"hints": True}), 0), "Hint")).to_be_visible()


def test_a_rated_game_shows_the_rating_and_its_change(visit, instance, bob):
    page = visit()
    named(page, "Play rated").click()
    says(page, "Finding a rated opponent")
    page.wait_for_timeout(300)  # either may be first to the table
    game = bob.quick(rated=True, rules={"undo": True, "auto_draw": True})
    page.wait_for_url(re.compile(game["id"]))
    expect(page.locator(".player.me")).to_contain_text("rated 1500")
    expect(named(page, "Hint")).to_have_count(0)
    ok(bob.post(f"/v1/games/{game['id']}/resign"))
    says(page, "Your rating: 1500 → 1504 (+4).")
    check(page, "rated")
    page.goto("/play")
    says(page, "You won · +4")
    expect(page.locator(".figures li").last).to_have_text("1504 new rating")


def test_the_leaderboard_lists_settled_players_and_marks_me(home_of, instance, ann, bob):
    for user, count in ((ann, 10), (bob, 10)):
        for _ in range(count):
            if user is ann:
                rated_win(user, User(instance.api))
            else:
                ok(rated_game(user, User(instance.api)).post(0, "resign"))
    page = home_of(bob)
    page.get_by_role("link", name="Leaderboard").click()
    rating = ok(bob.get("/v1/me"))["rating"]["value"]
    says(page, f"Your rating is {rating}, after 10 games.")
    expect(page.locator(".rank")).to_have_text([re.compile("1Ann"), re.compile(r"2Bob \(you\)")])
    check(page, "leaderboard")
    page.get_by_role("link", name="Opponents").click()
    expect(page.locator(".rank")).to_have_text([re.compile("2Bob")])


def test_my_data_is_downloaded(home_of, ann, bob):
    match = ann.beat(bob)
    page = home_of(ann)
    page.get_by_text("Privacy and blocked players").click()
    with page.expect_download() as download:
        named(page, "Download my data").click()
    saved = json.loads(download.value.path().read_text())
    assert (saved["record"]["name"], saved["results"][0]["game_id"]) == ("Ann", match.id)


def test_a_finished_game_is_shared_by_a_link_that_shows_a_stranger_no_hand(visit, instance):
    page = visit(won(instance.api), 0)
    named(page, "Share").click()
    friend = visit(path=page.get_by_label("Link to send").input_value(), is_new=True)
    says(friend, "Player 1 won the game")
    assert friend.locator("meta[property='og:image']").get_attribute("content").endswith(".png")


@pytest.fixture
def blundered(ann, bob):
    """Ann plays one card and ends her first turn, in which she could have gone out."""
    match = ann.create(bob, seed="x", rules={"must_play": "none", "max_rounds": 2})
    ok(match.post(1, "players"))
    ok(match.post(0, "deal", {"deck": QUICK_WIN}))
    ok(match.post(0, "draw"))
    first = ok(match.get(0, "hint"))["moves"][0]
    ok(match.post(0, "moves", {"moves": [first, {"type": "end_turn"}]}))
    return match.play_out()


def test_the_better_line_is_stepped_through_and_played_on_from(visit, instance, blundered):
    page = visit(blundered, 0, path=f"/play?review={blundered.id}&round=1")
    says(page, re.compile("won this round.*won the game"))
    says(page, "The lines part at move 2.")
    expect(page.locator(".lines .parting").first).to_have_text("End the turn")
    named(page, "Show better").click()
    says(page, "The better line")
    mine = page.locator(".steps .result li").first
    for _ in range(2):
        named(page, "Next").click()
    says(page, "Here the lines part.")
    expect(mine).to_contain_text("6 cards")
    check(page, "better-line")
    page.get_by_label("Move", exact=True).press("End")
    expect(mine).to_contain_text("0 cards")
    expect(named(page, "Play on from here")).to_be_disabled()
    named(page, "Back").click()
    named(page, "Play on from here").click()
    game = match_of(instance, page).game(0)
    assert (game["you"]["hand"], game["turn"]) == (
        [GOING_OUT["moves"][-1]["card"]],
        {"seat": 0, "must_draw": False},
    )
    expect(page.locator(".held.movable")).to_have_count(1)
    page.go_back()
    says(page, "The better line")
    expect(mine).to_contain_text(re.compile(r"1 card(?!s)"))


def test_playing_on_again_after_a_reload_makes_one_game(visit, instance, blundered):
    page = visit(blundered, 0, path=f"/play?review={blundered.id}&round=1")
    page.route("**/deal", lambda route: route.abort())
    with page.expect_request("**/deal") as first:
        named(page, "Play on from here").click()
    page.reload()
    page.unroute("**/deal")
    named(page, "Play on from here").click()
    assert match_of(instance, page).id in first.value.url


def test_a_link_that_cannot_be_copied_says_so(visit, instance):
    page = visit(path="/play?puzzle=easy")
    named(page, "Share").click()
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject() }")
    named(page, "Copy the link").click()
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("Copy it yourself")


def test_a_deleted_matchs_review_leads_to_its_next_round(visit, blundered):
    ok(blundered.delete(0))
    page = visit(blundered, 0, path=f"/play?review={blundered.id}&round=1")
    page.get_by_role("link", name="Round 2").click()
    says(page, "Review of round 2")
    says(page, "won the game")


def test_a_review_of_one_turn_is_worded_for_it(visit, instance):
    match = won(instance.api)
    says(visit(match, 0, path=f"/play?review={match.id}"), "After the only turn;")


def test_playing_on_keeps_an_earned_tuck_and_is_finished_after_the_page_is_left(visit, ann, bob):
    match = ann.create(bob, seed="x", rules={"tuck": True, "must_play": "none"})
    ok(match.post(1, "players"))
    sides = {"north": "8S", "east": "7H", "south": "2D", "west": "6C"}
    position = {
        "hands": [{"seat": 0, "cards": ["7D", "JC"]}, {"seat": 1, "cards": ["QH"]}],
        "piles": [{"name": name, "cards": [card]} for name, card in sides.items()],
        "drawn": True,
    }
    ok(match.post(0, "deal", {"position": position}))
    tuck = {"type": "tuck", "card": "7D", "to_pile": "west"}
    moves = [{"type": "shift", "from_pile": "east", "to_pile": "north"}, tuck, {"type": "end_turn"}]
    ok(match.post(0, "moves", {"moves": moves}))
    page = visit(match.play_out(), 0, path=f"/play?review={match.id}")
    page.get_by_label("Move", exact=True).press("Home")
    named(page, "Next").click()
    page.route("**/deal", lambda route: route.abort())
    with page.expect_request("**/deal"):
        named(page, "Play on from here").click()
    expect(named(page, "Sending…")).to_be_disabled()
    page.goto("/healthz")
    page.unroute("**/deal")
    page.goto("/play")
    says(page, "Your turn")
    (game_id,) = set(ann.games()) - {match.id}
    assert tuck in ok(ann.get(f"/v1/games/{game_id}"))["you"]["legal_moves"]
