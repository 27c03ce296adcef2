import pytest

from corpora.errors import CorpusError
from tests.corpora.documents.making import blocks_of, texts_of


def test_menus_and_scripts_are_not_read():
    page = "<nav>Need help?</nav><script>ask('Why?')</script><p>Why\n<i>us</i>?<footer>Bye</footer>"
    assert texts_of("a.html", page) == ["Why us?"]


def test_a_badge_and_an_arrow_are_not_part_of_the_line():
    page = '<button><span class="n">Q7</span>Why us?<span class="arrow">›</span></button>'
    assert texts_of("a.html", page) == ["Why us?"]


def test_a_nested_list_is_deeper():
    outer, inner = blocks_of("a.html", "<ol><li><p>Why?</p><ul><li>When?</ul></ol>")
    assert (outer.marker, outer.depth, inner.marker, inner.depth) == ("1", 1, "-", 2)


def test_a_link_within_the_page_is_a_pointer_unless_it_opens_an_answer():
    page = '<p><a href="#a">Why?</a><p><a href="#b" data-toggle="collapse">When?</a>'
    assert [block.pointer for block in blocks_of("a.html", page)] == [True, False]


def test_endless_nesting_is_refused():
    with pytest.raises(CorpusError, match="nested"):
        blocks_of("a.html", "<div>" * 1000 + "Why?")
