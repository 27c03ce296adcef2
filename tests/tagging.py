"""A small multi-label model, for the tests of everything that passes its labels on."""

from functools import cache
from itertools import product

from interview_qa import Categorizer

BOTH = "My parcel is late and my invoice is wrong"  # billing and delivery


@cache
def tagger():
    topics = {"delivery": "parcel", "billing": "invoice", "account": "password"}
    faults = ["is late", "is wrong", "is missing", "has changed", "never came", "looks odd"]
    parts = [(f"my {noun} {fault}", name) for name, noun in topics.items() for fault in faults]
    rows = [(text, [name]) for text, name in parts]
    rows += [(f"{a} and {b}", [x, y]) for (a, x), (b, y) in product(parts, parts[::4]) if x != y]
    return Categorizer.train(*zip(*rows, strict=True))
