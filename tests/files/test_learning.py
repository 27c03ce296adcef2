import pytest

from corpora.options import ReadOptions
from interview_qa import DataWarning, InputError, read_corpus, train_from_files
from interview_qa.files.learning import built_in_off_topic
from interview_qa.files.merging import merge_corpora
from tests.conftest import EXAMPLES

HELPDESK = EXAMPLES / "helpdesk.csv"


def test_a_file_trains_as_its_rows_do(small):
    assert train_from_files(HELPDESK, question_column="question").to_bytes() == small.to_bytes()


def test_a_new_category_is_not_off_topic():
    sources = ["interview", HELPDESK]
    kept = built_in_off_topic(sources, merge_corpora(sources, ReadOptions()))
    dropped = set(read_corpus("interview", split="off_topic")["question"]) - set(kept)
    assert any("parcel" in text for text in dropped)


@pytest.mark.filterwarnings("ignore:A later corpus")
def test_new_categories_that_overlap_the_built_in_ones_are_named(interview):
    stories = interview[["question"]][interview["category"] == "behavioral"][::80]
    stories.assign(category="teamwork").to_csv("mine.csv", index=False)
    with pytest.warns(
        DataWarning, match=r"teamwork \(\d of \d+ found; it reads as behavioral\).*of their own"
    ):
        train_from_files("interview", "mine.csv")


def test_rows_without_labels_are_sorted_by_the_descriptions(helpdesk):
    helpdesk.assign(category=helpdesk["category"].where(helpdesk.index % 10 == 0)).to_csv(
        "bank.csv", index=False
    )
    with pytest.warns(DataWarning, match="unmeasured"):
        model = train_from_files("bank.csv", descriptions=dict.fromkeys(helpdesk["category"]))
    assert (model.record.preset, sum(model.record.support), model.record.n_unlabelled) == (
        "accurate",
        6,
        47,
    )


@pytest.mark.parametrize(
    ("corpora", "options", "message"),
    [
        ([], {}, "Give a corpus"),
        ([HELPDESK], {"distil": True}, "needs questions"),
        ([HELPDESK], {"distil": True, "preset": "fast"}, "leave `preset` out"),
    ],
)
def test_what_is_missing_is_named(corpora, options, message):
    with pytest.raises(InputError, match=message):
        train_from_files(*corpora, **options)
