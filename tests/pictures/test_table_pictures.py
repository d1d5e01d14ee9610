"""A picture shows what the caller's getGame or getReplay does, and no more."""

from io import BytesIO
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from PIL import Image

from kings_corner.pictures import card_art, drawing, png
from kings_corner.rules.cards import DECK
from tests.helpers import puzzles
from tests.helpers.arrangements import given, started
from tests.helpers.client import code, ok, won, wrong_fields
from tests.helpers.positions import TO_THE_TWO
from tests.helpers.users import SETTINGS

SIDES = ["AC", "AD", "AH", "AS"]


@pytest.fixture
def look(monkeypatch):
    """Gives the cards and the words of an answer's picture, with their places."""
    laid_out, rendered = [], png.rendered
    monkeypatch.setattr(png, "rendered", lambda bands: laid_out.append(bands) or rendered(bands))

    class Picture:
        def __init__(self, answer):
            assert answer.status_code == 200, answer.text
            self.image, self.bands = Image.open(BytesIO(answer.content)), laid_out.pop()
            pieces = [piece for band in self.bands for piece in band.pieces]
            self.places = {c: p for p in pieces for c in DECK if card_art.face(c) in p.svg}
            self.cards = sorted(self.places)
            texts = (ElementTree.fromstring(p.svg).iterfind(".//{*}text") for p in pieces)
            self.words = [each.text for found in texts for each in found if each.text]
            self.marked = [n for n, piece in enumerate(pieces) if "#ffd66b" in piece.svg]

    return Picture


def test_a_player_sees_their_hand_and_a_spectator_none(api, look):
    match = started(
        api, given("8S 7H", "2C 3C 4C", stock_count=9), [{"name": "Ada"}, {"name": "Bo"}]
    )
    own, others, spectators = (look(match.get(seat, "table.png")) for seat in (0, 1, None))
    assert own.cards == sorted([*SIDES, "8S", "7H"])
    assert others.cards == sorted([*SIDES, "2C", "3C", "4C"])
    assert spectators.cards == SIDES
    assert spectators.words == ["Ada", "2", "Bo", "3", "K", "K", "9", "K", "K"]
    assert (own.words[-1], others.words[-1], spectators.marked) == ("Ada", "Bo", [0])
    assert (own.image.format, own.image.width) == ("PNG", 800)


def test_hidden_cards_change_no_byte(api):
    one, other = (
        started(api, given("8S 7H", hand, stock=s)) for hand, s in [("2C", "KD"), ("KD", "2C")]
    )
    for seat, is_same in ((None, True), (0, True), (1, False)):
        first, second = one.get(seat, "table.png"), other.get(seat, "table.png")
        assert (first.content == second.content) is is_same
        assert (first.headers["ETag"] == second.headers["ETag"]) is is_same


def test_each_card_is_really_drawn_where_its_pile_or_hand_is(api, look):
    picture = look(started(api, given("8S", "2C", northeast="KH")).get(0, "table.png"))
    north, east, south, west, corner = (picture.places[card] for card in (*SIDES, "KH"))
    assert west.x < north.x == south.x < east.x == corner.x
    assert corner.y == north.y < east.y == west.y < south.y
    seats, table, _ = (band.height for band in picture.bands)
    for card, top, ink in [
        ("AD", seats, "c81e32"),
        ("AS", seats, "1b2130"),
        ("8S", seats + table, "1b2130"),
    ]:
        _, x, y = picture.places[card]
        assert bytes(picture.image.getpixel((x + 68, top + y + 21))).hex() == ink  # its suit
    assert [bytes(picture.image.getpixel((1, y))).hex() for y in (1, -1)] == ["17603f", "0f452d"]


def test_a_crowded_table_fits_and_each_card_in_the_hand_can_be_read(api, look):
    rest = [card for card in DECK if card not in (*TO_THE_TWO.split(), *SIDES)]
    position = given(" ".join(rest[:25]), *rest[25:30], northeast=TO_THE_TWO)
    picture = look(started(api, position).get(0, "table.png"))
    assert picture.cards == sorted([*rest[:25], *SIDES, "KS", "2H"])
    for band in picture.bands:
        for svg, x, y in band.pieces:
            size = ElementTree.fromstring(svg).attrib
            assert 0 <= x <= 800 - int(size["width"])
            assert 0 <= y <= band.height - int(size["height"])
    for one, other in pairwise(sorted((p.y, p.x) for p in map(picture.places.get, rest[:25]))):
        assert other[0] - one[0] == drawing.ROW_STEP or other[1] - one[1] == drawing.STEP


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("W" * 40, "W" * 11 + "…"),
        ("Жанна Ελένη", "Жанна Ελένη"),
        ("李小龙", "Seat 2"),
        ("Ann 李", "Seat 2"),
        ("Ann 🦊 🧑🏽\u200d🚀", "Ann"),
        ("🦊", "Seat 2"),
        ('</text><a href="x">&', '</text><a href="x">&'),
    ],
)
def test_a_name_is_text_that_fits_or_else_the_seats_number(api, look, name, shown):
    assert look(api.create([{}, {"name": name}]).get(None, "table.png")).words[1] == shown


@pytest.mark.settings(**SETTINGS)
def test_a_seat_says_how_its_player_stands(api, ada, bo, look):
    assert look(ada.create(bo).get(None, "table.png")).words[2] == "invited"
    assert look(won(api).get(None, "table.png")).words[:6] == [
        *("Player 1", "0", "★", "Player 2", "7", "16 points")
    ]
    assert "resigned" in look(ada.beat(bo).get(None, "table.png")).words
    chips = api.dealt(rules={"scoring": "chips"})
    shown = f"{chips.game()['players'][0]['chips']} chips"
    assert shown in look(chips.get(None, "table.png")).words


def test_it_has_an_etag_and_no_shared_cache_keeps_a_hand(api):
    match = api.dealt()
    first = match.get(0, "table.png")
    held = {"If-None-Match": first.headers["ETag"]}
    assert first.headers["Cache-Control"] == match.get(0).headers["Cache-Control"]
    assert match.get(0, "table.png", headers=held).status_code == 304
    match.step()
    assert match.get(0, "table.png", headers=held).status_code == 200


@pytest.mark.settings(rate_limit="20/hour")
def test_drawing_is_limited_but_a_304_draws_nothing(api):
    match = api.dealt()
    answers = [match.get(0, "table.png") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    held = {"If-None-Match": answers[0].headers["ETag"]}
    assert match.get(0, "table.png", headers=held).status_code == 304


def test_a_frame_of_a_replay_shows_every_hand(api, look):
    match = won(api)
    frames = ok(match.get(None, "replay"))["frames"]
    first = look(match.get(None, "table.png", round=1, frame=0))
    held = (card for each in (*frames[0]["hands"], *frames[0]["piles"]) for card in each["cards"])
    assert first.cards == sorted(held)
    last = match.get(None, "table.png", frame=len(frames) - 1)
    assert match.get(None, "table.png", round=1).content == last.content
    assert look(last).words[:3] == ["Player 1", "0", "★"]
    beyond = match.get(None, "table.png", frame=len(frames))
    assert (code(beyond), beyond.json()["params"]["max"]) == ("not_found", len(frames) - 1)
    assert wrong_fields(match.get(None, "table.png", frame=-1)) == ["frame"]


@pytest.mark.parametrize("query", [{"round": 1}, {"frame": 0}])
def test_a_frame_is_refused_wherever_the_replay_is(api, query):
    running, between = api.dealt(), won(api, rules={"max_rounds": 3})
    for match in (running, between):
        for seat in (0, None):
            refused = match.get(seat, "replay").status_code
            assert match.get(seat, "table.png", **query).status_code == refused
    assert running.get(0, "table.png", **query).is_error


def test_a_puzzle_is_drawn_for_anyone_and_may_be_cached(api, look):
    puzzle = puzzles.daily(api)
    answer = api.get(f"/v1/puzzles/{puzzle['id']}/table.png")
    ends = {pile["cards"][end] for pile in puzzle["piles"] if pile["cards"] for end in (0, -1)}
    assert {*puzzle["hand"], *ends} <= set(look(answer).cards)
    assert "public" in answer.headers["Cache-Control"]
    assert code(api.get("/v1/puzzles/nothing/table.png")) == "not_found"
