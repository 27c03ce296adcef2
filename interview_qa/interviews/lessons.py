"""The judge's examples: written lines, and interview questions roughened as speech is."""

import re
from collections import defaultdict
from collections.abc import Iterator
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
}
_STATEMENT = re.compile(r"(?:You|Your|A|An|The|We|Our|It|There|I|Two|Imagine|Suppose|Say)\b.*\.")
_OPENERS = ("so", "so", "so", "and", "and", "but", "well", "and so", "okay so", "yeah so", "now")
_FILLERS = ("like", "you know", "kind of", "sort of", "I mean", "just", "actually", "basically")
_DRAWS, _FRAME_DRAWS = 12, 70  # for each choice of a line's longest set of choices


class Lessons:
    """Draws clauses and whole turns of talk. The same seed gives the same ones."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._pools: dict[Act, list[list[str]]] = defaultdict(list)  # of sentences, by origin
        for name, act in _FILES.items():
            self._pools[act].append(list(self._written(name)))
        questions = list(self._interview_questions())
        self._pools[Act.ASKS].append([q for q in questions if not _STATEMENT.fullmatch(q)])
        self._pools[Act.SETS_UP].append([q for q in questions if _STATEMENT.fullmatch(q)])
        for act, sentences in self._framed(self._pools[Act.ASKS][-1]).items():
            self._pools[act].append(sentences)
        self._vocabulary = [word for question in questions for word in WORD.findall(question)[2:]]

    def clause(self, act: Act) -> Clause:
        """A clause that does this, as it might be written or said."""
        random = self._random
        words = WORD.findall(random.choice(random.choice(self._pools[act])))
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
        return self._random.choices(list(Act), (27, 9, 7, 37, 11, 9))[0]

    def turn(self) -> list[tuple[Clause, Act]]:
        """A few clauses in a row."""
        acts = (self.act() for _ in range(self._random.randint(2, 5)))
        spoken = [Act.CHATS if act is Act.ADVISES else act for act in acts]
        return [(self.clause(act), act) for act in spoken]

    def _written(self, name: str) -> Iterator[str]:
        for line in _lines(f"asking/{name}.txt"):
            for drawn in self._drawn(line, _DRAWS):
                yield from _SENTENCE_END.split(drawn)

    def _interview_questions(self) -> Iterator[str]:
        names = sorted(file.name for file in (_DATA / "interview").iterdir())
        for name in names:
            if name.endswith(".txt") and name != "off_topic.txt":
                for line in _lines(f"interview/{name}"):
                    sentences = _SENTENCE_END.split(line)
                    # A short sentence after the first may be a follow-up, or a mere condition.
                    yield from (s for n, s in enumerate(sentences) if not n or len(s) > 45)

    def _framed(self, questions: list[str]) -> dict[Act, list[str]]:
        parts = {
            slot: [m.expand(part) for q in questions if (m := re.fullmatch(whole, q, re.I))]
            for slot, (whole, part) in _SLOTS.items()
        }
        parts["INDIRECT"] = [
            re.sub(r" (you|I|we) (do|did)\b", r" \1", p) for p in parts["INDIRECT"]
        ]
        framed: dict[Act, list[str]] = defaultdict(list)
        for line in _lines("asking/frames.txt"):
            name, _, frame = line.partition(": ")
            slot = next(slot for slot in parts if slot in frame)
            for drawn in self._drawn(frame, _FRAME_DRAWS):
                part = self._random.choice(parts[slot])
                if name == "tells" and slot != "QUESTION" and self._random.random() < 0.8:
                    part = re.sub(r"\byour\b", "my", re.sub(r"\byou\b", "I", part))
                    part = re.sub(r"\b(me|us)\b", "them", part)
                framed[_FILES[name]].append(drawn.replace(slot, part))
        return framed

    def _drawn(self, line: str, draws: int) -> Iterator[str]:
        widest = max((choices.count("|") + 1 for choices in _CHOICE.findall(line)), default=1)
        for _ in range(draws * widest):
            yield _CHOICE.sub(lambda match: self._random.choice(match[1].split("|")), line)


def _lines(name: str) -> list[str]:
    return [line for line in (_DATA / name).read_text("utf-8").splitlines() if WORD.search(line)]
