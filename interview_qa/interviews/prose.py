"""The questions of a guide or a bank, each with its section and the text beneath it."""

import re
from collections.abc import Sequence

from corpora.blocks import Block, Document, Kind
from interview_qa.interviews.asking import ANSWER_LABEL, PROBE_LABEL, Verdict, verdicts_on
from interview_qa.interviews.found import Findings, Found
from interview_qa.interviews.layout import Layout, is_beneath

_DECORATION = re.compile("[\\s\u200d\ufe0f\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]*")
_POINTS_AT_CODE = re.compile(r"\b(?:this|these|following|below|here|output)\b|:$", re.IGNORECASE)
_LONGEST_LABEL = 8  # words


def find_in_prose(document: Document) -> Findings | None:
    """The document's questions, or None if it is a plain list, whose every line is one."""
    blocks = document.blocks
    verdicts = verdicts_on(blocks)
    layout = Layout(blocks, verdicts)
    if document.as_list and not layout.parts_questions_from_prose():
        return None
    return _Reading(blocks, verdicts, layout).findings()


class _Reading:
    """Goes through the blocks once. A question takes what stands beneath it."""

    def __init__(
        self, blocks: Sequence[Block], verdicts: Sequence[Verdict], layout: Layout
    ) -> None:
        self._blocks, self._verdicts, self._layout = blocks, verdicts, layout
        self._chosen, self._probes = layout.questions(), layout.probes()
        self._is_bare = layout.is_bare_list()

    def findings(self) -> Findings:
        questions: list[Found] = []
        passed_over: list[Block] = []
        section, position = "", 0
        answering: Found | None = None
        asked, is_owned = 0, False  # the last question's position, and whether we are under it
        while position < len(self._blocks):
            block, verdict = self._blocks[position], self._verdicts[position]
            is_owned = is_owned and self._owns(asked, position)
            if not is_owned and self._is_question(position):
                answering, asked = Found("", block.number, block.place, section), position
                position, is_owned = self._fill(answering, position), True
                questions.append(answering)
                continue
            if not is_owned and self._is_title(position):
                section, answering = block.text.rstrip(":"), None
            elif answering and not block.pointer:
                is_probe = verdict.advises < 0.5 and block.text.endswith("?")
                is_probe |= verdict.asks > 0.5 and position in self._probes
                label = (PROBE_LABEL if is_probe else ANSWER_LABEL).match(block.text)
                if text := block.text[label.end() if label else 0 :]:
                    (answering.probes if is_probe else answering.answer).append(text)
            passed_over.append(block)
            position += 1
        return Findings(questions, passed_over)

    def _is_question(self, position: int) -> bool:
        """A block that asks is still only a lead-in if the usual questions stand beneath it."""
        block = self._blocks[position]
        if not self._chosen[position] or position in self._probes:
            return False
        is_usual = self._layout.is_usual(position) or block.kind is Kind.ITEM
        if is_usual and self._verdicts[position].asks > 0.5 and not block.text.endswith(":"):
            return True
        beneath = 0
        for later in range(position + 1, min(position + 40, len(self._blocks))):
            if not is_beneath(self._blocks[later], block):
                break
            stands_alone = self._verdicts[later].follows_up < 0.5 and later not in self._probes
            beneath += self._chosen[later] and stands_alone
        return beneath < 2 or (is_usual and self._verdicts[position].sets_up > 0.5)

    def _owns(self, asked: int, position: int) -> bool:
        """Whether the block belongs to the last question, whatever it says."""
        question, block, layout = self._blocks[asked], self._blocks[position], self._layout
        if self._is_bare or layout.looks[asked] == layout.looks[position]:
            return False
        if question.kind is block.kind is Kind.ITEM and question.depth == block.depth:
            return question.marker != block.marker and is_beneath(block, question)
        return is_beneath(block, question) and not (
            question.cell != block.cell and self._is_beside(position)
        )

    def _is_beside(self, position: int) -> bool:
        """Whether a later cell of the row holds a question of its own."""
        block = self._blocks[position]
        is_numbered = block.marker in ("1", "Q") and self._layout.is_usual(position)
        return is_numbered and self._verdicts[position].follows_up < 0.2

    def _is_title(self, position: int) -> bool:
        """Whether it names a section. In Word and PDF, a short line over questions does."""
        block, verdict = self._blocks[position], self._verdicts[position]
        if block.kind is Kind.HEADING:
            return True
        if not verdict.end or len(block.text.split()) > _LONGEST_LABEL or block.text[-1] in ".?!":
            return False
        following = position + 1
        if following == len(self._blocks) or PROBE_LABEL.match(block.text):
            return False
        if block.cell and (block.cell.column or not block.cell.row and block.bold):
            return False
        stands_out = block.bold >= len(block.text) or block.text.isupper()
        leads = self._chosen[following] and following not in self._probes
        if block.kind is Kind.ITEM:
            leads &= is_beneath(self._blocks[following], block)
        return any(map(str.isalpha, block.text)) and verdict.advises < 0.8 and (stands_out or leads)

    def _fill(self, found: Found, position: int) -> int:
        """Give it its text, with its set-up and its code. Returns the position after these."""
        block, verdict = self._blocks[position], self._verdicts[position]
        end = len(block.text) if self._is_bare else verdict.end
        text, rest = block.text[:end].strip(), block.text[end:].strip()
        if "?" in text and not self._is_bare:
            text = text[: len(text) - len(_DECORATION.match(text[::-1])[0])]  # type: ignore[index]
        if rest:
            label = ANSWER_LABEL.match(rest)
            found.answer.append(rest[label.end() if label else 0 :])
        is_unasked = verdict.sets_up > 0.5 > verdict.asks and not self._is_bare
        position += 1
        while position < len(self._blocks) and not rest:
            following = self._blocks[position]
            if following.kind is Kind.CODE:
                is_inside = block.kind is Kind.ITEM and following.depth >= block.depth
                if not (_POINTS_AT_CODE.search(text) or (is_inside and is_unasked)):
                    break
                text, rest = f"{text}\n{following.text}", "" if is_unasked else "taken"
            elif (
                is_unasked and self._verdicts[position].asks > 0.5 and is_beneath(following, block)
            ):
                text, is_unasked = f"{text} {following.text}", False
            else:
                break
            position += 1
        found.question = text
        return position
