"""Driving /play in real Chromium."""

import os
import re

from playwright.sync_api import expect

from tests.kit.shell import KIT

SIZES = [(360, 640), (390, 664), (844, 340)]
_OUT_OF_PLACE = """() => {
  const scope = document.querySelector("dialog[open] > .actions") ?? document.body;
  const parts = [...scope.querySelectorAll("button, a, .player, .notice, .prompt, .card")];
  const wrong = parts.filter((part) => {
    if (part.closest("dialog:not([open])")) return false;
    const { left, top, right, bottom, width, height } = part.getBoundingClientRect();
    if (!height || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) return true;
    const uppermost = document.elementFromPoint(left + width / 2, top + height / 4);
    return !part.matches(".card") && !part.contains(uppermost);
  });
  const scrolls = document.documentElement.scrollHeight > innerHeight;
  return [...wrong.map((part) => part.outerHTML.slice(0, 120)), ...(scrolls ? ["scrolls"] : [])];
}"""
_AT_REST = "() => !document.getAnimations().length && [...document.images].every(i => i.complete)"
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


def first_move(page, match):
    """Draw, or play what the page says can be played, or end the turn."""
    settled(page, match)
    if page.locator(".stock.lit").count():
        target = page.locator(".stock")
    elif (movable := page.locator(".movable")).count():
        movable.first.click()
        target = page.locator(".pile.lit").first
    else:
        target = named(page, "End turn")
    moved(page, match, target.click)


def check(page, name):
    """The screen passes axe-core, and a table fits each phone. SHOTS=folder keeps pictures."""
    page.evaluate((KIT / "node_modules/axe-core/axe.min.js").read_text() + ";0")
    for width, height in reversed(SIZES):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(_AT_REST)
        if folder := os.environ.get("SHOTS"):
            page.screenshot(path=f"{folder}/{name}-{width}.png")
        if page.locator(".table").count():
            assert page.evaluate(_OUT_OF_PLACE) == [], (name, width)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    found = page.evaluate("axe.run()")["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == [], name
