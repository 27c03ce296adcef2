import pytest

from interview_qa import Categorizer, read_corpus, train_from_files
from interview_qa.storage.locations import BUILT_IN, BUILT_IN_FOLDER
from interview_qa.training.copies import fingerprints


@pytest.fixture(scope="module", params=BUILT_IN)
def shipped(request):
    return Categorizer.load(request.param)


@pytest.fixture(scope="module")
def fresh():
    return train_from_files("interview")


def test_the_models_are_not_stale(shipped, fresh):
    """If this fails, run `make models`."""
    assert shipped.record.corpus_digest == fresh.record.corpus_digest
    assert shipped.vectorizer.feature_list == fresh.vectorizer.feature_list


def test_the_fast_model_predicts_as_a_fresh_one(built_in, fresh, interview):
    # Processors round differently, so the weights are compared by what they predict.
    halves = [" ".join(question.split()[::2]) for question in interview["question"][::20]]
    gaps = abs(built_in.probabilities(halves) - fresh.probabilities(halves))
    assert gaps.max(axis=1).mean() < 0.05


def test_the_grounds_are_not_stale(interview):
    grounds = Categorizer.load(BUILT_IN_FOLDER / "grounds.safetensors")
    assert grounds.was_trained_on(interview["question"][interview["ground"] != ""]).all()


def test_the_files_stay_within_ten_megabytes():
    assert sum(path.stat().st_size for path in BUILT_IN_FOLDER.iterdir()) <= 10_000_000


def test_the_corpus_has_no_copies(interview):
    questions = [*interview["question"], *read_corpus("interview", split="off_topic")["question"]]
    assert len(set(fingerprints(questions))) == len(questions)


@pytest.mark.parametrize(
    "question",
    [
        "What year did you leave school?",
        "What was your salary in your last job?",
        "What are your childcare arrangements?",
    ],
)
def test_proxies_are_sensitive(shipped, question):
    assert shipped.classify(question).category == "sensitive"


@pytest.mark.parametrize(
    "question",
    [
        "Do you have the right to work in the UK?",
        "What salary are you looking for?",
        "What is a race condition?",
    ],
)
def test_lawful_neighbours_are_not(shipped, question):
    assert shipped.classify(question).category in ("logistics", "technical")


@pytest.mark.parametrize(
    "text",
    [
        *("Are you ready?", "Are you still there?", "Could you be more precise?"),
        *("OK.", "Example:", "you you you", "Why do cats purr?", "When does the pharmacy close?"),
    ],
)
def test_what_is_no_interview_question_is_refused(shipped, text):
    assert shipped.classify(text).abstain_reason is not None
