from importlib import metadata

import interview_qa


def test_every_export_exists():
    assert all(getattr(interview_qa, name).__name__ == name for name in dir(interview_qa))


def test_the_version(cli):
    assert cli("--version").stdout == f"interview-qa {metadata.version('interview-qa')}\n"


def test_importing_and_help_load_nothing_heavy(python):
    code = """
import sys
from interview_qa.cli import app
app(["--help"], standalone_mode=False)
assert not {"spacy", "numba", "pandas", "numpy"} & set(sys.modules)
"""
    assert "classify" in python(code)
