"""How soon the extension marks the visible posts of a long thread, and how long it holds the page's thread.

Runs the shipped extension in Chromium against a real one-worker server. Times count from the start of the
page's navigation, with nothing cached. Tasks come from a separate, traced load, and the same page with the
extension turned off shows what the page costs by itself.
"""

import argparse
import json
import random
import statistics
from typing import Any

from tests.extension.rig import Browser, Tab, chromium, discourse, hosting
from tests.serving import serving

SENTENCES = [
    "I swapped the <b>10k resistor</b> and the board boots now.",
    "Has anyone measured the ripple with the cheaper regulator?",
    'The <a href="/wiki">wiring guide</a> covers this in its second section.',
    "Try <code>make flash</code> again with a shorter cable.",
    "Mine ran for three winters in an unheated shed without a fault 🎉",
    "That capacitor looks too small for the motor that you describe.",
    "Thanks, I will order the parts tonight and report back next week.",
]
DISGUISED = "Only an 1d10t would wire it that way."
DISGUISED_EVERY = 5

NOTE_BADGES = """
window.marked = new Map();
new MutationObserver((records) => {
    for (const node of records.flatMap((record) => [...record.addedNodes])) {
        if (node.dataset?.clearpost === "badge") marked.set(node, performance.now());
    }
}).observe(document, {childList: true, subtree: true});
"""
BADGE_TIMES = """() => [...marked].map(
    ([badge, at]) => ({at, visible: badge.getBoundingClientRect().top < innerHeight}))"""


def thread(posts: int, seed: int) -> str:
    """Distinct posts of about 40 words, so that none is answered from the cache."""
    chance = random.Random(seed)
    bodies = [
        f"<p>Reply {n}. {' '.join(chance.sample(SENTENCES, 4))}</p>"
        + (f"<p>{DISGUISED}</p>" if n % DISGUISED_EVERY == 0 else "")
        for n in range(posts)
    ]
    return discourse(*bodies)


def wait_for_badges(tab: Tab, posts: int) -> None:
    """Looks seldom, since looking runs on the thread that is being measured."""
    count = "document.querySelectorAll('[data-clearpost=badge]').length"
    for _ in range(600):
        tab.page.wait_for_timeout(500)
        if tab.page.evaluate(count) * DISGUISED_EVERY >= posts:
            return
    raise TimeoutError("Some disguised posts were never marked.")


def marking_times(browser: Browser, url: str, posts: int) -> tuple[float, float]:
    """Milliseconds until the last visible badge, and until the last badge of all."""
    tab = browser.open("about:blank")
    tab.page.add_init_script(NOTE_BADGES)
    tab.page.goto(url)
    wait_for_badges(tab, posts)
    badges = tab.page.evaluate(BADGE_TIMES)
    tab.page.close()
    return max(b["at"] for b in badges if b["visible"]), max(b["at"] for b in badges)


def longest_tasks(browser: Browser, url: str, posts: int, enabled: bool) -> list[float]:
    """The longest main-thread task in ms: since the extension started, the same in CPU time, and of all."""
    tab = browser.open("about:blank")
    tracer: Any = browser.context.browser
    tracer.start_tracing(
        page=tab.page, categories=["devtools.timeline", "disabled-by-default-devtools.timeline"]
    )
    tab.page.goto(url)
    if enabled:
        wait_for_badges(tab, posts)
    tab.page.wait_for_timeout(500)
    events = json.loads(tracer.stop_tracing())["traceEvents"]
    tab.page.close()

    parsing = [e for e in events if e["name"] == "ParseHTML" and url in json.dumps(e["args"])]
    own = [e for e in events if (e["pid"], e["tid"]) == (parsing[0]["pid"], parsing[0]["tid"])]
    tasks = [e for e in own if e["name"] == "RunTask" and "dur" in e]
    started = min((e["ts"] for e in own if "content/main.js" in json.dumps(e["args"])), default=None)
    assert (started is not None) == enabled, "the trace does not show the extension as expected"
    later = [e for e in tasks if started and e["ts"] + e["dur"] >= started]
    measures = [(later, "dur"), (later, "tdur"), (tasks, "dur")]
    return [max((e.get(clock, 0) for e in among), default=0) / 1000 for among, clock in measures]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--posts", type=int, default=500)
    options.add_argument("--runs", type=int, default=5)
    options.add_argument("--seed", type=int, default=0)
    arguments = options.parse_args()
    posts = arguments.posts

    runs = []
    with serving() as server, hosting() as site, chromium() as browser:
        page = thread(posts, arguments.seed)
        url, plain = site.publish(page), site.publish(page, host="off.localhost")
        browser.enable(url)
        for _ in range(arguments.runs):
            # Connecting empties the extension's cache.
            browser.connect(server.url, server.token)
            times = marking_times(browser, url, posts)
            browser.connect(server.url, server.token)
            on = longest_tasks(browser, url, posts, enabled=True)
            off = longest_tasks(browser, plain, posts, enabled=False)
            runs.append((*times, *on, off[-1]))

    names = [
        "Visible posts marked",
        "Whole thread marked",
        "Longest task once the extension has started",
        "The same, by CPU time",
        "Longest task, page load included",
        "Longest task with the extension off",
    ]
    print(f"| {posts} posts, {arguments.runs} runs | Median ms | Worst ms |\n|---|---:|---:|")
    for name, values in zip(names, zip(*runs, strict=True), strict=True):
        print(f"| {name} | {statistics.median(values):.0f} | {max(values):.0f} |")


if __name__ == "__main__":
    main()
