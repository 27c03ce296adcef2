"""Where labelling tools put the labels that people chose."""

from dataclasses import replace
from typing import Any

from corpora.cells import nested_field
from corpora.columns import CATEGORY, distinct_names
from corpora.table import Table, values_of

# What Label Studio's CSV and short JSON exports add to a task's own fields.
_BOOKKEEPING = {
    "id",
    "annotator",
    "annotation_id",
    "created_at",
    "updated_at",
    "lead_time",
    "agreement",
}


def with_chosen_labels(table: Table) -> Table:
    """The table with its category column settled, if it is Prodigy's or Label Studio's export."""
    header = table.header
    if {"accept", "answer"} <= set(header):
        return _with_categories(table, [header.index("accept")])
    if {"annotation_id", "annotator"} <= set(header) and not CATEGORY.matches(header, None):
        taken = {
            *table.guessed["question"],
            *(i for i, n in enumerate(header) if n in _BOOKKEEPING),
        }
        return _with_categories(table, [i for i in range(len(header)) if i not in taken])
    if "annotations" not in header:
        return table
    chosen = list(map(_choices, values_of(table.columns[header.index("annotations")])))
    controls = list(dict.fromkeys(name for choices in chosen for name in choices))
    if not controls:
        return table
    columns = [[choices.get(name) for choices in chosen] for name in controls]
    names = distinct_names(controls, header)
    table = replace(table, header=header + names, columns=table.columns + columns)
    table = replace(table, guess="categories from the annotations")
    usual = CATEGORY.matches(controls, None) or range(len(controls))
    return _with_categories(table, [len(header) + i for i in usual])


def _with_categories(table: Table, positions: list[int]) -> Table:
    return replace(table, guessed={**table.guessed, CATEGORY.noun: positions})


def _choices(annotations: Any) -> dict[str, list[Any]]:
    """What was chosen in each of a task's controls: in the ground truth, or else most recently."""
    done = [a for a in _objects(annotations) if not a.get("was_cancelled") and a.get("result")]
    final = [annotation for annotation in done if annotation.get("ground_truth")] or done
    found = {}
    for result in _objects(final[-1]["result"]) if final else []:
        branches = nested_field(result, "value.taxonomy")
        leaves = (
            [branch[-1] for branch in branches if branch and isinstance(branch, list)]
            if isinstance(branches, list)
            else []
        )
        if labels := nested_field(result, "value.choices") or leaves:
            found[str(result.get("from_name", "category"))] = labels
    return found


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
