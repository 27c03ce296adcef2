import pytest
from playwright.sync_api import expect

from tests.service.page.steps import BANK, drop

expect.set_options(timeout=30_000)


@pytest.fixture
def home(page, port):
    """The service's page. It must ask no other address for anything."""
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"http://127.0.0.1:{port}")
    yield page
    assert all(
        url.removeprefix("blob:").startswith(f"http://127.0.0.1:{port}/") for url in requests
    )


@pytest.fixture
def desk(home):
    """The service's page, with a small unlabelled file open."""
    drop(home, BANK)
    return home
