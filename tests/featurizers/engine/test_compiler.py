import os
from pathlib import Path

import pytest

SCRIPT = """
import logging, sys
from featurizers.engine.kernels import expect_work
from featurizers.engine.numbering import Numbering
logging.basicConfig(stream=sys.stdout, format="%(message)s")
expect_work()
print(Numbering().add(b"a b a "))
"""


@pytest.fixture
def run(python, tmp_path):
    def compiled(before=""):
        output = python(before + SCRIPT, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})
        assert output.endswith("[1 2 1]\n")
        return "Compiling" in output

    return compiled


def test_a_damaged_cache_costs_one_compilation(run):
    assert run()
    for pattern, size in (("*.nbi", 0), ("*.nbc", 100)):
        (path,) = Path().rglob(pattern)
        path.write_bytes(path.read_bytes()[:size])
        assert run()
    assert not run()


def test_a_cache_that_cannot_be_written_is_done_without(run):
    pytest.importorskip("resource")
    assert run("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))")
