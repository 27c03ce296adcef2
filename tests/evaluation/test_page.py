from pathlib import Path

import pypdfium2
import pytest
from playwright.sync_api import expect

from interview_qa import Categorizer, compare, evaluate
from tests.evaluation.conftest import quietly

PHONE = {"width": 375, "height": 700}
INVOICE, PASSWORD = "Wrong invoice </script></li>", "Reset my password"


@pytest.fixture(scope="module")
def report(small):
    questions = ["<script>alert(1)</script> my parcel", INVOICE, PASSWORD, "???"]
    return quietly(evaluate, small, questions, ["[bold]<b>", "account", "account", "account"])


@pytest.fixture(scope="module")
def compared(small, swapped, helpdesk):
    rows = helpdesk.loc[helpdesk.index.repeat(8)]
    before, after = (
        quietly(evaluate, m, rows["question"], rows["category"]) for m in (small, swapped)
    )
    return after.to_html(comparison=compare(before, after, earlier="<old>"))


def listed(page):
    return page.locator("#panel li")


def test_the_saved_page_shows_text_as_text_and_loads_nothing(report, page):
    report.save_html("report.html", "<i>Title")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path("report.html").resolve().as_uri())
    assert page.inner_text("h1") == "<i>Title"
    page.click("#categories tr[data-true]")
    assert listed(page).inner_text().startswith("<script>alert(1)</script> my parcel")
    assert len(requests) == 1


def test_a_cell_opens_its_mistakes_with_the_misleading_words(report, page):
    page.set_content(report.to_html())
    page.click("#matrix .cell[data-true=account][data-predicted=billing]")
    assert listed(page).inner_text().startswith(INVOICE)
    assert "invoice" in listed(page).locator("mark").all_inner_texts()


def test_a_notebook_shows_the_page(report, page):
    page.set_content(report._repr_html_())
    expect(page.frame_locator("iframe").locator("#categories")).to_contain_text("account")


def test_rows_that_were_left_out_are_noted(report, page):
    page.set_content(report.to_html())
    expect(page.locator(".note").first).to_contain_text("Left out 1 of 4 rows")


def test_intervals_and_thresholds_are_written_out(small, held_out, page):
    report = evaluate(small, held_out["question"], held_out["category"])
    page.set_content(report.to_html())
    assert "51–100%" in page.inner_text("#categories [data-true=account]")  # 4 of 4
    threshold, coverage, precision = report.thresholds.loc[0.99]
    shown = page.locator("#thresholds tr").last.inner_text().split()
    assert (float(shown[1]), *shown[2:]) == (threshold, f"{coverage:.1%}", f"{precision:.1%}")


def test_paper_holds_every_category_interval_and_cell(wide_report, page):
    page.set_content(wide_report.to_html())
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
    text = "".join(sheet.get_textpage().get_text_bounded() for sheet in sheets)
    assert text.count("–") == 77
    assert all(text.count(name) >= 3 for name in wide_report.categories.index)  # table, row, column
    assert text.count("Row ") == len(wide_report.mistakes)

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 within its margins
    assert page.evaluate("document.documentElement.scrollWidth") == 688
    assert sum(map(int, page.locator(".cell:visible").all_inner_texts())) == 77 + 120


def test_a_large_matrix_keeps_its_counts_and_its_labels_in_view(wide_report, page):
    page.set_viewport_size({"width": 800, "height": 600})
    page.set_content(wide_report.to_html())
    assert "120" in page.locator("#matrix .wrong").all_inner_texts()
    page.locator("#matrix").scroll_into_view_if_needed()
    page.locator("#matrix").evaluate("box => box.scrollTo(1e5, 1e5)")
    expect(page.locator("#matrix .right").last).to_be_in_viewport()
    for scope in ("row", "col"):
        expect(page.locator(f"#matrix th[scope={scope}]").last).to_be_in_viewport(ratio=0.9)


def test_a_comparison_names_the_earlier_model_and_says_what_it_knew(compared, page):
    page.set_content(compared)
    assert page.inner_text("#comparison h2") == "Against the earlier model, <old>"
    expect(page.locator("#comparison .note")).to_contain_text("earlier model was trained on 424")


def test_changes_have_totals_and_all_can_be_read(compared, page):
    page.set_content(compared)
    page.get_by_role("button", name="256 broken").click()
    page.click("#more")
    assert listed(page).count() == 256
    expect(page.locator("#more")).to_be_hidden()


def test_changes_open_by_category(compared, page):
    page.set_content(compared)
    page.get_by_role("button", name="128 broken in billing").click()
    assert listed(page).count() == listed(page).filter(has_text="billing → account").count() == 128


def test_a_small_cell_opens_whole_beside_thousands_of_surer_mistakes(small, page):
    questions = ["I forgot my password"] * 5001 + ["the bill"] * 15
    report = quietly(evaluate, small, questions, ["billing"] * 5001 + ["delivery"] * 15)
    assert set(report.mistakes["category"][:5001]) == {"billing"}
    page.set_content(report.to_html())
    page.click("#matrix .wrong[data-true=delivery]")
    assert (page.inner_text("#count"), listed(page).count()) == ("15 questions.", 15)


@pytest.mark.parametrize(
    ("language", "first", "second", "asked", "marks"),
    [
        ("en", ["It doesn't", "We aren't"], ["It does", "We are"], "They don’t", {"n’t"}),
        ("zh", ["我的退款", "退款多久"], ["我的密码", "密码多久"], "请问退款呢", {"退", "款"}),
    ],
)
def test_parts_of_words_are_marked(page, language, first, second, asked, marks):
    model = quietly(Categorizer.train, first + second, list("aabb"), language=language)
    page.set_content(quietly(evaluate, model, [asked], ["b"]).to_html())
    page.click("[data-list=mistakes]")
    assert marks <= set(listed(page).locator("mark").all_inner_texts())


def test_right_to_left_names_leave_the_true_one_on_the_left(helpdesk, page):
    true, predicted = "חשבון", "فاتورة"
    labels = helpdesk["category"].replace({"account": true, "billing": predicted})
    model = Categorizer.train(helpdesk["question"], labels)
    page.set_content(quietly(evaluate, model, [INVOICE], [true]).to_html())
    page.click("#confusions button")
    for place in ("#confusions", "#panel-title", "#panel small"):
        boxes = [page.locator(place).get_by_text(name).bounding_box() for name in (true, predicted)]
        assert boxes[0]["x"] < boxes[1]["x"]


def test_the_keyboard_reaches_a_cell_and_its_panel_and_comes_back(small, page):
    page.set_content(evaluate(small, [INVOICE], ["account"]).to_html())
    page.focus("[data-list=mistakes]")
    for key in ("Tab", "ArrowDown", "ArrowUp", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#panel-title") == "account taken for billing"
    page.keyboard.press("Tab")
    expect(page.locator("#panel ol")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#matrix .wrong button")).to_be_focused()


def test_a_phone_shows_whole_names_and_figures_without_scrolling_sideways(wide_report, page):
    page.set_viewport_size(PHONE)
    page.set_content(wide_report.to_html())
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.locator("#categories").bounding_box()["width"] < PHONE["width"]
    assert page.locator("#categories tbody th").first.bounding_box()["height"] < 30  # one line


def test_the_theme_follows_the_reader_but_paper_is_light(report, page):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        return int(colour[4:].split(",")[0]) < 128

    page.set_content(report.to_html())
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.emulate_media(media="print")
    assert not is_dark()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(report, page, serious_violations, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_content(report.to_html(comparison=compare(report, report)))
    assert serious_violations(page) == []
    page.click("[data-list=mistakes]")
    assert serious_violations(page) == []
