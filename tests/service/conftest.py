from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from corpora.options import ReadOptions
from interview_qa import guidance_router
from interview_qa.service.app import create_app
from interview_qa.service.review.app import review_app
from interview_qa.service.review.sitting import Sitting
from tests.service.clients import running


@pytest.fixture(scope="package")
def port(built_in):
    with running(create_app(guidance_router(built_in))) as port:
        yield port


@pytest.fixture
def reviewing(built_in):
    """Runs the review server on files, and gives its port."""

    @contextmanager
    def run(*names, **settings):
        with (
            closing(Sitting(list(map(Path, names)), ReadOptions())) as sitting,
            running(review_app(sitting, built_in, **settings)) as port,
        ):
            yield port

    return run
