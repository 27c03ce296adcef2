from tests.corpora.reading import read


def test_both_levels_are_given():
    corpus = read("questions.label", "NUM:date When did it open ?\nLOC:city Where is it ?\n")
    assert corpus.iloc[0].tolist() == ["When did it open ?", "NUM", "NUM:date"]
