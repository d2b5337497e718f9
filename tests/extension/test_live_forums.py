"""The extension on real forum software."""

from tests.extension.forums import isso, machina
from tests.extension.posts import DIGITS, HIDDEN, HONEST, LOOKALIKES
from tests.extension.rig import until


def test_machina(browser, tmp_path):
    posts = [HONEST, "🎉 Only an **1d**10t would wire it that way.", HONEST, HIDDEN]
    with machina(tmp_path, "Board will not boot", *posts) as url:
        browser.enable(url)
        tab = browser.open(url).settled(1 + len(posts))
    assert tab.badges == ["Disguised", "Disguised"]
    assert tab.highlights() == ["1d10t", "id\u200biot"]
    tab.click("badge", "button")
    assert until(lambda: tab.texts("panel", ".author")) == ["Post by member2"]


def test_isso_draws_its_comments_late_and_previews_a_draft(browser, tmp_path):
    with isso(tmp_path, HONEST, DIGITS, f"> {LOOKALIKES}\n\nPlease be kind.") as url:
        browser.enable(url)
        tab = browser.open(url).settled(3)
        assert sorted(tab.badges) == ["Disguised", "Suspicious"]

        tab.page.locator(".isso-textarea").fill(HIDDEN)
        tab.page.get_by_role("button", name="Preview").click()
        tab.page.locator(".isso-preview .isso-text p").wait_for()
        assert HIDDEN not in [text for batch in browser.sent for text in batch]
        tab.page.get_by_role("button", name="Submit").click()
        assert tab.settled(4).badges.count("Disguised") == 2
    browser.ask("disable", origin=tab.page.evaluate("origin"))
