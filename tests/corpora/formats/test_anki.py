from tests.corpora.reading import HELP, pairs, questions


def test_a_deck_gives_its_fronts_without_tags():
    assert pairs("anki-deck.txt") == [[question, f"Help::{deck}"] for question, deck in HELP]


def test_markup_becomes_the_text_that_the_card_shows():
    card = '"What is&nbsp;<b>&lt;div&gt;</b><br>in {{c1::HTML::hint}}?[sound:a.mp3]"\tA box'
    assert questions("a.txt", "#separator:tab\n#html:true\n" + card) == ["What is <div> in HTML?"]


def test_plain_cards_keep_their_angle_brackets():
    assert questions("a.txt", "#separator:comma\n#html:false\nWhat is <div>?,A box") == [
        "What is <div>?"
    ]


def test_tags_are_the_categories_of_a_single_deck():
    content = "#separator:tab\n#tags column:3\nWhy?\tSo.\ta b\nHow?\tThus.\tb"
    assert pairs("a.txt", content) == [["Why?", ["a", "b"]], ["How?", ["b"]]]
