import io

import openpyxl
from playwright.sync_api import expect

from tests.conftest import ROOT
from tests.service.page.steps import (
    BANK,
    current,
    download,
    drop,
    first_of,
    hold,
    listed,
    offer,
    reviewed,
)


def shown(page, title):
    return page.get_by_label(title).locator("option:checked")


def test_what_was_read_is_shown_and_columns_can_be_changed(home):
    drop(home, "question,type,probe\nWhy us?,phone,Why now?\n")
    expect(shown(home, "Category column")).to_have_text("type (found)")
    home.get_by_label("Category column").select_option(label="No category column")
    expect(home.locator("#cells")).to_contain_text("phone")
    home.get_by_label("Question column").select_option(label="probe")
    expect(home.locator("#current")).to_have_text("Why now?")
    expect(shown(home, "Category column")).to_have_text("No category column")


def test_the_encoding_can_be_changed(home):
    drop(home, "question\nWhy café?\n")
    home.get_by_label("Encoding").select_option("cp1252")
    expect(home.locator("#current")).to_have_text("Why cafÃ©?")


def test_the_sheet_can_be_changed(home):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name in ("First", "Second"):
        sheet = book.create_sheet(name)
        sheet.append(["question"])
        sheet.append([f"Why {name}?"])
    book.save(data)
    drop(home, data.getvalue(), "bank.xlsx")
    assert len(listed(home)) == 2
    home.locator("[name=sheet]").select_option("Second")
    expect(home.locator("#rows .text")).to_have_text(["Why Second?"])


def test_a_column_in_doubt_is_asked_for_without_naming_a_flag(home):
    offer(home, "question,text\nWhy us?,Why now?\n")
    expect(home.locator("#problem")).to_contain_text("“Question column”")
    home.get_by_label("Question column").select_option(label="text")
    expect(home.locator("#current")).to_have_text("Why now?")
    assert home.is_hidden("#problem")


def test_a_transcript_says_what_was_found_and_passed_over(home):
    drop(home, (ROOT / "tests/cases/call.vtt").read_bytes(), "call.vtt")
    expect(home.locator("#found")).to_contain_text("call.vtt: 4 questions")
    expect(shown(home, "Interviewer")).to_have_text("Speaker 1 (found)")
    home.click("#passed-over summary")
    expect(home.locator("#passed-over li").first).to_be_visible()


def test_labels_given_while_another_file_loads_are_not_lost_unasked(desk):
    held = hold(desk, "**/review?*")
    offer(desk, BANK, "other.csv")
    expect(desk.locator("#busy")).to_have_text("Reading other.csv…")
    first = current(desk)
    desk.click("#accept")
    with desk.expect_event("dialog") as question:
        first_of(desk, held).continue_()
    question.value.dismiss()
    reviewed(desk, 1)
    assert listed(desk)[0] == first


def test_leaving_warns_even_after_a_download(desk):
    desk.keyboard.press("Enter")
    download(desk)
    with desk.expect_event("dialog") as warning:
        desk.evaluate("setTimeout(() => location.reload())")
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
