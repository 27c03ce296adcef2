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
