import pytest

from interview_qa import Categorizer, InputError, compare, cross_validate, evaluate
from tests.evaluation.conftest import quietly


def measure(model, corpus):
    return quietly(evaluate, model, corpus["question"], corpus["category"])


def test_it_lists_what_was_fixed_and_broken(small, swapped, held_out):
    before, after = measure(swapped, held_out), measure(small, held_out)
    changes = compare(before, after)
    assert changes.categories.loc["account"].tolist() == [0, 1, 4, 0, 4]
    first = held_out["question"][0]
    assert changes.fixed.loc[0].tolist() == [first, "account", "billing", "account"]
    gain = round(len(held_out) * (after.accuracy - before.accuracy))
    assert len(changes.fixed) - len(changes.broken) == gain
    assert compare(after, before).broken["question"].equals(changes.fixed["question"])


def test_it_keeps_the_note_that_the_earlier_model_knew_the_questions(small, helpdesk):
    folded = quietly(cross_validate, helpdesk["question"], helpdesk["category"], folds=2)
    changes = compare(measure(small, helpdesk), folded, earlier="old").to_dict()
    assert changes["earlier"] == "old"
    assert changes["notes"][0].startswith("The earlier model was trained on 53 of these 53")
    assert [row["row"] for row in changes["broken"]] == sorted(folded.mistakes.index)


def test_another_spelling_of_the_categories_changes_nothing(small, helpdesk, held_out):
    shouting = Categorizer.train(helpdesk["question"], helpdesk["category"].str.upper())
    changes = compare(measure(shouting, held_out), measure(small, held_out))
    assert sorted(changes.categories.index) == sorted(small.categories)
    assert changes.fixed.empty and changes.broken.empty


@pytest.mark.parametrize("column", ["question", "category"])
def test_reports_on_other_rows_are_refused(small, held_out, column):
    other = held_out.assign(**{column: held_out[column].array[::-1]})
    with pytest.raises(InputError, match="same labelled questions"):
        compare(measure(small, held_out), measure(small, other))
