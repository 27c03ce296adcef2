import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from featurizers.embedding import Encoder
from interview_qa import Chooser, InputError, next_to_label
from interview_qa.labelling import choosing

TOPICS = ["parcel delivery", "password reset", "invoice payment"]
FORMS = ["Help with {}", "A question about {}", "My {} failed", "How does {} work?", "{} today"]
BANK = [form.format(topic) for topic in TOPICS for form in FORMS]
NONE = [None] * len(BANK)


def test_the_first_choices_are_typical_and_varied(either):
    questions = ["Xylophones glow quietly", *BANK]
    chosen = next_to_label(questions, [None, *NONE], 3, encoder=either)
    assert sorted((row - 1) // len(FORMS) for row in chosen) == [0, 1, 2]


def test_a_topic_without_labels_comes_next(either):
    labels = ["delivery", *[None] * 4, "account", *[None] * 9]
    assert next_to_label(BANK, labels, 1, encoder=either)[0] >= 10


@pytest.mark.parametrize("kind", [str, lambda label: [label, "any"]])
def test_with_many_labels_the_doubtful_come_first(either, kind):
    doubtful = "Help with parcel password"
    questions = [*BANK[:10], "Help, parcel delivery", "Help, password reset", doubtful]
    labels = [*map(kind, ["delivery"] * 5 + ["account"] * 5), None, None, None]
    assert questions[next_to_label(questions, labels, 1, encoder=either)[0]] == doubtful


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, "", " "])
def test_each_kind_of_missing_label_is_open(missing):
    assert next_to_label(BANK[:4], ["a", 0, [], missing], 4, encoder=None) == [3]


def test_positions_ignore_the_index():
    table = pd.DataFrame({"question": BANK[:2], "category": ["a", None]}, [40, 50])
    assert next_to_label(table["question"], table["category"], 2, encoder=None) == [1]


@settings(max_examples=30)
@given(
    st.lists(st.tuples(st.sampled_from(["why", "WHY?", "how", "a b", "", "?"]), st.booleans())),
    st.integers(0, 4),
)
def test_it_gives_all_it_can_and_never_a_copy(rows, n):
    plain = [question.lower().rstrip("?") for question, _ in rows]
    done = {text for text, (_, labelled) in zip(plain, rows, strict=True) if labelled}
    labels = [question[:1] or "x" if labelled else None for question, labelled in rows]
    chosen = next_to_label([question for question, _ in rows], labels, n, encoder=None)
    still_open = set(plain) - done - {""}
    assert (
        len(chosen) == len({plain[row] for row in chosen} & still_open) == min(n, len(still_open))
    )


def test_skipped_rows_and_their_copies_are_not_offered():
    chooser = Chooser([BANK[0], BANK[1], BANK[0].upper(), ""], encoder=None)
    assert chooser.choose([None] * 4, 4, skip=[2, 3]) == [1]


def test_the_seed_alone_decides(sample):
    questions, labels = sample["question"][:400], [None] * 400
    first, second = Chooser(questions, encoder=None), Chooser(questions, encoder=None)
    second.choose(labels, 50, seed=5)
    assert first.choose(labels, 40) == second.choose(labels, 40)


def test_repeated_calls_embed_once(monkeypatch):
    embedded, embed = [], Encoder.embed

    def counting(self, questions, **options):
        embedded.extend(questions)
        return embed(self, questions, **options)

    monkeypatch.setattr(Encoder, "embed", counting)
    questions = [f"{question} for me" for question in BANK]
    for labels in (NONE, ["a", "b", *NONE[2:]]):
        next_to_label(pd.Series(questions), labels, 2)
    assert sorted(embedded) == sorted(questions)


def test_a_long_bank_is_sampled_until_the_sample_runs_out(monkeypatch, either):
    for limit in ("_POOL", "_LANDMARKS"):
        monkeypatch.setattr(choosing, limit, 4)
    chooser, labels = Chooser(BANK, encoder=either), ["a", *NONE[1:]]
    for _ in range(7):
        for row in chooser.choose(labels, 2):
            labels[row] = TOPICS[row // len(FORMS)]
    assert None not in labels
    assert chooser.choose(labels, 2) == []


@pytest.mark.parametrize(
    ("labels", "n", "message"),
    [(NONE[1:], 1, "15 questions but 14"), (NONE, -1, "`n`"), (NONE, 1.5, "`n`")],
)
def test_bad_arguments_are_named(labels, n, message):
    with pytest.raises(InputError, match=message):
        next_to_label(BANK, labels, n)
