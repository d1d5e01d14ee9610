"""The pages, and the pictures of the cards."""

import re
from xml.etree import ElementTree

import pytest

from tests.helpers.client import code, ok


@pytest.mark.parametrize("page", ["/docs", "/play"])
def test_pages_need_nothing_from_the_internet(api, page):
    response = api.get(page)
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    links = re.findall(r'(?:src|href)="([^"#]+)"', response.text)
    assert len(links) >= 3
    assert all(link.startswith("/") and api.get(link, headers={}).is_success for link in links)


def test_every_card_has_its_own_cacheable_picture_that_needs_no_font(api):
    deck = ok(api.get("/v1/cards"))
    ten = {"code": "10H", "rank": 10, "suit": "hearts", "color": "red"}
    assert {**ten, "image": "/v1/cards/10-of-hearts.svg"} in deck["cards"]
    pictures = set()
    for path in [deck["back_image"], *(card["image"] for card in deck["cards"])]:
        response = api.get(path)
        drawing = ElementTree.fromstring(response.text)
        assert not drawing.findall(".//{*}text")
        pictures.add(re.sub("<title>.*</title>", "", response.text))
        assert "max-age" in response.headers["Cache-Control"]
        assert api.get(path, headers={"If-None-Match": response.headers["ETag"]}).status_code == 304
    assert len(pictures) == 53
    assert api.get("/v1/cards/th.svg").text == api.get("/v1/cards/10-of-hearts.svg").text
    for accept in ("image/svg+xml", "application/octet-stream"):
        assert api.get(path, headers={"Accept": accept}).headers["Content-Type"] == accept
    assert code(api.get("/v1/cards/joker.svg")) == "not_found"


def test_caches_keep_a_picture_apart_by_its_type_and_its_origin(api):
    assert set(api.get("/v1/cards/back.svg").headers["Vary"].split(", ")) == {"Accept", "Origin"}


def test_every_card_shows_its_suit_under_its_rank(api):
    for card in ok(api.get("/v1/cards"))["cards"]:
        places = re.findall(r"translate\(([\d.]+) ([\d.]+)\)", api.get(card["image"]).text)
        assert any(float(x) < 75 and 100 < float(y) < 160 for x, y in places), card["code"]


def test_an_error_code_that_does_not_exist_has_no_page(api):
    assert "(404)" in api.get("/problems/game_not_found").text
    assert code(api.get("/problems/gremlins")) == "not_found"


def previewed(api, query, **headers):
    page = api.http.get(f"/play?{query}", headers=headers).text
    return re.findall(r'<meta property="og:image" content="(.*)">', page)


def test_a_link_to_a_game_or_a_puzzle_has_its_picture_for_a_preview(api):
    match, puzzle = api.dealt(), ok(api.get("/v1/puzzles/daily"))["id"]
    picture = f"http://localhost{match.path}/table.png"
    assert previewed(api, f"game={match.id.upper()}") == [picture]
    assert previewed(api, f"review={match.id}&round=1") == [picture]
    (of_puzzle,) = previewed(api, f"puzzle={puzzle}")
    assert api.get(of_puzzle).headers["Content-Type"] == "image/png"
    behind_proxy = {"Host": "cards.example", "X-Forwarded-Proto": "https"}
    assert previewed(api, f"game={match.id}", **behind_proxy) == [
        f"https://cards.example{match.path}/table.png"
    ]


@pytest.mark.parametrize("query", ["", "puzzle=daily", 'game="><script>'])
def test_any_other_link_has_no_picture(api, query):
    assert previewed(api, query) == []


def test_a_browser_keeps_the_scripts_of_this_release_and_of_no_other(api):
    path = re.search(r'src="(\S+main\.js)"', api.get("/play").text)[1]
    kept, other = api.get(path), api.get("/static/at/older/play/main.js")
    assert kept.text == other.text == api.get("/static/play/main.js").text
    assert kept.headers["Cache-Control"] == "public, max-age=31536000"
    assert other.headers["Cache-Control"] == "no-cache"
    assert api.get("/static/at/older/..%2Fpages.py").status_code == 404
