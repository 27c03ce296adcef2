from pathlib import Path

import pandas as pd
import pytest

from interview_qa import CorpusError
from interview_qa.files.descriptions import read_descriptions

EXPECTED = {
    "teamwork": "sharing, and helping",
    "no": "",
    "conflict": "rows",
}
FILES = {
    "a.txt": "teamwork: sharing, and helping\n\nno\nconflict - rows\n",
    "a.md": "# Ours\n- **teamwork**: sharing, and helping\n- no\n- conflict: rows",
    "a.yml": "teamwork: sharing, and helping\nno:\nconflict: rows\n",
    "a.json": '{\n\t"teamwork": "sharing, and helping", "no": null, "conflict": "rows"}',
    "a.csv": 'Name,Description\nteamwork,"sharing, and helping"\nno,\nconflict,rows\n',
    "b.csv": "teamwork;sharing, and helping\nno;\nconflict;rows\n",
}


@pytest.mark.parametrize("name", FILES)
def test_each_way_of_writing_them_reads_alike(name):
    Path(name).write_text(FILES[name])
    assert read_descriptions(name) == EXPECTED


@pytest.mark.parametrize("name", ["a.xlsx", "a.json"])
def test_a_table_may_have_the_description_first(name):
    table = pd.DataFrame({"description": EXPECTED.values(), "competency": EXPECTED.keys()})
    table.to_excel(name, index=False) if name == "a.xlsx" else table.to_json(name, orient="records")
    assert read_descriptions(name) == EXPECTED


@pytest.mark.parametrize("text", ["a: [b, {c: d}]", "a: [", "", None])
def test_anything_else_is_refused(text):
    if text is not None:
        Path("a.yml").write_text(text)
    with pytest.raises(CorpusError, match=r"a\.yml"):
        read_descriptions("a.yml")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "id,Label,Definition\n1,teamwork,working with others\n2,planning,"),
        ("a.yml", "categories:\n  teamwork: working with others\n  planning:"),
    ],
)
def test_an_id_or_a_wrapper_describes_nothing(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    assert read_descriptions(path) == {"teamwork": "working with others", "planning": ""}
