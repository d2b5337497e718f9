"""The panel, the allowlist, the selection window, and what a page cannot do with them."""

from html import escape

from spe_edge import Result, Scores, Swap, Vote
from tests.extension.posts import DIGITS, HIDDEN, HONEST
from tests.extension.rig import discourse, until


def opened(tab):
    tab.settled().click("badge", "button")
    until(lambda: tab.texts("panel", ".post"))
    return tab


def test_the_panel_explains_and_copies_a_staff_note(visit, browser):
    tab = opened(visit(discourse(HIDDEN)))
    shown = ["You are an idU+200Biot and everyone knows it.", "You are an idiot and everyone knows it."]
    assert tab.texts("panel", ".post") == shown
    assert tab.texts("panel", ".characters") == ["U+200B zero-width space"]
    assert tab.texts("panel", "thead th")[:3] == ["Label", "As written", "Unmasked"]
    assert "Toxicity" in tab.texts("panel", "tbody th")

    browser.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.click("panel", ".note")
    until(lambda: tab.texts("panel", ".note") == ["Copied"])
    note = tab.page.evaluate("navigator.clipboard.readText()")
    assert note.startswith("Clearpost: Disguised.")
    for part in ("/t/topic/7/1\n", "\n    member1\n", "\n    You are an id<U+200B>iot", f"\n    {shown[1]}"):
        assert part in note


def test_markup_and_direction_overrides_stay_text(visit):
    markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
    page = discourse(f"{DIGITS} {escape(markup)} \u202eevil").replace(
        ">member1<", f">{escape(markup)}\u202e<"
    )
    tab = opened(visit(page))
    assert markup in tab.texts("panel", ".post")[0]
    assert tab.texts("panel", ".author") == [f"Post by {markup}U+202E"]
    for kind in ("panel", "badge"):
        assert tab.widgets(kind, "img, script") == []
        assert "\u202e" not in tab.texts(kind, ".theme")[0]


def test_one_click_allows_a_form_for_everyone_and_undo_takes_it_back(visit, server):
    def allowed():
        return [(entry["text"], entry["by"]) for entry in server.get("/v1/allowed").json()["entries"]]

    tab = opened(visit(discourse(DIGITS, "What an 1d10t he is.", HIDDEN)))
    tab.click("panel", ".allow")
    until(lambda: tab.highlights() == ["id\u200biot"] and tab.badges == ["Disguised"])
    assert allowed() == [("1d10t", "Moderator")]
    tab.click("panel", ".undo")
    until(lambda: tab.badges == ["Disguised"] * 3)
    assert allowed() == []


def test_a_check_only_token_is_not_offered_the_allowlist(visit, browser, server):
    browser.connect(server.url, server.new_token("Reader", "checker"))
    assert opened(visit(discourse(DIGITS))).widgets("panel", ".allow") == []


def test_the_page_reaches_neither_the_token_nor_the_proxy(visit, browser, server, moderator):
    tab = opened(visit(discourse(DIGITS)))
    seen = tab.page.evaluate(
        """() => {
            const hosts = [...document.querySelectorAll("[data-clearpost]")];
            postMessage({type: "check", texts: ["from the page"]}, "*");
            hosts.forEach((host) => host.click());
            return {roots: hosts.map((host) => host.shadowRoot), messaging: typeof chrome.runtime,
                    all: document.documentElement.outerHTML + JSON.stringify([localStorage, sessionStorage])};
        }"""
    )
    assert seen["roots"] == [None, None]
    assert seen["messaging"] == "undefined"
    assert moderator not in seen["all"]
    assert server.url not in seen["all"]

    # Even the content script, which shares a process with the page, is refused the settings.
    replies = browser.console.evaluate(
        """async (url) => {
            const [tab] = (await chrome.tabs.query({})).filter((tab) => tab.url === url);
            const func = () => Promise.all([
                ...["state", "disconnect", "account"].map((type) => chrome.runtime.sendMessage({type})),
                chrome.storage.local.get().catch(() => "refused"),
            ]);
            return (await chrome.scripting.executeScript({target: {tabId: tab.id}, func}))[0].result;
        }""",
        tab.page.url,
    )
    assert [list(reply) for reply in replies[:3]] == [["failure"], ["failure"], ["value"]]
    assert replies[3] == "refused"
    assert browser.sent == [[DIGITS]]


def right_click(browser, **info):
    with browser.context.expect_page() as window:
        browser.worker.evaluate("(info) => chrome.contextMenus.onClicked.dispatch(info)", info)
    return window.value


def test_a_right_click_checks_selected_text_from_any_site(browser):
    window = right_click(browser, selectionText=DIGITS, pageUrl="http://elsewhere.localhost/")
    assert window.locator(".post.recovered").inner_text() == "Only an idiot would wire it that way."

    window = right_click(browser, selectionText=HONEST, editable=True)
    window.get_by_text("never reads an editor").wait_for()
    assert browser.sent == [[DIGITS]]


def test_a_vote_is_shown_and_its_swap_marked(visit, browser):
    # Which posts go to a vote depends on the model, so this reply is written out.
    text = "🎉 You are a dunce."
    low, high = {"toxicity": 0.2}, {"toxicity": 0.9}
    vote = Vote({"harmful": 3, "harmless": 1}, "harmful", True, (Swap(12, 17, "dunce", ("fool", "idiot")),))
    result = Result("checked", "suspicious", text, scores=Scores(low, low, high), vote=vote)
    reply = {"results": [result.to_dict()], "revision": browser.ask("account")["revision"]}
    browser.context.route("**/v1/check", lambda route: route.fulfill(json=reply))

    tab = opened(visit(discourse(text)))
    assert (tab.badges, tab.highlights("guess")) == (["Suspicious"], ["dunce"])
    assert tab.texts("panel", "td") == ["20%", "90%"]
    assert "3 of 4 variants" in tab.texts("panel", ".result")[0]
    assert tab.texts("panel", ".swap") == ["dunce was tried as fool, idiot"]
