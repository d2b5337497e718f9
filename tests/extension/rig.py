"""Chromium with the shipped extension in it, and a loopback site to point it at."""

import json
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from urllib.parse import urlsplit
from zipfile import ZipFile

from playwright.sync_api import BrowserContext, Page, Request, sync_playwright

from clearpost.pages.package import build

T = TypeVar("T")

# Each widget is a closed shadow root, which only the extension's own world can open.
WIDGETS = """async ([url, kind, selector, scroll]) => {
    const [tab] = (await chrome.tabs.query({})).filter((tab) => tab.url === url);
    const func = (kind, selector, scroll) => [...document.querySelectorAll(`[data-clearpost=${kind}]`)]
        .flatMap((host) => [...chrome.dom.openOrClosedShadowRoot(host).querySelectorAll(selector)])
        .map((element, i) => {
            if (i === scroll) element.scrollIntoView({block: "nearest"});
            const {x, y, width, height} = element.getBoundingClientRect();
            return {text: element.textContent, x: x + width / 2, y: y + height / 2,
                    focused: element.getRootNode().activeElement === element};
        });
    const args = [kind, selector, scroll];
    return (await chrome.scripting.executeScript({target: {tabId: tab.id}, func, args}))[0].result;
}"""
HIGHLIGHTS = "(name) => [...CSS.highlights.get(`clearpost-${name}`) ?? []].map(String)"


def until(look: Callable[[], T], seconds: float = 30) -> T:
    """The first truthy value that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (value := look()):
        assert time.monotonic() < deadline, f"still {value!r} after {seconds} s"
        time.sleep(0.03)
    return value


class Site(ThreadingHTTPServer):
    """Serves pages under a policy as strict as a careful forum's."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Pages)
        self.pages: dict[str, str] = {}

    def publish(self, body: str, host: str = "forum.localhost") -> str:
        path = f"/t/{len(self.pages)}"
        self.pages[path] = f'<!doctype html><html lang="en"><meta charset="utf-8"><body>{body}</body></html>'
        return f"http://{host}:{self.server_port}{path}"


class _Pages(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        self.send_response(200 if self.path in self.server.pages else 404)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Security-Policy", "default-src 'none'; style-src 'nonce-forum'")
        self.end_headers()
        self.wfile.write(self.server.pages.get(self.path, "").encode())

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def hosting() -> Iterator[Site]:
    with Site() as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield site
        site.shutdown()


def discourse(*bodies: str, first: int = 1) -> str:
    """Posts in Discourse's markup."""
    return "".join(
        f'<div class="topic-post"><article id="post_{n}" data-post-id="{n}">'
        f'<div class="names"><a data-user-card="member{n}">member{n}</a></div>'
        f'<a class="post-date" href="/t/topic/7/{n}">1h</a><div class="cooked">{body}</div></article></div>'
        for n, body in enumerate(bodies, first)
    )


class Browser:
    """A moderator's browser. `sent` lists the batches of texts that the extension has sent."""

    def __init__(self, context: BrowserContext) -> None:
        self.context = context
        self.sent: list[list[str]] = []
        context.on("request", self._note)
        self.worker = (context.service_workers or [context.wait_for_event("serviceworker")])[0]
        self.id = urlsplit(self.worker.url).netloc
        # Installing opens the settings, in a blank tab if it finds one, so let that happen first.
        until(lambda: self.worker.evaluate("chrome.runtime?.getContexts({contextTypes: ['TAB']})"))
        self.manager = context.new_page()
        # Only this page's API is needed, and on a busy machine the page itself is very slow to load.
        self.manager.goto("chrome://extensions", wait_until="commit", timeout=120_000)
        until(lambda: self.manager.evaluate("Boolean(chrome.developerPrivate)"), 120)
        self.console = self.own_page("privacy")

    def _note(self, request: Request) -> None:
        if request.url.endswith("/v1/check") and request.service_worker:
            self.sent.append(json.loads(request.post_data or "")["texts"])

    def own_page(self, name: str) -> Page:
        page = self.context.new_page()
        page.goto(f"chrome-extension://{self.id}/pages/{name}.html")
        return page

    def ask(self, kind: str, **fields: Any) -> Any:
        reply = self.console.evaluate("(m) => chrome.runtime.sendMessage(m)", {"type": kind, **fields})
        assert "failure" not in reply, reply
        return reply.get("value")

    def permit(self, url: str) -> None:
        """Says yes to the permission prompt, which a headless browser cannot show."""
        pattern = f"http://{urlsplit(url).hostname}/*"
        self.manager.evaluate("(a) => chrome.developerPrivate.addHostPermission(...a)", [self.id, pattern])
        assert self.console.evaluate("(p) => chrome.permissions.request({origins: [p]})", pattern)

    def connect(self, address: str, token: str) -> None:
        self.permit(address)
        self.ask("connect", address=address, token=token)

    def enable(self, url: str) -> None:
        self.permit(url)
        self.ask("enable", origin=f"http://{urlsplit(url).netloc}")

    def open(self, url: str) -> "Tab":
        page = self.context.new_page()
        page.goto(url)
        return Tab(self, page)


class Tab:
    """A forum's page, with what the extension shows on it."""

    def __init__(self, browser: Browser, page: Page) -> None:
        self.browser, self.page = browser, page

    def widgets(self, kind: str, selector: str, scroll: int = -1) -> list[dict[str, Any]]:
        return self.browser.console.evaluate(WIDGETS, [self.page.url, kind, selector, scroll])

    def texts(self, kind: str, selector: str) -> list[str]:
        return [element["text"] for element in self.widgets(kind, selector)]

    def click(self, kind: str, selector: str, index: int = 0) -> None:
        until(lambda: self.widgets(kind, selector)[index:])
        target = self.widgets(kind, selector, scroll=index)[index]
        self.page.mouse.click(target["x"], target["y"])

    @property
    def badges(self) -> list[str]:
        """Each badge's verdict, in the page's order."""
        return [text.removeprefix("Clearpost: ") for text in self.texts("badge", ".verdict")]

    @property
    def notice(self) -> str:
        return "".join(self.texts("notice", ".callout"))

    def highlights(self, evidence: str = "firm") -> list[str]:
        return self.page.evaluate(HIGHLIGHTS, evidence)

    def _with_tab(self, page: Any, function: str) -> Any:
        find = "(await chrome.tabs.query({})).find((tab) => tab.url === url)"
        return page.evaluate(f"async (url) => ({function})({find})", self.page.url)

    @property
    def toolbar(self) -> str:
        return self._with_tab(self.browser.console, "(tab) => chrome.action.getBadgeText({tabId: tab.id})")

    @property
    def summary(self) -> dict[str, Any]:
        ask = "(tab) => chrome.tabs.sendMessage(tab.id, {type: 'summary'}).catch(() => ({}))"
        return self._with_tab(self.browser.console, ask).get("summary", {})

    def settled(self, posts: int | None = None) -> "Tab":
        """Waits until every post has its answer."""
        until(lambda: (s := self.summary) and not s["waiting"] and s["total"] == (posts or s["total"] or 1))
        return self

    def shortcut(self, command: str) -> None:
        """Fires a browser shortcut, which keys sent to a page never reach."""
        self._with_tab(self.browser.worker, f"(tab) => chrome.commands.onCommand.dispatch('{command}', tab)")

    def popup(self) -> Page:
        """The toolbar's popup, in a tab of its own while this one is the active tab."""
        popup = self.browser.context.new_page()
        self.page.bring_to_front()
        popup.goto(f"chrome-extension://{self.browser.id}/pages/popup.html")
        return popup


@contextmanager
def chromium(**options: Any) -> Iterator[Browser]:
    """Chromium with the very zip that the proxy offers."""
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch, "extension")
        ZipFile(BytesIO(build("chrome"))).extractall(folder)
        context = playwright.chromium.launch_persistent_context(
            Path(scratch, "profile"),
            executable_path=shutil.which("chromium"),
            args=[f"--disable-extensions-except={folder}", f"--load-extension={folder}", "--disable-gpu"],
            **options,
        )
        try:
            yield Browser(context)
        finally:
            context.close()
