"""The downloads, the options page and the popup."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest
import requests
from playwright.sync_api import expect

from tests.extension.posts import DIGITS
from tests.extension.rig import discourse, until
from tests.serving import free_port


@pytest.mark.parametrize(("name", "background"), [("chrome", "service_worker"), ("firefox", "scripts")])
def test_each_zip_is_public_and_asks_for_no_site(server, name, background):
    archive = ZipFile(BytesIO(requests.get(f"{server.url}/extension/{name}.zip", timeout=30).content))
    manifest = json.loads(archive.read("manifest.json"))
    assert set(manifest["background"]) == {background, "type"}
    assert not {"host_permissions", "content_scripts", "externally_connectable"} & set(manifest)
    assert set(manifest["icons"].values()) <= set(archive.namelist())


def submit(options, address, token=None):
    options.get_by_label("Pairing link or server address").fill(address)
    if token:
        options.get_by_label("Token").fill(token)
    options.get_by_role("button", name="Connect", exact=True).click()
    return expect(options.get_by_role("status"))


def test_one_pasted_link_connects_and_works_once(browser, server, visit):
    browser.ask("disconnect")
    tab = visit(discourse(DIGITS))
    until(lambda: "Not connected" in tab.notice)

    browser.permit(server.url)
    link = server.pairing_link("Robin", "moderator")
    browser.open(link).page.get_by_text("Sign this browser in").wait_for()
    options = browser.own_page("options")
    submit(options, f"  <{link}> ").to_contain_text("as Robin (moderator)")
    until(lambda: tab.badges == ["Disguised"])
    submit(options, link).to_contain_text("Link refused")


def test_the_connection_test_names_the_fault_and_keeps_what_worked(browser, server, site, moderator):
    options = browser.own_page("options")
    expect(options.get_by_role("status")).to_contain_text("Connected")
    submit(options, f"127.0.0.1:{free_port()}", moderator).to_contain_text("Server unreachable")
    submit(options, server.url, "wrong").to_contain_text("Token refused")
    submit(options, f"127.0.0.1:{site.server_port}", moderator).to_contain_text("Not a Clearpost server")
    submit(options, server.url, "wr\u043eng").to_contain_text("Token refused")
    submit(options, "my server", moderator).to_contain_text("not an address")
    assert browser.ask("account")["name"] == "Moderator"

    loading = {"status": 503, "json": {"error": {"code": "loading"}}}
    browser.context.route("**/health", lambda route: route.fulfill(**loading))
    submit(options, f"{server.url}/", f" {moderator} ").to_contain_text("Models loading")
    browser.context.unroute_all()
    expect(options.get_by_role("status")).to_contain_text("Connected")

    options.evaluate("chrome.permissions.remove({origins: ['http://127.0.0.1/*']})")
    options.get_by_text("Test connection").click()
    expect(options.get_by_role("status")).to_contain_text("Permission missing")


def test_a_site_is_read_only_while_it_is_turned_on(browser, site):
    url = site.publish(discourse(DIGITS), host="other.localhost")
    browser.permit(url)
    tab = browser.open(url)
    popup = tab.popup()
    expect(popup.get_by_role("status")).to_contain_text("Off for this site")
    assert browser.sent == []

    popup.get_by_text("Turn on for this site").click()
    expect(popup.get_by_role("status")).to_contain_text("1 disguised", timeout=30_000)
    assert tab.highlights() == ["1d10t"]

    popup.get_by_text("Turn off here").click()
    until(lambda: not tab.page.locator("[data-clearpost]").count() and not tab.highlights())
    until(lambda: "other.localhost" not in str(browser.console.evaluate("chrome.permissions.getAll()")))
