"""The page of the review command."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from interview_qa import Categorizer
from interview_qa.service.server import listen
from tests.conftest import EXAMPLES
from tests.service.clients import call, eventually, program
from tests.service.page.steps import BANK, current, first_of, hold, labels, listed, reviewed


@pytest.fixture(autouse=True)
def bank(in_scratch_folder):
    Path("bank.csv").write_text(BANK)


def visit(page, port):
    page.goto(f"http://127.0.0.1:{port}")
    expect(page.locator("#saved")).to_have_text("Saved")


def test_the_work_goes_on_where_it_stopped(page, reviewing):
    with reviewing("bank.csv") as port:
        visit(page, port)
        first = current(page)
        page.keyboard.type("cod\n")
        second = current(page)
        page.keyboard.press("Delete")
        page.keyboard.type("oops\n")
        page.keyboard.press("Control+z")
        expect(page.locator("#saved")).to_have_text("Saved")
    with reviewing("bank.csv") as port:
        visit(page, port)
        assert set(listed(page)[-2:]) == {first, second}
        assert labels(page) == {first: "coding", second: ""}
    assert Path("bank.csv").read_text() == BANK


def test_a_change_that_is_not_saved_is_told_of_and_sent_again(page, reviewing):
    with reviewing("bank.csv") as port:
        visit(page, port)
        page.route("**/decisions", lambda route: route.abort())
        page.keyboard.type("cod\ncod\n")
        expect(page.locator("#saved")).to_have_text("2 changes not saved")
        with page.expect_event("dialog") as warning:
            page.evaluate("setTimeout(() => location.reload())")
        warning.value.dismiss()
        page.unroute("**/decisions")
        expect(page.locator("#saved")).to_have_text("Saved")
        assert len(call(port, "/review/decisions")[1]["decisions"]) == 2
        assert page.is_hidden("#problem")


def test_an_undo_made_during_a_slow_save_is_saved_too(page, reviewing):
    with reviewing("bank.csv") as port:
        visit(page, port)
        held = hold(page, "**/decisions")
        page.keyboard.type("cod\n")
        page.keyboard.press("Control+z")
        first_of(page, held).continue_()
        page.unroute("**/decisions")
        expect(page.locator("#saved")).to_have_text("Saved")
        assert call(port, "/review/decisions")[1]["decisions"] == []


def test_a_second_tab_follows_labels_and_the_way_of_reading(page, browser, reviewing):
    with reviewing("bank.csv") as port, browser.new_page() as other:
        visit(page, port)
        visit(other, port)
        other.keyboard.type("cod\n")
        reviewed(page, 1)
        other.get_by_label("Question column").select_option(label="id")
        expect(page.locator("#rows")).to_contain_text("01")
        reviewed(page, 0)


def test_the_model_learns_shows_recall_and_is_saved(page, reviewing, serious_violations):
    shutil.copy(EXAMPLES / "helpdesk.csv", ".")
    with reviewing("helpdesk.csv", "bank.csv") as port:
        visit(page, port)
        page.fill("#search", "could you start")
        page.check("#matching")
        page.keyboard.type("dates\n")
        page.fill("#search", "old are you")
        page.keyboard.type("\ndates\n")
        expect(page.locator("#lesson")).to_have_text(re.compile(r"It now makes the guesses\.$"))
        expect(page.locator("#recall tr", has_text="dates")).to_contain_text("%")
        page.click("#save-model")
        expect(page.locator("#outcome")).to_contain_text("helpdesk.safetensors")
        assert serious_violations(page) == []
    model = Categorizer.load("helpdesk")
    assert model.classify("When could you start?").category == "dates"
    assert not model.was_trained_on(["Design a URL shortener."]).any()  # it had only a guess


@pytest.mark.filterwarnings("ignore")  # the driver's own
def test_the_main_path_in_firefox(reviewing):
    firefox = program("firefox-esr", "firefox")
    from marionette_driver import By, Keys, Wait
    from marionette_driver.marionette import Marionette

    downloads = Path("downloads").absolute()
    downloads.mkdir()
    settings = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    settings["network.dns.disabled"] = True  # it is to reach nothing but the test's server
    with listen("127.0.0.1", 0) as probe:
        control = probe.getsockname()[1]
    browser = Marionette(bin=firefox, port=control, headless=True, prefs=settings)

    def see(name, text):
        Wait(browser, 60).until(lambda _: text in browser.find_element(By.ID, name).text)

    try:
        browser.start_session()
        with reviewing("bank.csv") as port:
            browser.navigate(f"http://127.0.0.1:{port}")
            see("verdicts", "%")
            browser.find_element(By.ID, "search").send_keys("shortener", Keys.ENTER)
            browser.find_element(By.ID, "label").send_keys("web scale", Keys.ENTER)
            see("progress", "1 of 6")
            see("saved", "Saved")
            browser.refresh()
            see("progress", "1 of 6")
            browser.find_element(By.ID, "download").click()
            saved = downloads / "bank-reviewed.csv"
            eventually(lambda: saved.exists() and saved.stat().st_size, 60)
    finally:
        browser.quit(in_app=False)
        browser.cleanup()
    assert "03,Design a URL shortener.,from the panel,web scale,reviewer" in saved.read_text()
