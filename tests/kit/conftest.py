from contextlib import closing, suppress

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.helpers.client import Match
from tests.helpers.instance import Instance
from tests.helpers.tools import program
from tests.kit.shell import ADMIN_KEY

pytest.register_assert_rewrite("tests.kit.browsing")

_HAS_SEEN_THE_TUTORIAL = "if (location.host) localStorage['kings:tutorial'] = 'seen'"


@pytest.fixture(scope="module")
def instance(single, tmp_path_factory):
    folder = tmp_path_factory.mktemp("instance")
    with closing(
        Instance(folder, redis_url=single.url, rate_limit="off", admin_keys=ADMIN_KEY)
    ) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, instance, owned):
    """Opens a page on a phone of its own. Any script error or CSP report fails the test."""
    trouble = []

    def open_page(match=None, seat=None, url=instance.url, path=None, is_new=False, **device):
        phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, **device}
        context = owned(browser.new_context(base_url=url, **phone))
        context.on("weberror", lambda error: trouble.append(str(error.error.stack)))
        context.on("console", lambda m: "Failed to load" in m.text or trouble.append(m.text))
        context.on("request", lambda r: r.url.startswith((url, "data:")) or trouble.append(r.url))
        context.set_default_timeout(20_000)
        if not is_new:
            context.add_init_script(_HAS_SEEN_THE_TUTORIAL)
        page = context.new_page()
        if seat is not None:
            token = match.tokens[seat]
            name = "guest" if token.startswith("kcg_") else f"token:{match.id}"
            page.goto("/healthz")
            page.evaluate("([name, token]) => localStorage[name] = token", [f"kings:{name}", token])
        page.goto(path or (f"/play?game={match.id}" if match else "/"))
        return page

    yield open_page
    # Chromium may never finish closing a context whose page is on its way to another address.
    for page in (page for context in browser.contexts for page in context.pages):
        with suppress(Error):
            page.goto("about:blank")
    assert trouble == []


@pytest.fixture
def home_of(visit):
    return lambda user: visit(Match(user.api, "", {0: user.token}), 0, path="/play")
