"""spaCy's tokens for a chunk of text.

spaCy is asked at training time how it cuts the language, and the answers travel with the model.
It is loaded again only for languages such as Chinese, and for models that lack the rules.
"""

import re
import string
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from featurizers.engine.sharing import LOCK, built_once
from featurizers.errors import FeaturizerError, TokenizerWarning
from featurizers.text import MAX_CHUNK_LENGTH, chunks_of, cut_up, plain_form
from featurizers.token_rules import Splitter, TokenRules
from featurizers.words.grammar import grammar_of

_ENDINGS = ("?", "!", ",", ".", ":", ";", ")", "'s")
_LOOKS_SIMPLE = re.compile(r"\w\w+(\W|'s)?")
_PROBE = """(don't) can't l'été geht's ¿qué? e.g., U.S.A. well-known and/or 3.5km $20 10-12% C++
    "quoted," x=y[0]; wait... :) https://example.org/a?b me@example.org 为什么"""
_MAX_STRINGS = 100_000
_PASSAGE = re.compile(r".{1,2000}(?:$|[ \u3002!?])|.{2000}")  # the Japanese tokenizer takes 48 KB


@dataclass(frozen=True)
class Language:
    """What a model remembers about its language."""

    code: str
    grammar: dict[str, list[str]]
    spaced: bool  # whether text may be cut at spaces before spaCy sees it
    endings: list[str]  # a last letter and the closing mark that spaCy splits from it
    exceptions: list[str]  # chunks that look simple, but that spaCy treats specially
    probe: list[str]  # the tokens of a fixed text
    rules: TokenRules | None = None
    uncut: bool = False  # whether text without spaces reaches spaCy as it is written

    @classmethod
    def observe(cls, code: str) -> "Language":
        """Find out how the installed spaCy treats the language."""
        from spacy.util import find_matching_language

        code = find_matching_language(code) or code  # "deu" is "de"
        tokenizer = _load_spacy(code)
        return replace(_observe(code, tokenizer), rules=TokenRules.of(tokenizer), uncut=True)


class Tokenizer:
    """Safe to share between threads."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._endings = frozenset(language.endings)
        self._exceptions = frozenset(language.exceptions)
        self._spacy: Any = None

    def tokens(self, question: str) -> list[str]:
        text = question if self.language.spaced else self.insert_spaces(question)
        return [token for chunk in text.split() for token in self.split(chunk)]

    def insert_spaces(self, question: str) -> str:
        """For languages such as Chinese: the question with a space between its tokens."""
        if self.language.uncut:
            text = plain_form(question).replace("\u0e4d\u0e32", "\u0e33")  # NFKC parts SARA AM
            tokens = [token for part in _PASSAGE.findall(text) for token in self._ask_spacy(part)]
        else:
            tokens = self._ask_spacy(" ".join(chunks_of(question)))
        return " ".join("_".join(token.split()) for token in tokens)

    def split(self, chunk: str) -> Sequence[str]:
        """The tokens of some text without spaces."""
        if not self.language.spaced:
            return cut_up(chunk)  # `insert_spaces` has done the work
        return self._split_simple(chunk) or [
            token
            for piece in chunks_of(chunk)
            for token in self._split_simple(piece) or self._split_piece(piece)
        ]

    def _split_simple(self, chunk: str) -> Sequence[str] | None:
        """A word, perhaps with one closing mark, needs neither the rules nor spaCy."""
        if not chunk.isascii() or chunk in self._exceptions or len(chunk) > MAX_CHUNK_LENGTH:
            return None
        if chunk.isalpha() or chunk.isdecimal():
            return (chunk,)
        word, ending = (chunk[:-2], "'s") if chunk[-2:] == "'s" else (chunk[:-1], chunk[-1])
        splits = len(word) > 1 and word[-1] + ending in self._endings
        return (
            (word, ending) if splits and word.isalpha() and word not in self._exceptions else None
        )

    @built_once
    def _split_piece(self) -> Callable[[str], list[str]]:
        rules = self.language.rules
        return Splitter(rules).split if rules else self._ask_spacy

    def _ask_spacy(self, text: str) -> list[str]:
        with LOCK:
            if self._spacy is None:
                self._spacy = _load_spacy(self.language.code)
                self._check_unchanged()
            elif len(self._spacy.vocab.strings) > _MAX_STRINGS:  # spaCy never forgets a string
                self._spacy = _load_spacy(self.language.code)
            return [token.text for token in self._spacy(text)]

    def _check_unchanged(self) -> None:
        then, now = self.language, _observe(self.language.code, self._spacy)
        if (then.endings, then.exceptions, then.probe) != (now.endings, now.exceptions, now.probe):
            warnings.warn(
                "The installed spaCy splits text differently from the one that this model was "
                "trained with. Retrain the model to get its full accuracy.",
                TokenizerWarning,
                stacklevel=2,
            )


def _load_spacy(code: str) -> Any:
    import spacy.tokenizer
    import spacy.vocab
    from spacy import util

    if not re.fullmatch("[a-z]{2,3}", code):
        raise FeaturizerError(f"{code!r} is not a language code. Use one such as en, de or fr.")
    try:
        pipeline: Any = util.get_lang_class(code)
        if pipeline.default_config["nlp"]["tokenizer"] != {"@tokenizers": "spacy.Tokenizer.v1"}:
            return spacy.blank(code).tokenizer
    except ImportError as error:
        cause = "spaCy has no such language" if "E048" in str(error) else str(error)
        raise FeaturizerError(f"Cannot use the language {code!r}: {cause}") from error
    # As `spacy.blank` builds it, less the wait for a pipeline and for unused word attributes.
    rules = pipeline.Defaults
    return spacy.tokenizer.Tokenizer(
        spacy.vocab.Vocab(),
        rules.tokenizer_exceptions,
        util.compile_prefix_regex(rules.prefixes).match,  # `search` would try every position
        util.compile_suffix_regex(rules.suffixes).search,
        util.compile_infix_regex(rules.infixes).finditer,
        rules.token_match,
        rules.url_match,
    )


def _observe(code: str, spacy_tokenizer: Any) -> Language:
    def tokens(text: str) -> list[str]:
        return [token.text for token in spacy_tokenizer(text)]

    probe = [token for chunk in _PROBE.split() for token in tokens(chunk)]
    if not hasattr(spacy_tokenizer, "rules"):
        return Language(code, grammar_of(code), False, [], [], probe)
    endings = [
        letter + ending
        for letter in string.ascii_letters
        for ending in _ENDINGS
        if tokens(f"qx{letter}{ending}") == [f"qx{letter}", ending]
    ]
    exceptions = [
        chunk
        for chunk, parts in sorted(spacy_tokenizer.rules.items())
        if (len(parts) > 1 if chunk.isalnum() else _LOOKS_SIMPLE.fullmatch(chunk))
    ]
    return Language(code, grammar_of(code), True, endings, exceptions, probe)
