"""Categorizers in older formats, as today's. Each function takes one step."""

from typing import Any

import numpy as np

from featurizers.engine.sparse_rows import SparseRows
from interview_qa.storage.arrays import packed_rows
from interview_qa.storage.container import Arrays, Upgrade, checked


def _from_format_1(old: Any, arrays: Arrays) -> tuple[Any, Arrays]:
    """Format 1 left its features and stages unsaid. This is what they were."""
    form = "opening wh wh_next wh_length frame phrase lead head head_stem after_head outline shape"
    weights = {"word": 1, "chars": 1, "pair": 0.7, "near": 1} | dict.fromkeys(form.split(), 0.22)
    sizes = dict(zip(weights, old["template_sizes"], strict=True))
    if not sizes["near"]:
        del weights["near"], sizes["near"]
    has_off_topic = old["record"]["n_off_topic"] > 0
    shape = 1 + sum(sizes.values()), len(old["categories"]) + has_off_topic

    new, stages = dict(arrays), []
    for number, calibration in enumerate(old["calibrations"]):
        stage, size = f"stage{number}", shape[0] * shape[1]
        mask = checked(arrays, f"{stage}.text_mask", np.uint8, (size + 7) // 8)
        rows, columns = np.divmod(np.flatnonzero(np.unpackbits(mask, count=size)), shape[1])
        bounds = np.searchsorted(rows, np.arange(shape[0] + 1))
        text = SparseRows(bounds, columns, arrays[f"{stage}.text"], shape[1])
        new |= packed_rows(f"{stage}.text", text)
        new[f"{stage}.landmarks"] = arrays["centroids"] if number else np.zeros((0, 0), "f4")
        blocks = ["custom"] * bool(old["featurizers"]) + ["embedding"] * number
        stages.append({"blocks": blocks, "calibration": calibration})

    spec = {"weights": weights, "group_lengths": (1, 0.8), "ngram_sizes": (3, 4)}
    return old | {
        "categories": {"names": old["categories"], "has_off_topic": has_off_topic},
        "features": spec | {"placeholders": False},
        "template_sizes": sizes,
        "encoder": old["encoder"] and {"source": old["encoder"]},
        "stages": stages,
        "decision": "one",
    }, new


UPGRADES: dict[int, Upgrade] = {1: _from_format_1}
