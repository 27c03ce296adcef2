import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from featurizers.engine.chunk_cache import ChunkCache
from featurizers.placeholders import LEAST_DIGITS, suspicion
from featurizers.tokenizer import Tokenizer
from tests.featurizers.conftest import messy_chunks, spacys_tokens, tokenizers

MARKS = [*"'\".,()-:;?/<>=+*#_$%@", "://", "...", "www.", "'s", "km", "US", "js", "e.g.", "n't"]


def remembered(cache, questions):
    numbers, bounds, _, _ = cache.encode(questions)
    texts = [cache.tokens.texts[number] for number in numbers[: bounds[len(questions)]]]
    return [texts[bounds[i] : bounds[i + 1]] for i in range(len(questions))]


def expected(code, questions):
    return [[token.lower() for token in spacys_tokens(code, text)] for text in questions]


def chunks_of_few_shapes(seed, n_patterns):
    """Each pattern of runs and marks is filled in several ways, so that shapes are met again."""
    draw = random.Random(seed)

    def fill(part):
        if part in MARKS:
            return part
        return "".join(draw.choices(part, k=draw.randint(1, 4)))

    parts = [*MARKS, *["abstkm", "abstkm", "aAsSKM", "KMGTCS", "0123589"] * 6]
    patterns = [draw.choices(parts, k=draw.randint(1, 6)) for _ in range(n_patterns)]
    return ["".join(map(fill, pattern)) for pattern in patterns for _ in range(10)]


@pytest.mark.parametrize("code", ["en", "de"])
@given(st.lists(st.lists(messy_chunks, max_size=12).map(" ".join), max_size=6))
def test_remembered_tokens_are_spacys(code, questions):
    cache = ChunkCache(tokenizers(code)[0])
    assert remembered(cache, questions) == remembered(cache, questions) == expected(code, questions)


@pytest.mark.parametrize("code", ["en", "de", "es", "it", "el"])
def test_chunks_cut_by_their_shapes_have_spacys_tokens(code):
    chunks = chunks_of_few_shapes(1, 800)
    assert remembered(ChunkCache(tokenizers(code)[0]), chunks) == expected(code, chunks)


def test_chunks_of_one_shape_are_under_the_same_suspicion():
    chunks = chunks_of_few_shapes(2, 800)
    suspects = ChunkCache(tokenizers("en")[0]).encode(chunks)[3]
    assert suspects == [i for i, chunk in enumerate(chunks) if suspicion(chunk) >= LEAST_DIGITS]


def test_the_tokenizer_is_asked_once_for_each_shape(monkeypatch):
    asked, split = [], Tokenizer.split
    monkeypatch.setattr(Tokenizer, "split", lambda self, c: asked.append(c) or split(self, c))
    ChunkCache(tokenizers("en")[0]).encode([f"(qx{a}-qx{b})?" for a in "abcdef" for b in "ghijk"])
    assert len(asked) == 1


def test_an_interrupted_call_leaves_the_cache_right(monkeypatch):
    cache, questions = ChunkCache(tokenizers("en")[0]), ["Well-known (or not)?", "And then."]
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Tokenizer, "split", lambda self, chunk: 1 / 0)
        cache.encode(questions)
    assert remembered(cache, questions[::-1]) == expected("en", questions[::-1])


def test_threads_that_learn_together_get_the_serial_tokens():
    cache, chunks = ChunkCache(tokenizers("en")[0]), chunks_of_few_shapes(3, 300)
    batches = [chunks[start : start + 120] for start in range(0, len(chunks), 30)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda batch: remembered(cache, batch), batches))
    assert found == [expected("en", batch) for batch in batches]
