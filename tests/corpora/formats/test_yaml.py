from tests.corpora.reading import pairs, questions


def test_every_value_is_text():
    content = "no:\n- Why?\n007:\n- How?\nnull:\n- Who?\n"
    assert pairs("a.yml", content) == [["Why?", "no"], ["How?", "007"], ["Who?", "null"]]


def test_a_colon_inside_a_listed_question():
    content = "- What is X?\n- Explain this: a closure\n- Scenario: the site is down. What now?\n"
    assert questions("a.yml", content)[1:] == [
        "Explain this: a closure",
        "Scenario: the site is down. What now?",
    ]


def test_several_documents_in_one_file():
    assert questions("a.yml", "---\nquestion: Why?\n---\nquestion: How?\n") == ["Why?", "How?"]


def test_aliases_and_merged_keys():
    content = "- &first {question: 'Why?', label: a}\n- <<: *first\n  question: How?\n"
    assert pairs("a.yml", content) == [["Why?", "a"], ["How?", "a"]]
