"""The questions of a guide or a bank, each with its section and the text beneath it."""

import re
from collections.abc import Sequence

from corpora.blocks import Block, Document, Kind
from interview_qa.interviews.asking import ANSWER_LABEL, Verdict, verdicts_on
from interview_qa.interviews.found import Findings, Found
from interview_qa.interviews.layout import Layout, is_beneath
from interview_qa.interviews.probes import PROBE_LABEL, probes_among

# Stars and pictures that rate a question.
_DECORATION = re.compile("[ \u200d\ufe0f\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]{1,20}$")
_POINTS_AT_CODE = re.compile(r"\b(?:this|these|following|below|here|output)\b|:$", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:q|question) ?#?\d*\W*", re.IGNORECASE)
_LONGEST_TITLE = 8  # words
_LOOK_AHEAD = 40  # blocks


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
        self._chosen, self._probes = (
            layout.questions(),
            probes_among(blocks, verdicts, layout.looks),
        )

    def findings(self) -> Findings:
        questions: list[Found] = []
        passed_over: list[Block] = []
        section, position = "", 0
        asked: int | None = None  # the position of the question that is being answered
        is_owned = False  # every block since that question has stood beneath it
        while position < len(self._blocks):
            block = self._blocks[position]
            is_owned = is_owned and asked is not None and self._owns(asked, position)
            if not is_owned and self._is_question(position):
                questions.append(Found("", block.number, block.place, section))
                asked, is_owned, position = position, True, self._fill(questions[-1], position)
                continue
            if not is_owned and self._is_title(position):
                section = section if _NUMBERED.fullmatch(block.text) else block.text.rstrip(":")
                asked = None
            elif asked is not None and _opens_a_row(block, self._blocks[asked]):
                asked = None
            elif asked is not None and not block.pointer:
                self._add(questions[-1], position)
            passed_over.append(block)
            position += 1
        return Findings(questions, passed_over)

    def _is_question(self, position: int) -> bool:
        """A block that asks is still only a lead-in if the usual questions stand beneath it."""
        block, verdict = self._blocks[position], self._verdicts[position]
        if not self._chosen[position] or position in self._probes:
            return False
        if self._layout.is_bare_list:
            return True
        is_usual = self._layout.is_usual(position) or block.kind is Kind.ITEM
        if is_usual and verdict.asks + verdict.sets_up > 0.5 and not block.text.endswith(":"):
            return True
        beneath = 0
        for later in range(position + 1, min(position + _LOOK_AHEAD, len(self._blocks))):
            if not is_beneath(self._blocks[later], block):
                break
            stands_alone = self._verdicts[later].follows_up < 0.5 and later not in self._probes
            beneath += self._chosen[later] and stands_alone
        return beneath < 2

    def _owns(self, asked: int, position: int) -> bool:
        """Whether the block belongs to the last question, whatever it says."""
        question, block, layout = self._blocks[asked], self._blocks[position], self._layout
        if layout.is_bare_list or not is_beneath(block, question):
            return False
        if question.kind is block.kind is Kind.ITEM and question.cell == block.cell:
            return question.depth < block.depth or question.marker != block.marker
        # A numbered list may run on in the next cell, or under a heading of the wrong level.
        runs_on = (
            block.marker == question.marker != "-" and block.marker and layout.is_usual(position)
        )
        return not runs_on

    def _is_title(self, position: int) -> bool:
        """Whether it names a section. A short line does, if it stands out or over questions."""
        block, verdict, following = self._blocks[position], self._verdicts[position], position + 1
        if block.kind is Kind.HEADING:
            return True
        is_short = block.text.count(" ") < _LONGEST_TITLE and block.text[-1] not in ".?!_"
        is_in_grid = block.cell and (block.cell.column or (block.bold and not block.cell.row))
        if not (is_short and verdict.end and following < len(self._blocks)) or is_in_grid:
            return False
        if verdict.advises > 0.8 or PROBE_LABEL.match(block.text) or block.text.isdigit():
            return False
        leads = self._chosen[following] and following not in self._probes
        if block.kind is Kind.ITEM:
            return leads and is_beneath(self._blocks[following], block)
        is_set_off = block.text.endswith(":") or block.cell or block.text.istitle()
        return block.bold >= len(block.text) or block.text.isupper() or (leads and bool(is_set_off))

    def _fill(self, found: Found, position: int) -> int:
        """Give it its text, with its set-up and its code. Returns the position after these."""
        block, verdict = self._blocks[position], self._verdicts[position]
        is_whole = self._layout.is_bare_list and not (block.bold and verdict.asks > 0.5)
        end = len(block.text) if is_whole else verdict.end
        text, rest = block.text[:end].strip(), block.text[end:].strip()
        found.question = text if is_whole else _undecorated(text)
        if rest:
            found.answer.append(_unlabelled(rest, ANSWER_LABEL))
            return position + 1
        is_unasked = verdict.sets_up > 0.5 > verdict.asks and not is_whole
        wants_code = _POINTS_AT_CODE.search(text) is not None
        for later in range(position + 1, len(self._blocks)):
            following = self._blocks[later]
            if following.kind is Kind.CODE and (wants_code or is_unasked or is_whole):
                found.question, wants_code = f"{found.question}\n{following.text}", False
            elif is_unasked and self._verdicts[later].asks > 0.5 and is_beneath(following, block):
                found.question, is_unasked = f"{found.question} {following.text}", False
            else:
                return later
        return len(self._blocks)

    def _add(self, found: Found, position: int) -> None:
        """Put a block that stands under the question with its probes or with its answer."""
        text, verdict = self._blocks[position].text, self._verdicts[position]
        is_asked = verdict.end and verdict.advises < 0.5 and text.endswith("?")
        if is_asked or (position in self._probes and verdict.asks + verdict.follows_up > 0.5):
            found.probes.append(_unlabelled(text, PROBE_LABEL))
        elif not PROBE_LABEL.fullmatch(text) and (text := _unlabelled(text, ANSWER_LABEL)):
            found.answer.append(text)


def _opens_a_row(block: Block, question: Block) -> bool:
    """Whether a table has moved on from the question's row, to cells before the next question."""
    here, there = block.cell, question.cell
    return bool(here and there and here[:2] != there[:2] and here.column < there.column)


def _undecorated(text: str) -> str:
    return text if text.isascii() else _DECORATION.sub("", text) or text


def _unlabelled(text: str, label: re.Pattern[str]) -> str:
    return text[match.end() :] if (match := label.match(text)) else text
