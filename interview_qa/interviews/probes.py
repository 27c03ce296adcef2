"""The follow-ups that a guide labels as such."""

import re
from collections.abc import Iterator, Sequence

from corpora.blocks import Block
from interview_qa.interviews.asking import Verdict

PROBE_LABEL = re.compile(
    r"\W*(?:(?:possible|suggested|optional|additional|further|sample) )?"
    r"(?:follow.?ups?|prob(?:es?|ing)|prompts?)\b[^:?.]{0,30}(?::\s*|$)",
    re.IGNORECASE,
)
_LOOK_BACK = 8  # blocks


def probes_among(
    blocks: Sequence[Block], verdicts: Sequence[Verdict], looks: Sequence[int]
) -> set[int]:
    """The positions of the blocks that carry a label such as "Probe:", or stand under one."""
    found: set[int] = set()
    for position, block in enumerate(blocks):
        if not (label := PROBE_LABEL.match(block.text)):
            continue
        before = range(position - 1, max(position - _LOOK_BACK, 0) - 1, -1)
        asked = next((n for n in before if verdicts[n].asks > 0.5 and n not in found), None)
        if block.cell and block.cell.column and not block.cell.row:
            found.update(_column_under(blocks, position))
        elif asked is None:
            continue  # nothing is followed up, so these are the questions themselves
        elif label.end() < len(block.text):
            found.update([position] * (not PROBE_LABEL.match(blocks[asked].text)))
        else:
            for later in range(position + 1, len(blocks)):
                # Where they look like the questions, they end at one that stands on its own.
                is_new = looks[later] == looks[asked] and verdicts[later].follows_up < 0.2
                if looks[later] != looks[position + 1] or (is_new and later > position + 1):
                    break
                if PROBE_LABEL.match(blocks[later].text):
                    break
                found.add(later)
    return found


def _column_under(blocks: Sequence[Block], header: int) -> Iterator[int]:
    top = blocks[header].cell
    for position in range(header, len(blocks)):
        cell = blocks[position].cell
        if not (cell and top and cell.table == top.table):
            return
        if cell.column == top.column:
            yield position
