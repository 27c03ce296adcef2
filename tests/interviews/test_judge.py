import numpy as np
import pytest
from safetensors.numpy import load

from interview_qa.interviews.judge import FILE, Act, acts_of, starts_in
from interview_qa.interviews.teaching import teach


@pytest.mark.parametrize(
    ("text", "act"),
    {
        "describe your ideal manager": Act.ASKS,
        "and how did they take it": Act.FOLLOWS_UP,
        "imagine a client is unhappy": Act.SETS_UP,
        "I kept thinking why is this so slow": Act.TELLS,
        "can you hear me now": Act.CHATS,
        "look for a sense of humour": Act.ADVISES,
        "any questions for us": Act.HANDS_OVER,
    }.items(),
)
def test_each_act_is_known_without_punctuation(text, act):
    assert acts_of([text.split()]).argmax() == act


def test_a_clause_is_judged_alike_alone_and_among_others():
    clauses = [["why", "us"], [], ["we", "moved", "the", "date"]]
    assert np.allclose(acts_of(clauses)[2], acts_of(clauses[2:])[0])


def test_a_question_is_seen_to_start_in_bare_talk():
    words = "that makes sense what is your notice period".split()
    assert (np.flatnonzero(starts_in([words])[1:] > 0) + 1).tolist() == [3]


def test_teaching_gives_a_file_like_the_built_in_one():
    taught, built_in = load(teach(n_clauses=300, n_turns=50)), load(FILE.read_bytes())
    assert {name: tensor.shape[1:] for name, tensor in taught.items()} == {
        name: tensor.shape[1:] for name, tensor in built_in.items()
    }


def test_the_file_is_under_a_megabyte():
    assert FILE.stat().st_size < 1_000_000
