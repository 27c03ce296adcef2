import json
import shutil
from pathlib import Path

import featurizers

QUESTIONS = ["Where is my parcel?", "Why was my card charged twice?", "reset password", "?"]
SCRIPT = """
import json, sys
sys.path.insert(0, ".")
from interview_qa import Categorizer
from featurizers.templates import FeatureSpec, TEMPLATE_NAMES
from featurizers.vectorizer import count
model, questions = Categorizer.load(sys.argv[1]), sys.argv[2:]
print(json.dumps({
    "predictions": [p.to_dict() for p in model.predictions(questions)],
    "features": list(map(model.featurize, questions)),
    "new": count(questions[:1], model.vectorizer.tokenizer, FeatureSpec()).names,
}))
"""


def insert_before(path, anchor, line):
    source = Path(path).read_text()
    assert source.count(anchor) == 1
    Path(path).write_text(source.replace(anchor, line + anchor))


def test_adding_a_template_leaves_saved_models_as_they_were(small, python):
    """The steps are those of docs/speed.md, taken in a copy of the package."""
    shutil.copytree(
        Path(featurizers.__file__).parent,
        "featurizers",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    insert_before("featurizers/templates.py", "\nMEANINGS =", 'SECOND = _add("second", "word 2")\n')
    insert_before("featurizers/words/question_form.py", "    SHAPE_SEEN,\n", "    SECOND,\n")
    insert_before(
        "featurizers/words/question_form.py",
        "    n = emit_one(found, n, WH_WORD",
        "    n = emit_one(found, n, SECOND, _part_at(tokens, 1, len(tokens), whole(END)))\n",
    )
    after = json.loads(python(SCRIPT, small.save("before"), *QUESTIONS))
    assert "second=is" in after["new"]
    assert after["predictions"] == [p.to_dict() for p in small.predictions(QUESTIONS)]
    assert after["features"] == list(map(small.featurize, QUESTIONS))
