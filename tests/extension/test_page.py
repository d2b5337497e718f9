"""What the moderator sees on a thread, and how it follows the page."""

import pytest

from tests.extension.posts import DIGITS, HIDDEN, HONEST, LOOKALIKES
from tests.extension.rig import discourse, until


def test_only_disguised_posts_are_marked_and_no_post_is_altered(visit):
    bodies = [f"<p>{text}</p>" for text in (HONEST, DIGITS, "You are an idiot.", HIDDEN)]
    tab = visit(discourse(*bodies)).settled(4)
    assert tab.badges == ["Disguised", "Disguised"]
    assert "Only an idiot would wire it that way." in tab.texts("badge", ".reads")[0]
    assert [post.inner_html() for post in tab.page.locator(".cooked").all()] == bodies
    until(lambda: tab.toolbar == "2")
    assert tab.notice == ""


def test_highlights_land_on_the_right_letters(visit):
    styled = "\U0001d422\U0001d41d\U0001d422\U0001d428\U0001d42d"
    tab = visit(
        discourse(
            "👨‍👩‍👧 🎉🎉 Only an <b>1d</b><i></i>1<mark>0t</mark> would wire it that way.",
            '<p>\n  Well <img class="emoji" alt="😀"><img class="emoji" alt=":smile:">   then.</p>\n'
            "<ul><li>Run <code>make</code></li><li>You   are a\n stup1d person.</li></ul>",
            f"🎉 You are an {styled} and a l0ser.",
        )
    ).settled(3)
    assert tab.highlights() == ["1d10t", "stup1d", styled, "l0ser"]


@pytest.mark.parametrize(
    "markup",
    [
        "<blockquote><p>First line.</p><p>{}</p></blockquote>",
        "He wrote <q>{}</q> to me.",
        "<pre><code>first line\n\n{}\n</code></pre>",
        "He wrote <code>{}</code> to me.",
        "He wrote <code>`{}</code> to me.",
    ],
)
def test_quotes_and_code_are_not_blamed_on_the_author(visit, markup):
    borrowed = markup.format(LOOKALIKES)
    tab = visit(discourse(f"{borrowed}<p>Please be kind.</p>", f"{borrowed}<p>{DIGITS}</p>")).settled(2)
    assert tab.badges == ["Suspicious", "Disguised"]
    assert "a quote or code" in tab.texts("badge", ".reads")[0]
    assert tab.highlights() == ["1d10t"]


def test_follows_new_posts_edits_and_navigation(visit, browser):
    tab = visit(f"<main>{discourse(HONEST)}</main>").settled(1)
    until(lambda: tab.toolbar == "0")
    main = tab.page.locator("main")
    main.evaluate("(main, html) => main.insertAdjacentHTML('beforeend', html)", discourse(DIGITS, first=2))
    until(lambda: tab.badges == ["Disguised"])

    edit = "(post, text) => { post.firstChild.data = text }"
    tab.page.locator(".cooked").nth(0).evaluate(edit, HIDDEN)
    tab.page.locator(".cooked").nth(1).evaluate(edit, "Sorry, I take that back.")
    until(lambda: tab.highlights() == ["id\u200biot"] and tab.badges == ["Disguised"])

    navigate = "(main, html) => { history.pushState({}, '', '?page=2'); main.innerHTML = html }"
    main.evaluate(navigate, discourse(LOOKALIKES, LOOKALIKES))
    until(lambda: tab.toolbar == "2")
    assert tab.highlights() == ["m\u043er\u043en"] * 2
    assert browser.sent[-1] == [LOOKALIKES]


def test_an_unchanged_post_is_sent_again_only_when_the_word_lists_change(visit, browser, server):
    text = "The fr0bnicator is on sale."
    tab = visit(discourse(DIGITS, text)).settled(2)
    tab.page.locator(".cooked").first.evaluate("(post) => { post.innerHTML = `<p>${post.innerHTML}</p>` }")
    until(lambda: tab.highlights() == ["1d10t"])
    tab.page.reload()
    assert tab.settled(2).badges == ["Disguised"]
    assert browser.sent == [[DIGITS, text]]

    entry = server.post("/v1/watched", {"text": "frobnicator"}).json()
    tab.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    until(lambda: tab.badges == ["Disguised", "Disguised"])
    assert browser.sent == [[DIGITS, text]] * 2
    server.request("DELETE", f"/v1/watched/{entry['id']}")


def test_visible_posts_go_first_and_in_batches(browser, site):
    texts = [f"This is reply number {n} in the thread." for n in range(40)]
    tall = '<style nonce="forum">article { height: 200px }</style>'
    tab = browser.open(site.publish(tall + discourse(*texts)) + "#post_31").settled(40)
    assert browser.sent[0] == texts[30:34]
    assert sorted(text for batch in browser.sent for text in batch) == sorted(texts)
    assert len(browser.sent) == 4
    assert tab.badges == []


def test_the_keyboard_reaches_each_flagged_post_and_its_panel(visit, browser):
    keys = browser.console.evaluate("chrome.commands.getAll()")
    assert {key["name"]: key["shortcut"] for key in keys}["next"] == "Alt+Shift+J"
    tab = visit(discourse(DIGITS, *[HONEST] * 30, HIDDEN)).settled(32)

    def focus_is_on(index):
        badge = tab.widgets("badge", "button")[index]
        return badge["focused"] and 0 < badge["y"] < 720

    for command, index in [("next", 0), ("next", 1), ("next", 0), ("previous", 1)]:
        tab.shortcut(command)
        until(lambda: focus_is_on(index))  # noqa: B023
    tab.page.keyboard.press("Enter")
    assert tab.texts("panel", ".author") == ["Post by member32"]
    tab.shortcut("next")
    until(lambda: tab.texts("panel", ".author") == ["Post by member1"])
    tab.page.keyboard.press("Escape")
    assert not tab.texts("panel", ".panel")
    assert focus_is_on(0)


def test_a_badge_rests_in_a_table_cell_and_returns_if_the_page_drops_it(visit):
    cell = f'<div id="discussion-1"><table><tr><td class="comment-body">{DIGITS}</td></tr></table></div>'
    tab = visit(cell).settled(1)
    badge = tab.page.query_selector("[data-clearpost=badge]")
    tab.page.wait_for_timeout(400)
    assert badge.evaluate("(badge) => badge.isConnected")
    badge.evaluate("(badge) => badge.remove()")
    until(lambda: tab.badges == ["Disguised"])
