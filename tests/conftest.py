import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from featurizers.engine.kernels import expect_work
from interview_qa import Categorizer, read_corpus
from interview_qa.cli import app

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=80,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")
expect_work()  # test the compiled kernels; one test compares them with the interpreted ones


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def built_in():
    return Categorizer.load()


@pytest.fixture(scope="session")
def interview():
    return read_corpus("interview")


@pytest.fixture(scope="session")
def sample(interview):
    return interview.iloc[::12].reset_index(drop=True)


@pytest.fixture(scope="session")
def helpdesk():
    return read_corpus(EXAMPLES / "helpdesk.csv")


@pytest.fixture(scope="session")
def small(helpdesk):
    return Categorizer.train(helpdesk["question"], helpdesk["category"])


@pytest.fixture(scope="session")
def pairs(helpdesk):
    """Questions and lists of labels: the helpdesk's rows, pairs of them, and chatter."""
    rows = list(zip(helpdesk["question"], helpdesk["category"], strict=True))
    picks = [[row] for row in rows] + [
        [row, rows[(n * 7 + 19) % len(rows)]] for n, row in enumerate(rows)
    ]
    questions = [" ".join(question for question, _ in pick) for pick in picks]
    labels = [sorted({label for _, label in pick}) for pick in picks]
    return [*questions, "Good morning", "Thanks, that is all"], [*labels, [], []]


@pytest.fixture(scope="session")
def several(pairs):
    return Categorizer.train(*pairs)


@pytest.fixture
def cli():
    def run(*arguments, input=None, status=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def python():
    """Runs code in a new process, and returns what it printed."""

    def run(code, *arguments, **options):
        command = [sys.executable, "-c", code, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")  # while it lives, an event loop runs in the main thread
def browser():

    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    errors = []
    page = browser.new_page()
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def serious_violations():
    """What axe-core finds serious or critical on a page, as (rule, element) pairs."""
    from axe_playwright_python.sync_playwright import Axe

    def check(page):
        found = Axe().run(page).response["violations"]
        serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
        return [(rule["id"], node["html"]) for rule in serious for node in rule["nodes"]]

    return check
