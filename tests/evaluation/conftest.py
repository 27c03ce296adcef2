import warnings

import pytest

from interview_qa import Categorizer, evaluate, read_corpus
from tests.conftest import EXAMPLES


def quietly(function, *arguments, **options):
    with warnings.catch_warnings(action="ignore"):
        return function(*arguments, **options)


@pytest.fixture(scope="session")
def held_out():
    return read_corpus(EXAMPLES / "helpdesk-test.csv")


@pytest.fixture(scope="session")
def swapped(helpdesk):
    """It takes account for billing, and billing for account."""
    labels = helpdesk["category"].replace({"account": "billing", "billing": "account"})
    return Categorizer.train(helpdesk["question"], labels)


@pytest.fixture(scope="session")
def wide_report():
    """77 categories. 120 questions of the first are taken for the second."""
    names = [f"a_category_with_a_long_name_{number:02}" for number in range(77)]
    words = [f"{a}{b}{a}{b}" for a in "bcdfghjklmn" for b in "aeiouyz"]
    asked = [[f"{opening} {word}?" for word in words] for opening in ("Why", "How", "Is it")]
    model = quietly(Categorizer.train, asked[0] + asked[1], names * 2)
    return quietly(evaluate, model, asked[2] + [asked[2][1]] * 120, names + [names[0]] * 120)
