import pytest

from corpora.errors import CorpusError
from corpora.joining import join
from tests.corpora.reading import HELP, table


def test_questions_and_categories_line_up_whatever_they_are_called():
    joined = join(
        [table("a.csv", "Text,Label,n\nWhy?,a,1"), table("b.csv", "intent,question\nb,How?")]
    )
    assert joined.to_corpus().to_dict("list") == {
        "question": ["Why?", "How?"],
        "category": ["a", "b"],
        "source": ["a.csv", "b.csv"],
        "n": ["1", ""],
    }


def test_each_file_keeps_its_own_names_for_numbered_labels():
    joined = join([table("hf.parquet"), table("b.csv", "question,label\nHow?,0")])
    assert joined.categories().tolist() == [category for _, category in HELP] + ["0"]


def test_a_category_in_doubt_stays_in_doubt():
    joined = join(
        [table("a.csv", "question,label\nWhy?,a"), table("b.csv", "text,label,type\nHow?,b,c")]
    )
    assert joined.questions().tolist() == ["Why?", "How?"]
    with pytest.raises(CorpusError, match="could each hold the category"):
        joined.categories()
