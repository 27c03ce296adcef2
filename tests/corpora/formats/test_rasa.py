import pytest

from corpora.errors import NoQuestionsError
from tests.corpora.reading import pairs, table

NLU = """version: "3.1"
nlu:
- intent: account
  examples: |
    # from the March logs
    - reset my [password](secret)
    - is C# allowed
- synonym: card
  examples: |
    - visa
responses:
  utter_more:
  - text: Anything else?
"""


def test_markdown_gives_the_intents_without_entity_marks():
    assert pairs("rasa.md") == [
        ["reset my password", "account"],
        ["unlock it", "account"],
        ["pay by card", "billing"],
    ]
    assert [text for _, text in table("rasa.md").passed_over] == ["## synonym:card", "## regex:zip"]


def test_a_comment_among_yaml_examples_is_not_one():
    assert pairs("nlu.yml", NLU) == [["reset my password", "account"], ["is C# allowed", "account"]]


def test_yaml_gives_line_numbers_and_names_the_rest():
    found = table("nlu.yml", NLU)
    assert list(found.rows) == [6, 7]
    assert [place for place, _ in found.passed_over] == ["responses", "synonym"]


@pytest.mark.parametrize(
    "part",
    [
        "stories:\n- story: a user books a table\n  steps:\n  - intent: greet",
        "rules:\n- rule: Say goodbye at any time\n  steps:\n  - action: utter_bye",
        "nlu:\n- lookup: dish\n  examples: |\n    - onion soup\n    - apple pie",
        "responses:\n  utter_greet:\n  - text: How can I help?",
    ],
)
def test_the_other_files_of_a_project_hold_no_questions(part):
    with pytest.raises(NoQuestionsError):
        pairs("a.yml", f'version: "3.1"\n{part}\n')


def test_a_bank_may_have_a_category_called_stories():
    assert pairs("a.yml", "stories: [Why us?]") == [["Why us?", "stories"]]
