import pypdfium2
import pytest
from playwright.sync_api import expect

from interview_qa.interviews.summary.summarizing import summarize
from tests.interviews.summary.conftest import NOTICE, found_of


@pytest.fixture
def shown(summary, page):
    page.set_content(summary.to_html())
    return page


def test_questions_stay_text_and_the_senders_folders_stay_out(shown):
    assert "<b>here</b>" in shown.inner_text("#files")
    assert "/home/hr" not in shown.content()


def test_the_sensitive_part_is_marked_beside_its_place(shown):
    assert shown.inner_text("#sensitive mark") == "Are you pregnant?"
    assert shown.inner_text("#sensitive small") == "a.vtt, 30:00, Speaker 1"


def test_a_question_stands_on_the_timeline_at_its_time(shown):
    lane = shown.locator(".timeline .bad")
    track, mark = lane.bounding_box(), lane.locator("i").bounding_box()
    assert mark["x"] + mark["width"] / 2 == pytest.approx(track["x"] + track["width"] / 2, abs=1)


@pytest.mark.parametrize(("media", "width"), [("screen", 375), ("screen", 768), ("print", 688)])
def test_nothing_is_wider_than_a_phone_or_a_sheet(shown, media, width):
    shown.emulate_media(media=media)
    shown.set_viewport_size({"width": width, "height": 700})
    assert shown.evaluate("document.documentElement.scrollWidth") == width


def test_paper_holds_every_question(summary, shown):
    sheets = pypdfium2.PdfDocument(shown.pdf(format="A4"))
    text = " ".join(" ".join(s.get_textpage().get_text_bounded() for s in sheets).split())
    assert [question for question in summary.questions["question"] if question not in text] == []


def test_many_files_fold_away_and_open(built_in, page):
    rows = [(f"{n}.vtt", "0:05", "Speaker 1", "interviewer", NOTICE) for n in range(40)]
    page.set_content(summarize(found_of(*rows), built_in).to_html())
    assert page.locator("#coverage tbody tr").first.inner_text().split()[:3] == [
        "All",
        "files",
        "40",
    ]
    expect(page.locator("article:visible")).to_have_count(10)
    page.locator("#files").get_by_text("30 more").click()
    expect(page.locator("article:visible")).to_have_count(40)


def test_paper_unfolds_every_place_of_every_sensitive_question(built_in, page):
    asked = [f"Are you over {age} years old?" for age in range(40, 50)] * 4
    rows = [("a.md", f"line {n}", "", "", question) for n, question in enumerate(asked)]
    page.set_content(summarize(found_of(*rows), built_in).to_html())
    page.emulate_media(media="print")
    assert page.inner_text("#sensitive").count("a.md, line") == 40


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(shown, serious_violations, scheme):
    shown.emulate_media(color_scheme=scheme)
    assert serious_violations(shown) == []
