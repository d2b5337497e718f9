import pytest

from tests.extension.rig import chromium, hosting
from tests.serving import serving


@pytest.fixture(scope="package")
def server():
    with serving() as running:
        yield running


@pytest.fixture(scope="package")
def site():
    with hosting() as running:
        yield running


@pytest.fixture(scope="package")
def moderator(server):
    return server.new_token("Moderator")


@pytest.fixture(scope="package")
def launched():
    with chromium() as running:
        yield running


@pytest.fixture
def browser(launched, server, moderator, site):
    """Chromium, connected and turned on for the test site, with nothing cached."""
    launched.connect(server.url, moderator)
    launched.enable(site.publish(""))
    launched.sent.clear()
    yield launched
    launched.context.unroute_all()
    for page in launched.context.pages:
        if page not in (launched.manager, launched.console):
            page.close()


@pytest.fixture
def visit(browser, site):
    """Opens a page with this body on the test site."""
    return lambda body: browser.open(site.publish(body))
