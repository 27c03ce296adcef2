import pytest

from interview_qa import Categorizer, CorpusWarning, DataWarning, InputError, evaluate, read_corpus

ODD_LABELS = ["NA", "None", "null", "no", "007", "Culture fit", "C++ / design", "Führung"]


def test_labels_survive_reading_training_saving_and_the_report(tmp_path):
    rows = [
        f"Question {n} on {'abcdefgh'[k] * 5}?,{label}"
        for k, label in enumerate(ODD_LABELS)
        for n in range(5)
    ]
    (tmp_path / "odd.csv").write_text("\n".join(["question,category", *rows]), "utf-8")
    corpus = read_corpus("odd.csv")
    Categorizer.train(corpus["question"], corpus["category"]).save("odd")
    model = Categorizer.load("odd")
    assert set(model.categories) == set(ODD_LABELS)
    with pytest.warns(DataWarning, match="trained on 40 of these 40"):
        report = evaluate(model, corpus["question"].str.upper(), corpus["category"])
    assert {
        name: row["recall"] for name, row in report.to_dict()["categories"].items()
    } == dict.fromkeys(ODD_LABELS, 1)


def test_spellings_are_unified_and_incomplete_rows_are_named(helpdesk):
    questions = [*helpdesk["question"], "Why?", None, "Where?", "How?", "When?"]
    labels = [*helpdesk["category"], None, "billing", " BILLING ", 0, "0"]
    with (
        pytest.warns(CorpusWarning, match="'BILLING' as 'billing'"),
        pytest.warns(DataWarning, match="rows 53, 54"),
    ):
        model = Categorizer.train(questions, labels)
    assert model.categories == ("0", "account", "billing", "delivery", "returns")
    assert model.record.support == [2, 16, 17, 16, 5]


@pytest.mark.parametrize(
    ("questions", "labels", "options", "message"),
    [
        (["Why?", "How?"], ["a", "a"], {}, "at least two"),
        ([], [], {}, "No row"),
        (["Why?"], ["a", "b"], {}, "1 questions but 2"),
        ([f"Why {n}?" for n in range(2001)], range(2001), {}, "wrong column"),
        (["Why?", "How?"], ["a", "b"], {"preset": "best"}, "no preset"),
        (["Why?", "How?"], ["a", "b"], {"target_precision": 95}, "between 0 and 1"),
    ],
)
def test_unusable_corpora_are_refused(questions, labels, options, message):
    with pytest.raises(InputError, match=message):
        Categorizer.train(questions, labels, **options)
