"""The proxy's paste-and-check and pairing pages."""

from playwright.sync_api import expect

from tests.extension.posts import DIGITS, RUSSIAN


def test_paste_and_check_after_signing_in_with_a_token(browser, server, moderator):
    page = browser.context.new_page()
    loaded, errors = [], []
    page.on("request", lambda request: loaded.append(request.url))
    page.on("pageerror", errors.append)
    page.goto(server.url)

    def sign_in(token):
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Sign in").click()

    def check(text):
        page.get_by_label("Post").fill(text)
        page.get_by_role("button", name="Check").click()
        return expect(page.get_by_label("Result"))

    sign_in("wrong")
    page.get_by_text("Token refused").wait_for()
    sign_in(moderator)
    page.get_by_text("Signed in as Moderator").wait_for()
    check(f"{DIGITS} <b>Bold</b>").to_contain_text("Only an idiot would wire it that way. <b>Bold</b>")
    check(RUSSIAN).to_contain_text("Not scored")
    check("word " * 4100).to_contain_text("Not checked")

    *disguised, honest = page.get_by_label("Examples").get_by_role("button").all()
    for example, verdict in [*((example, "Disguised") for example in disguised), (honest, "No disguise")]:
        example.click()
        expect(page.locator(".result .callout strong")).to_have_text(verdict)
    assert all(url.startswith(server.url) for url in loaded)
    assert errors == []


def test_a_link_is_spent_only_when_the_person_signs_in(browser, server):
    link = server.pairing_link("Sam", "moderator")
    first, second = browser.open(link).page, browser.open(link).page
    second.get_by_text("Sign this browser in").click()
    second.get_by_text("Signed in as Sam").wait_for()
    assert second.url == f"{server.url}/"
    first.get_by_text("Sign this browser in").click()
    first.get_by_text("Link refused").wait_for()
