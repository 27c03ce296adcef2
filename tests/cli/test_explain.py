import json


def test_it_lists_the_features(cli):
    assert "word=pregnant" in cli("explain", "Are you pregnant?").stdout


def test_it_lists_a_categorys_strongest_features(cli):
    assert len(json.loads(cli("explain", "--category", "coding", "--top", 3, "--json").stdout)) == 3


def test_it_names_the_part_that_decided(cli):
    assert '"how old are you?"' in cli("explain", "Why here, and how old are you?").stdout


def test_it_shows_the_context(cli):
    assert "who asks" in cli("explain", "What is SQL?", "--asked-by", "candidate").stdout
    assert "its group" in cli("explain", "What is SQL?", "--beside", "What is a join?").stdout


def test_an_unknown_category_is_refused(cli):
    assert "no category 'nope'" in cli("explain", "--category", "nope", status=2).stderr
