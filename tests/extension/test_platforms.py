"""Each platform's markup, with a disguise in the title, a quote, the post and the parts around it."""

from pathlib import Path
from string import Template

import pytest

from tests.extension.posts import DIGITS, HONEST, LOOKALIKES
from tests.extension.rig import discourse, until

FIXTURES = sorted(Path(__file__).with_name("fixtures").glob("*.html"))
QUOTE = "Nobody likes you, l0ser."
OTHER = "Draft or signature by a stup1d person"


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_platform(fixture, visit, browser):
    markup = fixture.read_text(encoding="utf-8")
    titles = [LOOKALIKES] if "$title" in markup else []
    tab = visit(
        Template(markup).substitute(title=LOOKALIKES, post=DIGITS, quote=QUOTE, other=OTHER)
    ).settled()

    sent = {text for batch in browser.sent for text in batch} - {"Thanks, that worked."}
    assert sent == {*titles, f"> {QUOTE}\n{DIGITS}"}
    assert tab.badges == ["Disguised"] * (len(titles) + 1)
    assert sorted(tab.highlights()) == ["1d10t", *["m\u043er\u043en" for _ in titles]]
    assert tab.highlights("guess") == ["l0ser"]
    tab.click("badge", "button", len(titles))
    assert until(lambda: tab.texts("panel", ".author")) == ["Post by sparky"]


def unknown_forum(*posts):
    return "".join(
        f'<div class="entry"><div class="cell who">user{n}</div>'
        f'<div class="cell words row{n % 2}"><p>{post}</p></div></div>'
        for n, post in enumerate(posts)
    )


def test_one_click_teaches_an_unknown_forum(visit, browser):
    reply = '<form><textarea>A draft</textarea><div class="cell words">A draft</div></form>'
    tab = visit(unknown_forum(HONEST, DIGITS, LOOKALIKES) + reply)
    until(lambda: "No posts found" in tab.notice)
    assert tab.toolbar == "?"

    tab.click("notice", "button")
    tab.page.get_by_text(HONEST).hover()
    until(lambda: "finds 3 posts" in "".join(tab.texts("teach", ".callout")))
    tab.page.get_by_text(HONEST).click()
    assert tab.settled(3).badges == ["Disguised", "Disguised"]
    assert browser.sent == [[HONEST, DIGITS, LOOKALIKES]]

    later = visit(unknown_forum(DIGITS)).settled(1)
    assert later.badges == ["Disguised"]
    later.popup().get_by_text("Forget what was taught").click()
    until(lambda: not later.badges)


def test_teaching_by_keyboard_on_a_forum_of_bare_tables(visit, browser):
    rows = "".join(f"<tr><td>user</td><td>{post}</td></tr>" for post in (HONEST, DIGITS))
    tab = visit(f'<table id="thread">{rows}</table>')
    tab.popup().get_by_text("Teach this forum").click()
    until(lambda: tab.texts("teach", ".callout"))
    tab.page.keyboard.press("ArrowDown")
    tab.page.keyboard.press("Enter")
    assert tab.settled(2).badges == ["Disguised"]
    browser.ask("forget", origin=tab.page.evaluate("origin"))


def test_an_editor_inside_a_post_is_not_read(visit, browser):
    draft = '<div contenteditable>A draft</div><form>A label<input value="typed"></form>'
    visit(discourse(HONEST + draft)).settled()
    assert browser.sent == [[HONEST]]


def test_a_form_around_a_thread_is_no_editor(visit):
    tab = visit(f"<form>{discourse(DIGITS)}<textarea>A quick reply</textarea></form>")
    assert tab.settled(1).badges == ["Disguised"]
