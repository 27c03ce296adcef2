import pandas as pd
import pytest

from corpora.errors import CorpusError, CorpusWarning
from tests.corpora.reading import json_lines, pairs, read, table

LISTS = [["a", "b"], ["b"], [], None]
ASKED = ["Why?", "How?", "Who?", "When?"]


def categories(name, content=None, **options):
    return table(name, content, **options).categories().tolist()


def test_lists_in_json_and_parquet():
    frame = pd.DataFrame({"question": ASKED, "labels": LISTS})
    assert categories("a.json", frame.to_json(orient="records")) == LISTS
    assert read("a.parquet", frame.to_parquet())["category"].tolist() == LISTS


def test_doccano_lists():
    assert categories("doccano-multi.jsonl")[:2] == [["account", "urgent"], ["account"]]


def test_lists_of_at_most_one_label_stay_plain_text():
    lines = json_lines({"text": "Why?", "label": ["a"]}, {"text": "How?", "label": []})
    assert categories("a.jsonl", lines) == ["a", ""]


def test_repeated_fasttext_labels():
    assert categories("a.txt", "__label__a __label__b Why\n__label__b How") == LISTS[:2]


@pytest.mark.parametrize(
    "cell", ['["a", "b"]', "['a', 'b']", "['a' 'b']", '{"choices": ["a", "b"]}']
)
def test_a_serialized_list_is_not_a_category(cell):
    content = pd.DataFrame({"question": ASKED[:2], "label": [cell, "b"]}).to_csv(index=False)
    assert categories("a.csv", content) == LISTS[:2]


def test_brackets_alone_do_not_make_a_list():
    assert categories("a.csv", "question,label\nWhy?,[bold]") == ["[bold]"]


def test_spacy_scores():
    assert categories("a.jsonl", '{"text": "Why?", "cats": {"a": 1.0, "b": 0.0}}') == ["a"]


def test_marked_spans_are_not_categories():
    with pytest.raises(CorpusError, match="not a label or a list of labels"):
        categories("a.jsonl", '{"text": "Why Rome?", "label": [[4, 8, "city"]]}')


def test_cells_are_split_by_the_separator():
    content = "question,label\nWhy?,a; b;\nHow?,b\nWhen?,"
    assert categories("a.csv", content, label_separator=";") == [["a", "b"], ["b"], None]


@pytest.mark.parametrize("cells", [["a, b", "b, a"], ["a#b", "a", "b"]])
def test_cells_that_look_like_lists_name_the_option(cells):
    content = pd.DataFrame({"question": ASKED[: len(cells)], "label": cells}).to_csv(index=False)
    with pytest.raises(CorpusError, match=r"several labels. Set `label_separator`"):
        categories("a.csv", content)
    assert categories("a.csv", content, label_separator="none") == cells


def test_a_name_with_a_comma_is_one_label():
    assert categories("a.csv", 'question,label\nWhy?,"pay, perks"\nHow?,pay') == [
        "pay, perks",
        "pay",
    ]


def test_spellings_are_unified_inside_lists():
    lines = json_lines(
        {"text": "Why?", "label": ["pay", "b"]}, {"text": "How?", "label": ["Pay", "pay"]}
    )
    with pytest.warns(CorpusWarning, match="several ways"):
        assert read("a.jsonl", lines)["category"].tolist() == [["pay", "b"], ["pay"]]


def test_rejected_labels_are_left_out_and_counted():
    with pytest.warns(CorpusWarning, match="left out 2 labels, rejected: rows 1, 4"):
        found = categories("prodigy-binary.jsonl")
    assert found == ["", "account", "account", "", "billing", "billing"]


@pytest.mark.parametrize("name", ["labelled_by", "labelled_by_new"])
def test_a_models_labels_are_left_out_and_counted(name):
    content = f"question,category,{name}\nWhy?,a,reviewer\nHow?,b,model\nWho?,c,file"
    with pytest.warns(CorpusWarning, match="left out 1 label, labelled by a model: row 3"):
        assert categories("a.csv", content) == ["a", "", "c"]


def test_a_repeated_header_is_no_category():
    content = "Question,Type\nWhy?,a\nQuestion,Type\nHow?,Type"
    assert pairs("a.csv", content) == [["Why?", "a"], ["Question", ""], ["How?", "Type"]]
