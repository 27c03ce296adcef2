"""Run the docs' Python blocks, and the interview-qa commands in their sh blocks, page by page."""

import re
import runpy
import shlex
import shutil

import pytest

from tests.conftest import EXAMPLES, ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^(```python|interview-qa [^[]*)$", re.MULTILINE)


@pytest.mark.filterwarnings("ignore::interview_qa.DataWarning")
@pytest.mark.parametrize(
    "path",
    [path for path in PAGES if EXAMPLE.search(path.read_text("utf-8"))],
    ids=lambda path: path.name,
)
def test_examples_run(path, cli):
    shutil.copytree(EXAMPLES, "examples")
    names = {"__name__": "docs"}
    for language, code in BLOCK.findall(path.read_text("utf-8")):
        if language == "python":
            exec(code, names)
            continue
        for line in code.splitlines():
            if line.startswith("interview-qa ") and " serve" not in line:
                cli(*shlex.split(line, comments=True)[1:], status=int("# exits with 1" in line))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text("utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_reference_is_up_to_date():
    """If this fails, run `make reference`."""
    maker = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))
    assert maker["PAGE"].read_text("utf-8") == maker["reference"]()
