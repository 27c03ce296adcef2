import pytest

from interview_qa import Categorizer, DataWarning, InputError


def train(rows, **options):
    return Categorizer.train(rows["question"], rows["category"], overriding=[], **options)


def held_out_recall(model, name):
    column = model.categories.index(name)
    return model.record.held_out_correct[column] / model.record.held_out_support[column]


@pytest.fixture(scope="module")
def shifted(sample):
    return train(sample, min_recall={"Logistics": 0.8, "coding": 0.95})


def test_each_category_gets_there_on_held_out_rows(shifted):
    assert 0.8 <= held_out_recall(shifted, "logistics") < 0.9
    assert 0.95 <= held_out_recall(shifted, "coding") < 1


def test_it_holds_on_new_rows(shifted, interview):
    questions = interview["question"][interview["category"] == "logistics"][1::2]
    assert (shifted.classify_many(questions)["predicted_category"] == "logistics").mean() > 0.72


def test_the_record_shows_what_the_others_paid(shifted):
    column, record = shifted.categories.index("for_employer"), shifted.record
    assert record.held_out_correct[column] < record.held_out_correct_unshifted[column]


def test_a_category_that_is_there_already_costs_nothing(helpdesk, small):
    questions = helpdesk["question"]
    assert train(helpdesk, min_recall={"billing": 0.1}).predictions(questions) == small.predictions(
        questions
    )


def test_one_of_several_labels_can_be_raised(pairs):
    assert held_out_recall(Categorizer.train(*pairs, min_recall={"returns": 1}), "returns") == 1


def test_wishes_that_cannot_all_be_met_are_named(helpdesk):
    with pytest.warns(DataWarning) as notes:
        train(helpdesk, min_recall=dict.fromkeys(helpdesk["category"], 1))
    assert any("does not reach a recall of 100%" in str(note.message) for note in notes)


@pytest.mark.parametrize(
    ("wish", "message"), [({"nope": 0.9}, "no category"), ({"billing": 90}, "between")]
)
def test_a_bad_wish_is_refused(helpdesk, wish, message):
    with pytest.raises(InputError, match=message):
        train(helpdesk, min_recall=wish)
