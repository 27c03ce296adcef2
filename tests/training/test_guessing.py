import pytest

from interview_qa import Categorizer, DataWarning, InputError

DESCRIPTIONS = {
    "account": "logging in, passwords and profile settings",
    "billing": "payments, cards, invoices and charges",
    "delivery": "parcels, couriers and shipping",
    "returns": None,
}
pytestmark = pytest.mark.filterwarnings("ignore:.*unmeasured")


def accuracy(model, rows):
    return (model.classify_many(rows["question"])["predicted_category"] == rows["category"]).mean()


def test_descriptions_alone_make_a_model(helpdesk):
    model = Categorizer.train([], [], preset="accurate", descriptions=DESCRIPTIONS)
    assert accuracy(model, helpdesk) > 0.75


def test_unlabelled_questions_improve_on_the_names(sample):
    names = ["coding", "system_design", "behavioral", "brainteaser", "motivation"]
    bank = sample[sample["category"].isin(names)]
    alone, sorting = (
        Categorizer.train([], [], preset="accurate", descriptions=names, unlabelled=unlabelled)
        for unlabelled in ([], bank["question"])
    )
    assert accuracy(sorting, bank) > accuracy(alone, bank) + 0.05


def test_the_fast_preset_starts_from_shared_words(helpdesk):
    model = Categorizer.train([], [], descriptions=DESCRIPTIONS, unlabelled=helpdesk["question"])
    assert accuracy(model, helpdesk) > 0.6


def test_descriptions_help_a_few_labelled_rows(helpdesk):
    few = helpdesk.groupby("category").tail(1)
    plain, described = (
        Categorizer.train(few["question"], few["category"], preset="accurate", descriptions=given)
        for given in ({}, DESCRIPTIONS)
    )
    assert accuracy(described, helpdesk) > accuracy(plain, helpdesk)


def test_confidence_is_unmeasured_without_labels(helpdesk):
    with pytest.warns(DataWarning, match="confidence is unmeasured"):
        model = Categorizer.train(
            [], [], descriptions=DESCRIPTIONS, unlabelled=helpdesk["question"]
        )
    assert "unmeasured" in repr(model)
    assert not any(model.record.support + model.record.held_out_support)


def test_a_description_joins_its_category_whatever_the_spelling(helpdesk):
    with pytest.warns(UserWarning, match="'Billing' as 'billing'"):
        model = Categorizer.train(
            helpdesk["question"], helpdesk["category"], descriptions=["Billing"]
        )
    assert len(model.categories) == 4


def test_a_description_needs_words():
    with pytest.raises(InputError, match="name and words"):
        Categorizer.train([], [], descriptions=["teamwork", "?"])
