"""The factory behind `nlp.add_pipe("interview_qa")`.

spaCy imports this module whenever anyone builds a pipeline, so it imports nothing more until used.
"""

from typing import Any

from spacy.language import Language


@Language.factory("interview_qa", default_config={"model": "interview"}, assigns=["doc.cats"])
def make_component(nlp: Language, name: str, model: str) -> Any:
    from interview_qa.integrations.spacy_component import QuestionComponent

    return QuestionComponent(model)
