"""The text view, line by line."""

from tests.helpers.client import GOING_OUT, QUICK_WIN, ok, stacked

TEXT = {"Accept": "text/plain"}


def lines(response):
    return [" ".join(line.split()) for line in response.text.splitlines()]


def test_a_waiting_game_shows_no_hand(api):
    shown = lines(api.create([{}, {"bot": "easy"}]).get(0, headers=TEXT))
    players = ["Player 1: 0 cards, 0 points", "Bot 1: 0 cards, 0 points, easy bot"]
    assert shown[-4:] == [*players, "", "Waiting for the deal."]


def test_a_game_for_chips_from_the_deal_to_the_standings(api):
    hands = " ".join(QUICK_WIN[0:14:2]), " ".join(QUICK_WIN[1:14:2]), "2C 3C 4C 5C 6C 7C 8C"
    rules = {"scoring": "chips", "max_rounds": 1}
    match = api.dealt(3, stacked(*hands) + QUICK_WIN[14:], rules=rules)
    ok(match.post(2, "resign"))
    shown, chips = lines(match.get(1, headers=TEXT)), match.game()["players"][2]["chips"]
    assert {"northeast -", f"Player 3: 7 cards, 0 points, {chips} chips, resigned"} <= set(shown)
    assert shown[-1] == "It is Player 1's turn."
    ok(match.post(0, "draw"))
    assert "Your hand: -" in lines(match.post(0, "moves", GOING_OUT, headers=TEXT))
    score = lines(match.get(None, "score", headers=TEXT))
    assert score[score.index("Standings:") + 1].startswith("Player 1: 0 cards")


def test_text_is_for_clients_that_ask_for_nothing_else(api):
    match = api.create()
    for accept in ("text/plain, application/json", "text/plain;q=0.1, */*"):
        assert match.get(headers={"Accept": accept}).json()["id"] == match.id
