"""The judge's examples: written lines, and interview questions roughened as speech is."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from random import Random

from interview_qa.interviews.features import WORD
from interview_qa.interviews.judge import Act

Clause = list[str]

_DATA = files("corpora.datasets")
_FILES = {act.name.lower(): act for act in Act} | {"explains": Act.TELLS}
_CHOICE = re.compile(r"\{([^{}]*)\}")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_AUXILIARY = "do|does|did|would|could|can|will|should|have|are|were"
# How each slot of a frame is cut from a question.
_SLOTS = {
    "QUESTION": (r"(.*)\?", r"\1"),
    "INDIRECT": (
        rf"((?:how|wh\w+)(?: \w+){{0,3}}?) ({_AUXILIARY}) (you|I|we) (.*)\?",
        r"\1 \3 \2 \4",
    ),
    "DEED": (r".*?\b(?:do|did|would|can) (?:you|I) (.*)\?", r"\1"),
    "ORDER": (r"((?:tell|describe|explain|walk|give|write|design|find|name|share) .*)\.", r"\1"),
    "TOPIC": (r"(?:tell \w+ about|describe|walk me through) (.*)\.", r"\1"),
    "TAIL": (r".*? ((?:a|an|the) (?:\S+ ){0,7}\S+)[.?]", r"\1"),
    "NOUN": (r".* (?:a|an|the|your) (\w{4,}(?: \w{5,})?)\b.*", r"\1"),
    "SPAN": (r"(?:\S+ ){4}([^,]*)[.?]", r"\1"),
}
_STATEMENT = re.compile(r"(?:You|Your|A|An|The|We|Our|It|There|I|Two|Imagine|Suppose|Say)\b.*\.")
_OPENERS = ("so", "so", "so", "and", "and", "but", "well", "and so", "okay so", "yeah so", "now")
_FILLERS = ("like", "you know", "kind of", "sort of", "I mean", "just", "actually", "basically")
_OTHER_PERSON = {"you": "I", "your": "my", "yourself": "myself", "me": "them", "us": "them"}
_JOINTS = ("and", "but", "because", "so", "which", "where", "that", "when", "if", "and then")
_DRAWS, _FRAME_DRAWS = 15, 4000  # of each line


class Lessons:
    """Draws clauses and whole turns of talk. The same seed gives the same ones."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._pools: dict[Act, list[list[str]]] = defaultdict(list)  # of sentences, by origin
        for name, act in _FILES.items():
            self._pools[act].append(list(self._written(name)))
        questions, set_ups = _interview_sentences()
        self._pools[Act.ASKS].append(questions)
        self._pools[Act.SETS_UP].append(set_ups)
        for act, sentences in self._framed(questions).items():
            self._pools[act] += [sentences] * (1 + (act is Act.TELLS))
        self._pools[Act.ASKS].append(questions)  # the most varied pool counts twice
        self._vocabulary = [word for text in questions for word in re.findall(r"\w{5,}", text)]

    def clause(self, act: Act) -> Clause:
        """A clause that does this, as it might be written or said."""
        random = self._random
        words = self._sentence(act)
        if act in (Act.TELLS, Act.ADVISES) and len(words) > 5 and random.random() < 0.15:
            words += random.choice(_JOINTS).split() + self._sentence(Act.TELLS)
        if len(words) > 3 and random.random() < 0.3:  # so that no one word is relied on
            words[random.randrange(2, len(words))] = random.choice(self._vocabulary)
        if act is Act.ADVISES or random.random() < 0.4:
            return words
        if len(words) > 3 and random.random() < 0.3:
            at = random.randrange(1, len(words))
            words[at:at] = random.choice(_FILLERS).split()
        if len(words) > 4 and random.random() < 0.08:  # a false start
            words = words[: random.randint(1, 3)] + random.choice(([], ["sorry"], ["or"])) + words
        if random.random() < 0.4 and words[0].lower() not in _OPENERS:
            words = random.choice(_OPENERS).split() + words
        return [word.replace("'", "") for word in words] if random.random() < 0.1 else words

    def act(self) -> Act:
        """An act, drawn about as often as it is met."""
        return self._random.choices(list(Act), (25, 8, 6, 42, 10, 7, 2))[0]

    def turn(self) -> list[tuple[Clause, Act]]:
        """A few clauses in a row."""
        acts = (self.act() for _ in range(self._random.randint(2, 5)))
        spoken = [Act.CHATS if act is Act.ADVISES else act for act in acts]
        return [(self.clause(act), act) for act in spoken]

    def _sentence(self, act: Act) -> Clause:
        return WORD.findall(self._random.choice(self._random.choice(self._pools[act])))

    def _written(self, name: str) -> Iterator[str]:
        for line in _lines(f"asking/{name}.txt"):
            for drawn in self._drawn(line, _DRAWS + 5 * line.count("|")):
                yield from _SENTENCE_END.split(drawn)

    def _framed(self, questions: list[str]) -> dict[Act, list[str]]:
        parts = {
            slot: [m.expand(part) for q in questions if (m := re.fullmatch(whole, q, re.I))]
            for slot, (whole, part) in _SLOTS.items()
        }
        parts["INDIRECT"] = [re.sub(r"(?<= you) (do|did)\b", "", p) for p in parts["INDIRECT"]]

        def fill(slot: re.Match[str], act: Act) -> str:
            part = self._random.choice(parts[slot[0]])
            if act is Act.ASKS or slot[0] == "QUESTION" or self._random.random() < 0.2:
                return part
            return WORD.sub(lambda word: _OTHER_PERSON.get(word[0], word[0]), part)

        framed: dict[Act, list[str]] = defaultdict(list)
        for line in _lines("asking/frames.txt"):
            name, _, frame = line.partition(": ")
            act = _FILES[name]
            for drawn in self._drawn(frame, _FRAME_DRAWS):
                framed[act].append(re.sub("|".join(_SLOTS), partial(fill, act=act), drawn))
        return framed

    def _drawn(self, line: str, draws: int) -> Iterator[str]:
        for _ in range(draws):
            yield _CHOICE.sub(lambda match: self._random.choice(match[1].split("|")), line)


def _interview_sentences() -> tuple[list[str], list[str]]:
    """The corpus's sentences that ask, and those that lead up to a question."""
    names = sorted(file.name for file in (_DATA / "interview").iterdir() if ".txt" in file.name)
    items = [
        _SENTENCE_END.split(line)
        for name in names
        if name != "off_topic.txt"
        for line in _lines(f"interview/{name}")
    ]
    # A later sentence that is short may be a follow-up, and one with a full stop a condition.
    asking = [
        sentence
        for item in items
        for sentence in item
        if len(item) == 1 or (sentence.endswith("?") and len(sentence) > 40)
    ]
    leading = [item[0] for item in items if item[1:] and _STATEMENT.fullmatch(item[0])]
    return [sentence for sentence in asking if not _STATEMENT.fullmatch(sentence)], leading


def _lines(name: str) -> list[str]:
    return [line for line in (_DATA / name).read_text("utf-8").splitlines() if WORD.search(line)]
