"""Sort questions into categories, and route each to that category's handler."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Each name is imported on first use, so that importing the package costs nothing.
_EXPORTS = {
    "corpora.errors": ["CorpusError", "CorpusWarning"],
    "corpora.reader": ["read_corpus"],
    "featurizers.errors": ["FeaturizerError", "TokenizerWarning"],
    ".answers": ["Answer", "AnswerBank", "answering_router"],
    ".categorizer": ["Categorizer"],
    ".errors": ["DataWarning", "InputError", "MissingExtraError", "ModelError", "RouterError"],
    ".evaluation.algorithms": ["FixedModelAlgo", "PerceptronAlgo", "SklearnAlgo"],
    ".evaluation.audit": ["Audit", "audit"],
    ".evaluation.comparison": ["Comparison", "compare"],
    ".evaluation.protocol": ["LearningAlgo", "Task", "View", "question_task"],
    ".evaluation.report": ["Report"],
    ".evaluation.runs": ["cross_validate", "evaluate"],
    ".evaluation.views": ["HoldOut", "KFold", "LearningCurve", "TrainTest"],
    ".explanation": ["Contribution", "Explanation"],
    ".files": ["classify_file"],
    ".guidance": ["Guidance", "guidance_router"],
    ".integrations.dask": ["classify_dask"],
    ".integrations.sklearn": ["QuestionClassifier"],
    ".multiclass": ["MultiClassPerceptron"],
    ".prediction": ["Prediction"],
    ".router": ["HandlerFailure", "Router"],
    ".service.app": ["create_app"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
_NEED_EXTRAS = {"QuestionClassifier", "classify_dask", "create_app"}

if TYPE_CHECKING:
    from corpora.errors import CorpusError as CorpusError
    from corpora.errors import CorpusWarning as CorpusWarning
    from corpora.reader import read_corpus as read_corpus
    from featurizers.errors import FeaturizerError as FeaturizerError
    from featurizers.errors import TokenizerWarning as TokenizerWarning
    from interview_qa.answers import Answer as Answer
    from interview_qa.answers import AnswerBank as AnswerBank
    from interview_qa.answers import answering_router as answering_router
    from interview_qa.categorizer import Categorizer as Categorizer
    from interview_qa.errors import DataWarning as DataWarning
    from interview_qa.errors import InputError as InputError
    from interview_qa.errors import MissingExtraError as MissingExtraError
    from interview_qa.errors import ModelError as ModelError
    from interview_qa.errors import RouterError as RouterError
    from interview_qa.evaluation.algorithms import FixedModelAlgo as FixedModelAlgo
    from interview_qa.evaluation.algorithms import PerceptronAlgo as PerceptronAlgo
    from interview_qa.evaluation.algorithms import SklearnAlgo as SklearnAlgo
    from interview_qa.evaluation.audit import Audit as Audit
    from interview_qa.evaluation.audit import audit as audit
    from interview_qa.evaluation.comparison import Comparison as Comparison
    from interview_qa.evaluation.comparison import compare as compare
    from interview_qa.evaluation.protocol import LearningAlgo as LearningAlgo
    from interview_qa.evaluation.protocol import Task as Task
    from interview_qa.evaluation.protocol import View as View
    from interview_qa.evaluation.protocol import question_task as question_task
    from interview_qa.evaluation.report import Report as Report
    from interview_qa.evaluation.runs import cross_validate as cross_validate
    from interview_qa.evaluation.runs import evaluate as evaluate
    from interview_qa.evaluation.views import HoldOut as HoldOut
    from interview_qa.evaluation.views import KFold as KFold
    from interview_qa.evaluation.views import LearningCurve as LearningCurve
    from interview_qa.evaluation.views import TrainTest as TrainTest
    from interview_qa.explanation import Contribution as Contribution
    from interview_qa.explanation import Explanation as Explanation
    from interview_qa.files import classify_file as classify_file
    from interview_qa.guidance import Guidance as Guidance
    from interview_qa.guidance import guidance_router as guidance_router
    from interview_qa.integrations.dask import classify_dask as classify_dask
    from interview_qa.integrations.sklearn import QuestionClassifier as QuestionClassifier
    from interview_qa.multiclass import MultiClassPerceptron as MultiClassPerceptron
    from interview_qa.prediction import Prediction as Prediction
    from interview_qa.router import HandlerFailure as HandlerFailure
    from interview_qa.router import Router as Router
    from interview_qa.service.app import create_app as create_app
else:
    __all__ = sorted(_HOMES.keys() - _NEED_EXTRAS)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__
