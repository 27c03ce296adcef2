"""spaCy's rules for cutting a chunk of text into tokens, as data that travels with a model.

Following them here spares a process the import of spaCy, and keeps a model's tokens the same
whichever spaCy is installed. The tests compare the result with spaCy's own.
"""

import re
import string
from dataclasses import dataclass
from typing import Any

from featurizers.errors import FeaturizerError

# Where no rule cuts between two letters, not trying there saves most of a search.
_NOT_INSIDE_A_WORD = "(?!(?<=[A-Za-z])[A-Za-z])"
_NEVER = "(?!)"
_MAX_SIZE = 300_000  # characters; the French rules would outweigh the rest of a model


@dataclass(frozen=True)
class TokenRules:
    """Regular expressions, and the chunks that are exceptions to them."""

    prefix: str
    suffix: str
    infix: str
    unbroken: str  # text to keep whole, before any affix is cut
    url: str  # text to keep whole, once its affixes are cut
    special_cases: list[str]  # each one's tokens, with spaces between them

    @classmethod
    def of(cls, tokenizer: Any) -> "TokenRules | None":
        """The rules of a spaCy tokenizer, or None if they are code, or too large to carry."""
        names = "prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match"
        try:
            rules = [getattr(tokenizer, name) for name in names]
            patterns = [rule.__self__.pattern if rule else _NEVER for rule in rules]
        except AttributeError:
            return None
        from spacy.symbols import ORTH  # type: ignore[import-not-found]

        special_cases = [
            " ".join(token[ORTH] for token in tokens)
            for chunk, tokens in sorted(tokenizer.rules.items())
            if chunk.split() == [chunk]
        ]
        if sum(map(len, patterns + special_cases)) > _MAX_SIZE:
            return None
        prefix, suffix, infix, unbroken, url = patterns
        if all(tokenizer(f"qxq{mark}")[0].text[:3] == "qxq" for mark in string.punctuation):
            suffix, infix = (f"{_NOT_INSIDE_A_WORD}(?:{pattern})" for pattern in (suffix, infix))
        return cls(prefix, suffix, infix, unbroken, url, special_cases)

    @property
    def follow_shapes(self) -> bool:
        """Whether the rules treat alike all runs of letters or digits that they do not name."""
        return self.unbroken == _NEVER

    def named_runs(self) -> set[str]:
        cases = " ".join(case.replace(" ", "") for case in self.special_cases)
        patterns = re.sub(r"(?i)\\u[\da-f]+", " ", f"{self.prefix} {self.suffix} {self.infix}")
        return set(re.findall("[A-Za-z]+|[0-9]+", f"{cases} {patterns}"))


class Splitter:
    """spaCy's algorithm: cut affixes from both ends, then infixes, then restore special cases."""

    def __init__(self, rules: TokenRules) -> None:
        try:
            self._prefix = re.compile(rules.prefix).match
            self._suffix = re.compile(rules.suffix).search
            self._infixes = re.compile(rules.infix).finditer
            self._unbroken = re.compile(rules.unbroken).match
            self._url = re.compile(rules.url).match
        except re.error as error:
            raise FeaturizerError(f"The model's token rules are damaged: {error}") from error
        self._special = {case.replace(" ", ""): case.split() for case in rules.special_cases}

    def split(self, chunk: str) -> list[str]:
        tokens = self._cut(chunk, self._special)
        return self._with_special_cases(tokens) if len(tokens) > 1 else tokens

    def _cut(self, text: str, special: dict[str, list[str]]) -> list[str]:
        before: list[str] = []
        after: list[str] = []
        while text and text not in special:
            if text.isalpha() or self._unbroken(text):
                return [*before, text, *after]
            start = prefix.end() if (prefix := self._prefix(text)) else 0
            stop = len(text)
            if text[start:] not in special and (suffix := self._suffix(text[start:])):
                stop -= len(suffix[0])
                if text[:stop] in special:
                    start = 0
            if stop - start == len(text):
                return [*before, *self._cut_infixes(text), *after]
            if start:
                before.append(text[:start])
            if stop < len(text):
                after.insert(0, text[stop:])
            text = text[start:stop]
        return [*before, *special.get(text, ()), *after]

    def _cut_infixes(self, text: str) -> list[str]:
        tokens: list[str] = []
        start = 0
        for infix in self._infixes(text):
            if infix.start():
                tokens += text[start : infix.start()], infix[0]
                start = infix.end()
        if not tokens or self._url(text):
            return [text]
        return [*filter(None, [*tokens, text[start:]])]

    def _with_special_cases(self, tokens: list[str]) -> list[str]:
        """Mend special cases that were cut up, such as the ":)" of "(yes:)", longest first."""
        spans = []
        for start, text in enumerate(tokens):
            for stop in range(start + 2, len(tokens) + 1):
                text += tokens[stop - 1]
                if text in self._special and self._cut(text, {}) == tokens[start:stop]:
                    spans.append((start - stop, start, stop, text))
        if not spans:
            return tokens
        mended, seen = [[token] for token in tokens], set[int]()
        for _, start, stop, text in sorted(spans):
            if start not in seen and stop - 1 not in seen:
                mended[start:stop] = [self._special[text]] + [[]] * (stop - start - 1)
            seen.update(range(start, stop))
        return [token for own in mended for token in own]
