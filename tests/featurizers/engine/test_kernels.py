import json

SCRIPT = """
import json, sys
from featurizers.vectorizer import expect_short_run
from interview_qa import Categorizer
expect_short_run()
predictions = Categorizer.load().predictions(json.load(sys.stdin))
heavy = {"numba", "scipy", "spacy"} & set(sys.modules)
print(json.dumps([[p.to_dict() for p in predictions], sorted(heavy)]))
"""


def test_a_small_job_gets_the_compiled_results_without_numba_scipy_or_spacy(
    built_in, interview, python
):
    odd = ["Résumé — C++/CLI (v2.0)?", "Good. Are you pregnant, or not?", "Call 555 867 5309", "?"]
    questions = [*interview["question"].sample(300, random_state=0), *odd]
    found, heavy = json.loads(python(SCRIPT, input=json.dumps(questions)))
    assert found == [prediction.to_dict() for prediction in built_in.predictions(questions)]
    assert heavy == []
