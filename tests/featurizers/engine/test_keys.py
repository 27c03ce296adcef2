import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from featurizers.engine.keys import build_table, look_up


@given(st.sets(st.integers(-(2**63), 2**63 - 1) | st.integers(0, 50), max_size=60))
def test_a_table_finds_its_keys_and_no_others(keys):
    present = np.array(sorted(keys - {7}), np.int64)
    table = build_table(present, np.arange(1, len(present) + 1))
    with np.errstate(over="ignore"):
        found = [look_up(table, key) for key in [np.int64(7), *present]]
    assert found == list(range(len(present) + 1))
