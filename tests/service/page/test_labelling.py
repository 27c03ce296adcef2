import json

import pytest
from playwright.sync_api import expect

from tests.service.page.steps import (
    BANK,
    choice,
    choices,
    current,
    download,
    drop,
    labels,
    listed,
    reviewed,
)


def test_typing_finds_a_category_or_makes_one(desk):
    first, second = listed(desk)[:2]
    assert first == "xqzv <img src=x> plorb"  # the least certain, and still text
    desk.keyboard.type("system design\nsmall talk\n")
    assert labels(desk) == {first: "system_design", second: "small talk"}


def test_a_double_click_decides_one_row(desk):
    choice(desk, "coding").dblclick()
    desk.dblclick("#accept")
    desk.dblclick("#leave-out")
    reviewed(desk, 3)


def test_a_held_key_decides_one_row(desk):
    for _ in range(4):
        desk.keyboard.down("Enter")
    reviewed(desk, 1)


@pytest.mark.parametrize("key", ["Delete", "Backspace"])
def test_a_left_out_row_stays_out_on_enter(desk, key):
    first = current(desk)
    for pressed in (key, "ArrowUp", "Enter"):
        desk.keyboard.press(pressed)
    assert labels(desk) == {first: ""}


def test_one_backspace_too_many_leaves_nothing_out(desk):
    desk.keyboard.type("c")
    desk.evaluate("""() => {
        document.execCommand("delete");
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Backspace", bubbles: true}));
    }""")  # noqa: E501 - in one go, so that a busy machine makes no pause
    assert desk.input_value("#label") == ""
    reviewed(desk, 0)


@pytest.mark.parametrize("target", ["#current", "#download", "#trust", "h1", "#rows button"])
def test_the_keys_work_after_a_click(desk, target):
    first = current(desk)
    desk.locator(target).first.click()
    desk.keyboard.type("logi\n")
    assert labels(desk) == {first: "logistics"}


def test_the_arrows_move_the_caret_in_text_and_otherwise_the_category(desk):
    desk.keyboard.type("ac")
    desk.keyboard.press("ArrowLeft")
    desk.keyboard.type("b")
    assert desk.input_value("#label") == "abc"
    desk.keyboard.press("Escape")
    names, before = choices(desk), desk.inner_text("#choices .lit")
    desk.keyboard.press("ArrowLeft")
    assert desk.inner_text("#choices .lit") == names[names.index(before) - 1]


def test_an_undone_typo_is_no_category(desk):
    before, first = choices(desk), current(desk)
    desk.keyboard.type("codnig\n")
    assert "codnig" in choices(desk)
    desk.keyboard.press("Control+z")
    assert (choices(desk), current(desk)) == (before, first)


def test_every_category_has_a_button_and_an_earlier_files_go(home, built_in):
    drop(home, "question,label\n" + "".join(f"Why {n}?,kind {n}\n" for n in range(77)), "a.csv")
    assert choice(home, "kind 76").is_visible()
    assert len(choices(home)) == 77 + len(built_in.categories)
    drop(home, BANK)
    assert choices(home) == sorted(built_in.categories)


def test_a_labelled_row_shows_the_models_opinion_and_its_other_cells(home):
    drop(home, "id,question,label\n1,Why us?,motivation\n2,How old are you?,logistics\n")
    assert current(home) == "How old are you?"
    expect(home.locator("#verdicts .badge")).to_have_text(["logistics", "sensitive"])
    expect(home.locator("#cells :is(dt, dd)")).to_have_text(["id", "2"])


def test_several_labels_by_key_and_by_pointer(desk):
    first, second = listed(desk)[:2]
    desk.keyboard.type("cod")
    desk.keyboard.press("Shift+Enter")
    desk.keyboard.type("teamwork\n")
    desk.check("#several")
    for name in ("technical", "sensitive", "logistics", "sensitive"):
        choice(desk, name).click()
    desk.click("#accept")
    found = {question: json.loads(cell) for question, cell in labels(desk).items()}
    assert found == {first: ["coding", "teamwork"], second: ["technical", "logistics"]}


def test_the_last_row_ends_in_a_finished_state(desk):
    desk.keyboard.press("ArrowDown")
    desk.keyboard.type("\n" * 5)
    assert desk.is_hidden("#finished")
    desk.keyboard.press("Enter")
    expect(desk.locator("#finished")).to_contain_text("Every row is reviewed")


def test_a_download_has_only_the_reviewers_changes(desk):
    desk.fill("#search", "old")
    desk.keyboard.type("\n\n")
    before = BANK.splitlines()
    assert download(desk).splitlines() == [
        f"{before[0]},category,labelled_by",
        f"{before[1]},,",
        f"{before[2]},sensitive,reviewer",
        *(f"{line},," for line in before[3:]),
    ]


def test_guesses_are_added_only_on_request_and_marked(desk):
    desk.check("#trust")
    lines = download(desk).splitlines()
    assert lines[2].endswith(",sensitive,model")
    assert lines[4].endswith("plorb,,,")  # the model abstained


def test_a_phone_needs_no_keys_and_no_sideways_scrolling(browser, port):
    size = {"width": 360, "height": 740}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True) as phone:
        page = phone.new_page()
        page.goto(f"http://127.0.0.1:{port}")
        drop(page, BANK + f"07,{'long' * 60}?,{'note' * 60}\n")
        first, second = listed(page)[:2]
        choice(page, "coding").tap()
        for button in ("#leave-out", "#accept", "#undo"):
            page.tap(button)
        assert labels(page) == {first: "coding", second: ""}
        assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_an_accessibility_check_finds_nothing_serious(desk, serious_violations, scheme):
    desk.emulate_media(color_scheme=scheme)
    desk.keyboard.type("cod\n")
    desk.keyboard.press("Delete")
    desk.keyboard.press("Shift+Enter")
    desk.fill("#question", "How old are you?")
    desk.click("#route")
    expect(desk.locator("#reply")).to_be_visible()
    assert serious_violations(desk) == []
