"""What an object's keys say: which of them lead to questions, and which name their category."""

import re
from collections.abc import Mapping
from enum import IntEnum
from functools import lru_cache
from typing import Any

from corpora.columns import ANSWER, CATEGORY, QUESTION, name_key, name_keys
from corpora.formats.nested.values import Object, is_flat, is_nested
from corpora.meaning.kinds import asks, has_question_mark, is_code, is_phrase, is_remark_name

# Beside the questions, but not of them: choices on offer, marked-up parts, a model's guesses.
_ASIDES = name_keys(
    *("options", "choices", "tokens", "spans", "entities", "annotations", "predictions", "drafts"),
    *("completions", "output", "suggestions", "quick replies", "meta", "metadata", "schema"),
    *("entity synonyms", "regex features", "lookup tables", "parameters", "slots"),
)
# These hold a file together, and name no category.
_STRUCTURE = name_keys(
    *("data", "items", "rows", "records", "results", "entries", "list", "children", "values"),
    *("subcategories", "subtopics", "content", "phrases", "follow ups", "follow up questions"),
)
_TITLES = name_keys("name", "title", "heading", "subcategory", "subtopic")
_SURE_CATEGORIES = name_keys(*CATEGORY.names) - {"type"}
_LESSER_CATEGORIES = name_keys(*CATEGORY.lesser_names)
_SERIAL = re.compile(r"(q|question)?[\W_]*\d+|[\da-f-]{16,}", re.IGNORECASE)


class Sign(IntEnum):
    """Why a text is taken for a question, from the weakest reason to the strongest."""

    WORD = 0
    PHRASE = 1
    ASKS = 2
    KEY = 3


def sign_of(text: str) -> Sign | None:
    """What a text shows by itself; None if it has no words."""
    if asks(text):
        return Sign.ASKS
    return None if is_code(text) else Sign.PHRASE if is_phrase(text, 3) else Sign.WORD


def asks_anywhere(value: Any) -> bool:
    """Whether anything in a value asks, but for what lies under its asides."""
    if isinstance(value, str):
        return asks(value)
    if isinstance(value, dict):
        return any(
            not is_aside(key) and (asks(key) or asks_anywhere(item)) for key, item in value.items()
        )
    return isinstance(value, list) and any(map(asks_anywhere, value))


def named_keys(node: Object, signs: Mapping[str, Sign], own: str | None) -> list[str]:
    """Of the keys with possible questions under them, those that say that they hold them."""
    named = [key for key in signs if key == own or _names_questions(key, node, signs)]
    plain = [key for key in named if not is_nested(node[key])]
    if len(named) > 1 and plain:  # such as "question" and "text", of which one is the answer
        kept = [own] if own in plain else [key for key in plain if signs[key] is Sign.ASKS]
        return [key for key in named if key not in plain or key in kept] or plain[:1]
    return named


def _names_questions(key: str, node: Object, signs: Mapping[str, Sign]) -> bool:
    """Whether a key says that questions are under it. Among categories, "query" is one more."""
    if not QUESTION.is_name(key):
        return False
    is_plain = not is_nested(node[key])
    if key.casefold() == ("question" if is_plain else "questions"):
        return True
    if (is_plain and key.casefold() == "text") or naming_key(node, any_title=True):
        return True
    return not any(
        sign >= Sign.ASKS
        or (is_texts(node[key]) and is_texts(node[other]) and not _is_about(other))
        for other, sign in signs.items()
        if other != key and not is_aside(other)
    )


def keys_that_ask(node: Object) -> list[str]:
    """In an object from questions to their labels or answers, the keys."""
    asking = set(filter(has_question_mark, node))
    if any(map(QUESTION.is_name, node)):
        return []
    if len(asking) * 3 < len(node):
        return [key for key in node if key in asking or (asks(key) and _is_label(node[key]))]
    return [key for key in node if key in asking or (is_phrase(key) and not is_nested(node[key]))]


def leading_keys(
    node: Object, signs: Mapping[str, Sign], named: list[str], *, is_root: bool, is_row: bool
) -> list[str]:
    """Of the keys with possible questions under them, those whose texts really are.

    In a row of a table, it takes a question mark to make another field a question too.
    """
    is_record = any(not is_nested(node[key]) for key in named)
    is_group = bool(named) or (not is_root and naming_key(node, any_title=True) is not None)
    main = {
        key: sign
        for key, sign in signs.items()
        if not (is_aside(key) or (is_record and _is_back(key, node)))
    }
    plain = [sign for key, sign in main.items() if not is_nested(node[key])]
    best = max(main.values(), default=Sign.WORD)
    # Beside texts that ask, one that does not is most likely an answer, unless it is the odd one.
    n_asking = plain.count(Sign.ASKS)
    are_questions = not is_group and best < Sign.KEY and not 0 < n_asking <= len(plain) / 2

    def leads(key: str, sign: Sign) -> bool:
        value = node[key]
        if key not in main:  # unless it is the name of a category, or the file's wrapper
            is_category = is_texts(value) and (sign >= Sign.ASKS or not n_asking)
            return not is_group and is_nested(value) and (is_category or not main)
        if not is_nested(value):
            if _is_about(key):
                return has_question_mark(value) and not is_record
            if is_row:
                return has_question_mark(value)
            return sign is Sign.ASKS or (sign is Sign.PHRASE and are_questions)
        if named:
            return sign >= Sign.ASKS and not (is_record and is_remark_name(key))
        if is_texts(value) and _is_about(key):
            return sign >= (Sign.ASKS if is_group else Sign.PHRASE)
        return sign > Sign.WORD or best < Sign.KEY

    return [key for key, sign in signs.items() if key in named or leads(key, sign)]


def naming_key(node: Object, *, any_title: bool) -> str | None:
    """The field that names the category of what is beside it. A list may go by any title."""
    lesser = [_LESSER_CATEGORIES, {"displayname"}, _TITLES, {"type"}]
    kinds = [_SURE_CATEGORIES, *lesser * any_title]
    fitting = (key for names in kinds for key in node if name_key(key) in names)
    return next((key for key in fitting if _is_label(node[key])), None)


def is_structure(key: str, value: Any, is_alone: bool) -> bool:
    """Whether a key only holds the file together, as "items" and "intents" do."""
    if is_texts(value):
        return name_key(key) in _STRUCTURE and is_alone
    return name_key(key) in _STRUCTURE or (
        is_nested(value) and (QUESTION.is_name(key) or CATEGORY.is_name(key))
    )


def is_spoken(node: Object) -> bool:
    """A chat's replies are not, though they may well ask something."""
    if isinstance(said := node.get("text"), dict):  # Dialogflow's are {"text": {"text": [...]}}
        return not is_texts(said.get("text"))
    return not ("content" in node and node.get("role") in ("assistant", "system"))


def is_serial(key: str) -> bool:
    """Whether a key only numbers what is under it."""
    return _SERIAL.fullmatch(key) is not None


@lru_cache(maxsize=4096)
def is_aside(key: str) -> bool:
    """Whether a key holds answers, choices or other text that goes with a question."""
    name = name_key(key)
    is_answer = ANSWER.is_name(key) and name not in ("a", "back")  # which may name anything
    return name in _ASIDES or is_answer or name.endswith(("answer", "response"))


def _is_back(key: str, node: Object) -> bool:
    return ANSWER.is_name(key) and any(name_key(other) in ("q", "front") for other in node)


def _is_about(key: str) -> bool:
    return (is_remark_name(key) and not ANSWER.is_name(key)) or CATEGORY.is_name(key)


def is_texts(value: Any) -> bool:
    """Whether it is a list with nothing nested in it."""
    return isinstance(value, list) and is_flat(value)


def _is_label(value: Any) -> bool:
    return not is_nested(value) and value not in (None, "") and not has_question_mark(str(value))
