import pytest

from corpora.errors import CorpusError
from tests.corpora.reading import questions, table

SAVED = [
    ("cp1250", ["Dlaczego chcesz pracować w Łodzi?", "Czy Łódź to twoje miasto?"]),
    ("shift_jis", ["なぜこの仕事を希望しますか", "いつから働けますか"]),
    ("gbk", ["你为什么想要这份工作", "你什么时候可以开始"]),
    ("mac_roman", ["Où êtes-vous né ?", "Quelle est votre qualité préférée ?"]),
    ("cp1251", ["Почему вы хотите эту работу?", "Когда вы можете начать?"]),
    ("cp1252", ["Why do you want this job?", "Is £50,000 enough?"]),
    ("cp1252", ["Why do you want this job?", "Is your résumé up to date?"]),
    ("cp1252", ["Tell me about a project and what you learnt."] * 300 + ["Your résumé?"]),
    ("utf-16-le", ["Why do you want this job?", "When can you start?"]),
    ("utf-32", ["Why do you want this job?", "When can you start?"]),
]


@pytest.mark.parametrize(("encoding", "asked"), SAVED)
def test_the_encoding_is_found(encoding, asked):
    assert questions("a.csv", "\n".join(["question", *asked]).encode(encoding)) == asked


def test_an_encoding_that_was_guessed_is_said():
    assert "read as Windows-1252" in table("a.csv", "question\nYour résumé?".encode("cp1252")).guess
    assert table("a.csv", "question\nYour résumé?").guess == ""


def test_a_stray_byte_in_utf_8_is_an_error_that_names_its_line():
    content = "question\nWhat’s your café order?\n".encode() + b"Your r\xe9sume?\n"
    with pytest.raises(CorpusError, match=r"line 3 is not utf-8 text.*`encoding`"):
        questions("a.csv", content)


def test_the_encoding_is_chosen_where_the_first_accent_comes(monkeypatch):
    monkeypatch.setattr("corpora.source.PIECE", 200)
    content = "question\n" + "Why do you want this job?\n" * 100 + "Is your résumé up to date?\n"
    assert questions("a.csv", content.encode("cp1252"))[-1] == "Is your résumé up to date?"


def test_the_option_settles_the_encoding():
    assert questions("a.csv", "question\nŁódź?".encode("cp1250"), encoding="cp1250") == ["Łódź?"]


@pytest.mark.parametrize("encoding", ["klingon", "zlib"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(CorpusError, match="is not known"):
        questions("a.csv", "question\nWhy?", encoding=encoding)


def test_bytes_that_are_not_text_are_refused():
    with pytest.raises(CorpusError, match="not text in a known encoding"):
        questions("a.csv", bytes(range(256)) * 4)
