from playwright.sync_api import expect

from tests.service.page.steps import choice, choices, drop, labels, listed, reviewed

LABELLED = """question,label
How old are you?,logistics
When could you start?,logistics
Why do you want this job?,motivation
Design a URL shortener.,
"""


def test_search_finds_one_row_of_10000_and_makes_no_category(home):
    drop(home, "question\n" + "".join(f"Why number {n}x?\n" for n in range(10_000)))
    home.keyboard.type("/7777X why\n")
    assert listed(home) == ["Why number 7777x?"]
    assert len(choices(home)) == 13
    reviewed(home, 0)


def test_search_looks_in_the_other_columns_and_says_when_nothing_matches(desk):
    desk.fill("#search", "panel")
    assert listed(desk) == ["Design a URL shortener."]
    desk.fill("#search", "zebra")
    expect(desk.locator("#finished")).to_have_text("No row matches.")


def test_filters_by_category_state_and_disagreement(home):
    drop(home, LABELLED)
    home.select_option("#category-filter", "logistics")
    assert sorted(listed(home)) == ["How old are you?", "When could you start?"]
    home.check("#disputed")
    assert listed(home) == ["How old are you?"]
    home.uncheck("#disputed")
    home.select_option("#category-filter", "")
    home.select_option("#state-filter", "unlabelled")
    assert listed(home) == ["Design a URL shortener."]


def test_all_that_match_are_labelled_and_undone_at_once(desk):
    desk.fill("#search", "you")
    desk.get_by_label("All 4 that match").check()
    choice(desk, "coding").click()
    assert list(labels(desk).values()) == ["coding"] * 4
    desk.click("#undo")
    reviewed(desk, 0)


def test_near_duplicates_are_labelled_at_once(desk):
    desk.fill("#search", "05")
    expect(desk.locator("#alike-option")).to_contain_text("1 near-duplicate")
    desk.keyboard.type("\ndates")
    desk.keyboard.press("Control+Enter")
    assert labels(desk) == {"When could you start?": "dates", "when could you start": "dates"}
