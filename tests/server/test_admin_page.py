import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def sign_in(browser, lists):
    """Opens a sign-in link in a new tab, and fails on any script error or breach of the page's policy."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: faults.append(line.text) if "Security Policy" in line.text else None)
    page.on("dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else faults.append(dialog))

    def open_link(role):
        page.goto(lists.post("/v1/links", {"name": "pat", "role": role, "sign_in": True}).json()["link"])
        expect(page.locator("#who")).to_contain_text("pat")
        return page

    yield open_link
    page.close()
    assert faults == []


def test_text_from_users_stays_text(lists, sign_in):
    lists.post("/v1/allowed", {"text": f"{MARKUP}\u202eevil"}, token=lists.new_token(MARKUP))
    lists.post("/v1/watched", {"text": MARKUP})
    page = sign_in("admin")
    for section, count in (("#team", 1), ("#watched", 1), ("#allowed", 2)):
        expect(page.locator(f"{section} td", has_text=MARKUP)).to_have_count(count)
    expect(page.locator("#allowed tbody")).to_contain_text("U+202E")
    assert page.locator("main img, main b").count() == 0
    assert "code" not in page.url


def test_an_admin_makes_and_revokes_a_token(lists, sign_in):
    page = sign_in("admin")
    page.get_by_label("Name").fill("from the page")
    page.get_by_role("button", name="Make a token").click()
    expect(page.locator("#secret")).to_be_visible()
    token = page.locator("#secret input").input_value()
    assert lists.get("/v1/me", token=token).json()["role"] == "moderator"

    row = page.locator("#team tr", has_text="from the page")
    row.get_by_role("button", name="Revoke").click()
    expect(row).to_have_count(0)
    assert lists.get("/v1/me", token=token).status_code == 401

    page.get_by_label("Name").fill("ana")
    page.get_by_role("button", name="Make a pairing link").click()
    expect(page.locator("#team [role=status]")).to_contain_text("works once")
    assert page.locator("#secret input").input_value().startswith(f"{lists.url}/pair#code=")


def test_an_admin_imports_finds_and_exports_words(sign_in):
    page = sign_in("admin")
    watched = page.locator("#watched")
    for content, message in ((b"one\n***\n", "Line 2"), (b"one\n=two\n", "2 added")):
        watched.locator("[type=file]").set_input_files(
            {"name": "w.csv", "mimeType": "text/csv", "buffer": content}
        )
        expect(watched.get_by_role("status")).to_contain_text(message)
    watched.get_by_role("searchbox").fill("TWO")
    expect(watched.locator("tbody tr")).to_have_count(1)
    with page.expect_download() as download:
        watched.get_by_role("button", name="Export CSV").click()
    assert download.value.path().read_bytes() == b"one\r\n'=two\r\n"


def test_a_moderator_edits_the_lists_but_sees_no_team(lists, sign_in):
    page = sign_in("moderator")
    expect(page.locator("#team")).to_be_hidden()
    page.get_by_label("New allowed entry").fill("w00t")
    page.keyboard.press("Enter")
    expect(page.locator("#allowed tbody tr")).to_contain_text("pat")
    page.locator("#allowed").get_by_role("button", name="Remove").click()
    expect(page.locator("#allowed tbody tr")).to_have_count(0)
    assert lists.get("/v1/allowed").json()["entries"] == []


def test_a_used_link_and_a_wrong_token_say_so(lists, sign_in):
    page = sign_in("admin")
    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("Token", exact=True).fill("wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#sign-in")).to_contain_text("wrong, revoked or expired")
    page.goto(f"{lists.url}/admin#code=used")
    expect(page.locator("#sign-in")).to_contain_text("wrong, used or expired")
