import pytest

from featurizers.embedding import Encoder


@pytest.fixture(scope="session")
def encoder():
    return Encoder()


@pytest.fixture(params=["words", "meaning"])
def either(request):
    """Each way of comparing questions, as a value for `encoder`."""
    return request.getfixturevalue("encoder") if request.param == "meaning" else None
