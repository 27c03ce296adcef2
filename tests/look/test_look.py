import pandas as pd

from interview_qa import look


def test_a_fragment_styles_nothing_outside_itself(page):
    table = "<table id='outside'><tr><td>1</table>"
    page.set_content(table)
    width = page.locator("#outside").bounding_box()["width"]
    page.set_content(table + look.tables({"Rows": pd.DataFrame({"row": [1]})}))
    assert page.locator("#outside").bounding_box()["width"] == width
    assert page.locator(".interview-qa table").bounding_box()["width"] > 800


def test_tables_show_text_as_text_and_count_the_rows_left_out(page):
    rows = pd.DataFrame({"question": ["<i>Why?</i>\ud800"] * 25}, dtype=object)
    page.set_content(look.tables({"Conflicts": rows.assign(rows=[[1, 2]] * 25)}))
    assert page.locator("h3").inner_text() == "Conflicts 25, of which the first 20"
    assert page.locator("tbody tr").first.inner_text().split() == ["<i>Why?</i>?", "1,", "2"]


def test_an_explanation_shows_the_category_and_the_strongest_feature(page, small):
    explanation = small.explain("How do I return <b>these shoes?")
    page.set_content(look.fragment("look/explanation.html", explanation=explanation))
    assert page.locator("h3").inner_text() == "How do I return <b>these shoes?"
    assert page.locator(".badge").first.inner_text() == explanation.prediction.category
    assert page.locator("td").first.inner_text() == explanation.supporting[0].feature


def test_a_question_without_words_is_shown_as_abstained(small):
    shown = look.fragment("look/explanation.html", explanation=small.explain("???"))
    assert "abstained: no_words" in shown
