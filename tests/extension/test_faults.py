"""Silence is never passed off as safety."""

import pytest

from tests.extension.posts import DIGITS, HIDDEN, HONEST, RUSSIAN
from tests.extension.rig import discourse, until
from tests.serving import serving

ADD = "(html) => document.body.insertAdjacentHTML('beforeend', html)"


def test_long_and_foreign_posts_say_so_and_sink_nothing(visit):
    tab = visit(discourse("word " * 4100, DIGITS, RUSSIAN, "word " * 41000, HIDDEN)).settled(5)
    assert tab.badges == ["Not checked", "Disguised", "Not scored", "Not checked", "Disguised"]
    reasons = tab.texts("badge", ".neutral .reads")
    assert reasons == ["too long", "not in English", "too long"]
    assert "2 of 5 posts checked" in tab.popup().locator(".callout").inner_text()


def test_a_post_that_the_server_fails_on_does_not_sink_its_batch(visit, browser):
    def fail_on_one(route):
        if "unlucky" in route.request.post_data:
            route.fulfill(status=500, json={"error": {"code": "internal", "message": "It failed."}})
        else:
            route.fallback()

    browser.context.route("**/v1/check", fail_on_one)
    tab = visit(discourse(DIGITS, "An unlucky post.", HONEST, HIDDEN)).settled(4)
    assert tab.badges == ["Disguised", "Not checked", "Disguised"]

    browser.context.unroute_all()
    tab.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    until(lambda: tab.badges == ["Disguised", "Disguised"])


def test_a_server_that_goes_away_is_reported_and_its_return_noticed(visit, browser, tmp_path):
    with serving(home=tmp_path) as first:
        browser.connect(first.url, first.token)
        tab = visit(discourse(HONEST)).settled(1)
    tab.page.evaluate(ADD, discourse(DIGITS))
    until(lambda: "Server unreachable" in tab.notice)
    assert "1 post not checked" in tab.notice
    assert tab.toolbar == "!"

    limit = {"CLEARPOST_RATE_LIMIT": "20/minute"}
    with serving(home=tmp_path, port=first.port, token=first.token, env=limit) as second:
        until(lambda: tab.badges == ["Disguised"] and not tab.notice and tab.toolbar == "1")

        until(lambda: second.post("/v1/check", {"texts": [""]}).status_code == 429)
        tab.page.evaluate(ADD, discourse(HIDDEN))
        until(lambda: "Rate limit reached" in tab.notice and tab.toolbar == "1!")


def test_a_revoked_token_is_reported_until_there_is_a_new_one(visit, browser, server, moderator):
    leaver = server.post("/v1/tokens", {"name": "Leaver", "role": "moderator"}).json()
    browser.connect(server.url, leaver["token"])
    server.request("DELETE", f"/v1/tokens/{leaver['id']}")
    until(lambda: server.get("/v1/me", token=leaver["token"]).status_code == 401)
    tab = visit(discourse(DIGITS))
    until(lambda: "Token refused" in tab.notice)
    browser.connect(server.url, moderator)
    until(lambda: tab.badges == ["Disguised"] and not tab.notice)


@pytest.mark.parametrize(
    ("status", "code", "words"), [(503, "loading", "Models loading"), (429, "rate_limited", "Rate limit")]
)
def test_it_waits_as_told_and_carries_on(visit, browser, status, code, words):
    reply = {"status": status, "headers": {"Retry-After": "1"}, "json": {"error": {"code": code}}}
    browser.context.route("**/v1/check", lambda route: route.fulfill(**reply))
    tab = visit(discourse(DIGITS))
    until(lambda: words in tab.notice)
    browser.context.unroute_all()
    until(lambda: tab.badges == ["Disguised"] and not tab.notice)
