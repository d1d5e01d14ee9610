"""`auto_draw` and `?lookahead=true` over HTTP."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random
from uuid import uuid4

import pytest

from kings_corner.games import autoplay
from kings_corner.games.store.game_store import state_key
from kings_corner.rules.dealing import deal
from tests.helpers.client import QUICK_WIN, Match, code, ok, stacked, types, wrong_fields
from tests.helpers.contract import OPERATIONS, resolved
from tests.helpers.rebuild import assert_log_tells_the_game
from tests.helpers.receiver import Receiver, expected_webhooks
from tests.helpers.tools import eventually
from tests.helpers.users import User

AUTO, KEY = {"auto_draw": True}, str(uuid4())


def walked(lookahead, chance):
    moves, position = [], 0
    while position is not None:
        step = chance.choice(lookahead[position]["steps"])
        moves.append(step["move"])
        position = step.get("next")
    return {"moves": moves}


def cards_in(shown):
    return set(re.findall(r"\b(?:10|[2-9AJQK])[SHDC]\b", json.dumps(shown)))


def latest_game(frames, version):
    """All that a stream sends, up to the game at `version`."""
    sent = [next(frames)]
    while "event" not in sent[-1] or sent[-1]["data"]["version"] < version:
        sent.append(next(frames))
    return sent


def test_nobody_is_sent_anothers_card_or_lookahead_on_any_surface(single, serve, owned):
    receiver, chance = owned(Receiver()), Random(1)
    api = serve(redis_url=single.url, **receiver.settings).api
    match = api.dealt([{}, {}, {"bot": "medium"}], rules=AUTO)
    game, hidden_at = match.game(), {}
    with ExitStack() as stack:
        streams = {
            seat: stack.enter_context(
                match.stream(seat=seat, lookahead=True, after=game["version"])
            )
            for seat in (0, 1, None)
        }
        for frames in streams.values():
            latest_game(frames, 0)
        while game["status"] == "playing":
            seat, key, version = game["turn"]["seat"], str(uuid4()), game["version"]
            body = walked(ok(match.get(seat, lookahead=True))["you"]["lookahead"], chance)
            answers = [ok(match.post(seat, "moves", body, key=key, lookahead=True)) for _ in "ab"]
            game = answers[0]["game"]
            hands = {each: set(match.game(each)["you"]["hand"]) for each in (0, 1)}
            hidden_at[game["version"]] = hands[0] | hands[1]
            public = cards_in([match.log(), match.game()])
            for viewer, frames in streams.items():
                sent = latest_game(frames, game["version"])
                page = ok(match.get(viewer, "events", after=version, lookahead=True))
                assert sent[-1]["data"] == page["game"] == ok(match.get(viewer, lookahead=True))
                sent += [page, *answers * (viewer == seat)]
                assert cards_in(sent) - public == hands.get(viewer, set())
                is_on_turn = game.get("turn", {}).get("seat", -1) == viewer
                assert ("lookahead" in json.dumps(sent)) == is_on_turn
            assert public.isdisjoint(hidden_at[game["version"]])
            assert ("drawn" in answers[0], answers[0]) == (False, answers[1])
    eventually(lambda: receiver.events(match.id) == expected_webhooks(match.log(), {0, 1}))
    for message in receiver.taken[match.id]:
        assert cards_in(message).isdisjoint(hidden_at.get(message["data"]["game"]["version"], ()))
        assert "you" not in message["data"]["game"]


def test_the_drawn_card_is_shown_to_its_player_for_the_whole_turn(api, backend):
    match = api.dealt(deck=QUICK_WIN, rules=AUTO | {"must_play": "none"})
    assert (match.game(0)["you"]["drawn"], match.game()["turn"]["must_draw"]) == ("2S", False)
    assert ("drawn" in match.game(1)["you"], code(match.post(0, "draw"))) == (
        False,
        "already_drawn",
    )
    assert "(you drew 2S)" in match.get(0, headers={"Accept": "text/plain"}).text
    assert ok(match.post(0, "play", {"card": "9H"}))["game"]["you"]["drawn"] == "2S"
    assert "drawn" not in ok(match.post(0, "end-turn"))["game"]["you"]
    assert json.loads(backend.client.get(state_key(match.id)))["format"] == 4
    assert wrong_fields(api.post("/v1/games", {"rules": AUTO | {"preset": "pagat"}})) == [
        "rules.auto_draw"
    ]


def test_bots_resignations_rounds_and_rematches_all_leave_the_draw_made(api):
    def assert_drawn(match):
        game = match.game(match.game()["turn"]["seat"])
        assert ("drawn" in game["you"], game["turn"]["must_draw"]) == (True, False)

    match = api.dealt([{"bot": "hard"}, {}, {}], rules=AUTO | {"max_rounds": 2})
    assert_drawn(match)
    assert "drawn" not in ok(match.post(1, "resign"))
    assert_drawn(match)
    while match.game()["round"]["number"] == 1:
        assert "drawn" not in match.step()
    assert_drawn(match)
    assert_log_tells_the_game(match.play_out().log(), match.game())
    game = ok(match.post(2, "rematch"))
    again = Match(api, game["id"], {game["you"]["seat"]: match.tokens[2]})
    ok(again.post(game["you"]["seat"], "deal"))
    assert types(again.log()).count("card_drawn") == types(again.log()).count("turn_started")


@pytest.mark.parametrize(
    ("card", "rules"), [("2S", {}), ("KS", {}), ("KS", {"drawn_king": "hand"})]
)
def test_quick_match_keeps_such_tables_apart_and_takes_no_draw_for_a_move(
    api, monkeypatch, card, rules
):
    monkeypatch.setattr(
        autoplay, "deal", lambda game, chance, *_, **__: deal(game, chance, [*QUICK_WIN[:-1], card])
    )
    (ada, bo, cy), options = (User(api) for _ in range(3)), {"rules": AUTO | rules}
    game = ada.quick(**options)
    assert cy.quick(rules=rules)["id"] != game["id"] == bo.quick(**options)["id"]
    assert ada.quick(**options)["you"]["drawn"] == card
    assert bo.quick(**options)["id"] == game["id"]
    ok(Match(api, game["id"], {0: ada.token}).post(0, "play", {"card": "9H"}))
    assert ada.quick(**options)["id"] != game["id"]


def test_the_lookahead_comes_only_when_asked_for_and_once_no_draw_is_due(api):
    match = api.dealt(deck=QUICK_WIN)
    assert ok(match.get(0, lookahead=True)) == match.game(0)
    with ThreadPoolExecutor() as pool:
        version = match.game()["version"]
        poll = pool.submit(match.get, 0, "events", after=version, wait=9, lookahead=True)
        game = ok(match.post(0, "draw", key=KEY, lookahead=True))["game"]
        assert ok(poll.result())["game"] == game == ok(match.get(0, lookahead="True"))
    steps = game["you"].pop("lookahead")[0]["steps"]
    assert steps == [{"move": move, "next": 1} for move in game["you"]["legal_moves"]]
    for asked in ({}, {"lookahead": False}, {"lookahead": ""}):
        assert ok(match.post(0, "draw", key=KEY, **asked))["game"] == game
        assert ok(match.get(0, **asked)) == ok(match.get(0, "events", **asked))["game"] == game
    assert wrong_fields(match.get(0, lookahead="maybe")) == ["lookahead"]


def test_a_step_says_that_it_clears(api):
    hand = "QH JS 10H 9S 8H 7S 6H"
    deck = stacked(hand, "2C 3C 4C 5C 6C 7C 8C", sides="KS 4H 3S 2H 5S", stock="AS")
    match = api.dealt(deck=deck, rules=AUTO)
    moves = [{"type": "play", "card": card, "to_pile": "northeast"} for card in hand.split()]
    moves += [{"type": "shift", "from_pile": side, "to_pile": "ne"} for side in "wnes"]
    you = ok(match.post(0, "moves", {"moves": moves}, lookahead=True))["game"]["you"]
    clearing = {"move": {"type": "play", "card": "AS", "to_pile": "northeast"}, "clears": True}
    assert [step for step in you["lookahead"][0]["steps"] if len(step) > 1] == [clearing]


def test_an_etag_tells_the_views_apart(api):
    match = api.dealt(rules=AUTO)
    views = [(0, {}), (0, {"lookahead": True}), (1, {})]
    tags = [match.get(seat, **asked).headers["ETag"] for seat, asked in views]
    for tag in tags:
        answers = [
            match.get(seat, headers={"If-None-Match": tag}, **asked) for seat, asked in views
        ]
        assert [answer.status_code for answer in answers] == [
            304 if t is tag else 200 for t in tags
        ]
    match.step()
    assert match.get(1, headers={"If-None-Match": tags[2]}).status_code == 200


def test_it_is_the_last_parameter_wherever_it_is_taken():
    names = {
        operation["operationId"]: [
            resolved(each)["name"] for each in operation.get("parameters", ())
        ]
        for _, _, operation in OPERATIONS
    }
    assert [taken[-1] for taken in names.values() if "lookahead" in taken] == ["lookahead"] * 16
