import functools

import spacy
from hypothesis import strategies as st

from featurizers.text import chunks_of
from featurizers.vectorizer import tokenizer_for

_PIECES = """can not dont Mr e.g US km GB 's 'S n't ' " ? . .. , ) ( [ ] - -- : ; ! / \\ + * # _ $
    % = < > @ & é ß ж 为 — … € ° \u2019 \xa0 5 10 8 2024 a I s com
    www js http:// :) a.m. l'"""
_words = st.text("abeKS", min_size=1, max_size=4) | st.text("0137", min_size=1, max_size=4)
messy_chunks = st.lists(
    st.sampled_from(_PIECES.replace("\n", "").split(" ")) | _words | st.text(max_size=2), max_size=6
).map("".join)


@functools.cache
def tokenizers(code):
    """Ours, and spaCy's as its users get it."""
    return tokenizer_for(code), spacy.blank(code).tokenizer


def spacys_tokens(code, text):
    return [token.text for chunk in chunks_of(text) for token in tokenizers(code)[1](chunk)]
