"""The main flow in Firefox: install, pair, turn a site on, see a badge, open the panel, allow and undo."""

import json
import os
import shutil
from uuid import uuid4

import pytest
import requests
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from clearpost.pages.package import manifest
from tests.extension.posts import HONEST, LOOKALIKES
from tests.extension.rig import discourse

UUID = str(uuid4())
PREFERENCES = {
    "extensions.webextensions.uuids": json.dumps(
        {manifest("firefox")["browser_specific_settings"]["gecko"]["id"]: UUID}
    ),
    "extensions.webextOptionalPermissionPrompts": False,
    # Firefox's own services have no business in a test.
    "services.settings.server": "data:,",
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}


@pytest.fixture
def firefox(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("-headless")
    for name, value in PREFERENCES.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(
        shutil.which("geckodriver"),
        service_args=["--allow-system-access"],
        env={**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
    )
    download = tmp_path / "clearpost.zip"
    download.write_bytes(requests.get(f"{server.url}/extension/firefox.zip", timeout=30).content)
    with webdriver.Firefox(options, service) as driver:
        driver.install_addon(str(download), temporary=True)
        yield driver


def test_main_flow(firefox, server, site):
    wait = WebDriverWait(firefox, 30, 0.1, [WebDriverException]).until

    def widgets(kind, selector):
        hosts = firefox.find_elements(By.CSS_SELECTOR, f"[data-clearpost={kind}]")
        return [
            found for host in hosts for found in host.shadow_root.find_elements(By.CSS_SELECTOR, selector)
        ]

    # Installing opens the settings.
    wait(lambda _: firefox.switch_to.window(firefox.window_handles[-1]) or "options" in firefox.current_url)
    settings = firefox.current_window_handle
    wait(lambda _: firefox.find_element(By.TAG_NAME, "kbd"))
    firefox.find_element(By.ID, "address").send_keys(server.pairing_link("Firefox", "moderator"))
    firefox.find_element(By.ID, "connect").click()
    wait(lambda _: "as Firefox (moderator)" in firefox.find_element(By.ID, "status").text)

    url = site.publish(discourse(HONEST, "🎉 Only an <b>1d</b>10t would wire it that way.", LOOKALIKES))
    firefox.switch_to.new_window("tab")
    firefox.get(url)
    forum = firefox.current_window_handle
    # WebDriver cannot open the toolbar's popup, so a click on the settings page makes the popup's two calls.
    firefox.switch_to.window(settings)
    firefox.execute_script(
        """const origin = new URL(arguments[0]).origin;
        document.querySelector("h1").onclick = () => {
            chrome.runtime.sendMessage({type: "enable", origin});
            chrome.permissions.request({origins: ["http://forum.localhost/*"]});
        };""",
        url,
    )
    firefox.find_element(By.TAG_NAME, "h1").click()
    firefox.switch_to.window(forum)
    wait(lambda _: len(widgets("badge", "button")) == 2)

    firefox.refresh()
    wait(lambda _: len(widgets("badge", "button")) == 2)
    marked = firefox.execute_script("return [...CSS.highlights.get('clearpost-firm')].map(String)")
    assert marked == ["1d10t", "m\u043er\u043en"]
    badge = widgets("badge", "button")[0]
    assert badge.value_of_css_property("display") == "flex", "the page's policy blocked the styles"
    badge.click()
    assert (
        wait(lambda _: widgets("panel", ".recovered"))[0].text == "🎉 Only an idiot would wire it that way."
    )
    widgets("panel", ".note")[0].click()
    wait(lambda _: widgets("panel", ".note")[0].text == "Copied")
    widgets("panel", ".allow")[0].click()
    wait(lambda _: len(widgets("badge", "button")) == 1)
    widgets("panel", ".undo")[0].click()
    wait(lambda _: len(widgets("badge", "button")) == 2)
