"""Driving /play in real Chromium."""

import os
import re

from playwright.sync_api import expect

from tests.helpers.client import Match, ok
from tests.helpers.tools import eventually
from tests.kit.shell import KIT

SIZES = [(320, 568), (390, 844), (568, 320), (1280, 800)]
_OUT_OF_PLACE = """() => {
  const scope = document.querySelector("dialog[open] > .actions") ?? document.body;
  const parts = [...scope.querySelectorAll("button, a, .player, .notice, .prompt, .card")];
  const wrong = parts.filter((part) => {
    if (part.closest("dialog:not([open])")) return false;
    const { left, top, right, bottom, width, height } = part.getBoundingClientRect();
    if (!height || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) return true;
    if (part.matches(".bar *, .actions *") && part.scrollWidth > part.clientWidth) return true;
    const uppermost = document.elementFromPoint(left + width / 2, top + height / 4);
    return !part.matches(".card") && !part.contains(uppermost);
  });
  wrong.push(...[...document.querySelectorAll(".cards")].filter((pile) => pile.offsetHeight < 36));
  const small = [...document.querySelectorAll(".board .card")].filter((card) => card.width < 40);
  for (const name of document.querySelectorAll(".name")) {
    const isCut = name.scrollWidth > name.clientWidth + 16; // its menu's arrow may be cut off
    if (isCut || parseFloat(getComputedStyle(name).fontSize) < 11) small.push(name);
  }
  wrong.push(...small);
  const scrolls = document.documentElement.scrollHeight > innerHeight;
  return [...wrong.map((part) => part.outerHTML.slice(0, 120)), ...(scrolls ? ["scrolls"] : [])];
}"""
# In the art, a rank and a pip lie within the left 30% and the top 48% of each card.
_COVERED = """() => [...document.querySelectorAll(".held .card")].filter((card) => {
  const { left, top, width, height } = card.getBoundingClientRect();
  return [...document.querySelectorAll(".held .card")].some((other) => {
    const box = other.getBoundingClientRect();
    const isAbove = card.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
    const isBeside = box.left >= left + 0.3 * width || box.right <= left;
    return isAbove && !isBeside && box.top < top + 0.48 * height;
  });
}).map((card) => card.dataset.card)"""
# A link whose meaning has just changed lets taps through for a moment, as if it were covered.
_AT_REST = """() =>
  document.getAnimations().every(a => a.effect.getTiming().iterations > 1)
  && [...document.images].every(i => i.complete)
  && ![...document.querySelectorAll("a[aria-disabled=true]")].some(a => a.checkVisibility())"""
expect.set_options(timeout=20_000)


def named(page, name):
    return page.get_by_role("button", name=name, exact=True)


def card(page, code):
    return page.locator(f'.held[data-key="{code}"]')


def place(page, name):
    return page.locator(f'[data-place="{name}"]')


def says(page, text):
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()


def settled(page, match):
    version = match.game()["version"]
    expect(page.locator(f'.table[aria-busy="false"][data-version="{version}"]')).to_be_visible()


def moved(page, match, gesture):
    with page.expect_response(re.compile("if_version")) as answer:
        gesture()
    assert answer.value.ok, answer.value.text()
    settled(page, match)


def lay(page, code, pile):
    card(page, code).click()
    place(page, pile).click()


def take_turn(page, match):
    """Play whatever the page says can be played, and end the turn."""
    settled(page, match)
    with page.expect_response(re.compile("/moves")) as answer:
        while (movable := page.locator(".held.movable")).count():
            movable.first.click()
            page.locator(".pile.lit").first.click()
        if page.locator('.table[aria-busy="false"] .primary[data-place="end_turn"]').count():
            named(page, "End turn").click()
    assert answer.value.ok, answer.value.text()
    settled(page, match)


def match_of(instance, page, *others):
    page.wait_for_url(re.compile("game="))
    tokens = [each.evaluate("localStorage['kings:guest']") for each in (page, *others)]
    return Match(instance.api, page.url.rpartition("=")[2], dict(enumerate(tokens)))


def searching(instance, page):
    """The table at which the page is looking for an opponent."""
    says(page, re.compile("Finding a"))
    token = page.evaluate("localStorage['kings:guest']")
    (game,) = eventually(lambda: ok(instance.api.get("/v1/me/games", token=token))["games"])
    return Match(instance.api, game["id"], {0: token})


def check(page, name):
    """The screen passes axe-core, and a table fits each phone. SHOTS=folder keeps pictures."""
    page.evaluate((KIT / "node_modules/axe-core/axe.min.js").read_text() + ";0")
    for width, height in reversed(SIZES):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(_AT_REST)
        if folder := os.environ.get("SHOTS"):
            page.screenshot(path=f"{folder}/{name}-{width}.png")
        if page.locator(".table").count():
            if page.evaluate(_OUT_OF_PLACE):  # the screen may have changed since it was at rest
                page.wait_for_function(_AT_REST)
            assert page.evaluate(_OUT_OF_PLACE) == page.evaluate(_COVERED) == [], (name, width)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    found = page.evaluate("axe.run()")["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == [], name


def make(page, move):
    """Taps a move, and does not wait for the page to show it."""
    if move["type"] == "end_turn":
        return named(page, "End turn").click()
    (card(page, move["card"]) if "card" in move else place(page, move["from_pile"])).click()
    return place(page, move["to_pile"]).click()


def slowed(page, ms):
    """From now on, the page gets each answer so much later."""
    page.evaluate(
        """(ms) => {
          const send = fetch;
          const later = (answer) => new Promise((give) => setTimeout(give, ms, answer));
          window.fetch = (...request) => send(...request).then(later);
        }""",
        ms,
    )


def section(page, title):
    return page.locator(f'section[data-key="{title}"]')
