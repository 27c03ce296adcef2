import atexit
import gc
import os
import sys
from contextlib import redirect_stdout
from importlib import util
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer import Exit

from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.outcome import CHECK_FAILED
from interview_qa.cli.terminal import on_terminal, print_json, print_table, printable, say, tell
from interview_qa.errors import InputError

if TYPE_CHECKING:
    from interview_qa.routing.router import Router

_COLUMNS = ("question", "predicted_category", "confidence", "abstain_reason", "text", "error")


def route(
    questions: o.Questions = None,
    source: o.Input = None,
    model: o.Model = None,
    answers: o.Answers = None,
    handlers: o.Handlers = None,
    json: o.Json = False,
    threshold: o.Threshold = None,
    question_column: o.QuestionColumn = None,
    answer_column: o.AnswerColumn = None,
    sheet: o.Sheet = None,
    encoding: o.Encoding = None,
) -> None:
    """Hand each question to its category's handler.

    The built-in handlers say what the question probes and how to answer it. The options for
    reading apply to the -i file, or if there is none, to the --answers file.
    """
    from interview_qa.routing.replies import reply_record

    source = o.question_source(questions, source)
    reading = {"question_column": question_column, "sheet": sheet, "encoding": encoding}
    for_bank = {"answer_column": answer_column} | (reading if source is None else {})
    with redirect_stdout(sys.stderr):  # whatever the user's code prints is no result
        router = build_router(model, threshold, answers, handlers, **for_bank)
    if source is None:
        predictions = list(map(router.categorizer.classify, questions or []))
    else:
        from corpora.reader import read_table

        predictions = router.categorizer.predictions(
            read_table(source, ReadOptions(**reading)).questions()
        )
    with redirect_stdout(sys.stderr):
        replies = router.dispatch(predictions)
    records = list(map(reply_record, predictions, replies))
    if json:
        for record in records:
            print_json(record)
    elif on_terminal():
        for record, reply in zip(records, replies, strict=True):
            _print_reply(record, getattr(reply, "matched_question", None))
    else:
        header = [name.replace("text", "reply") for name in _COLUMNS]
        print_table(header, ([record[name] for name in _COLUMNS] for record in records))
    if n_failed := sum(record["error"] is not None for record in records):
        tell(f"A handler failed on {n_failed:,} of {len(records):,} questions.")
        raise Exit(CHECK_FAILED)


def build_router(
    model: str | None,
    threshold: float | None,
    answers: str | None,
    handlers: str | None,
    **for_bank: Any,
) -> "Router":
    from interview_qa.routing.answers import AnswerBank, answering_router
    from interview_qa.routing.guidance import guidance_router

    if answers is not None and handlers is not None:
        raise InputError("Use either --answers or --handlers, not both.")
    if handlers is None:
        categorizer = o.load_model(model, threshold)
        if answers is None:
            return guidance_router(categorizer)
        return answering_router(AnswerBank.read(categorizer, answers, **for_bank))
    router = _import_router(handlers)
    categorizer = router.categorizer if model is None else o.load_model(model)
    router = router.with_categorizer(
        categorizer if threshold is None else categorizer.with_threshold(threshold)
    )
    router.check()
    return router


def _import_router(reference: str) -> "Router":
    from interview_qa.routing.router import Router

    module, _, name = reference.rpartition(":")
    if not (module and name):
        raise InputError(f"Expected MODULE:ROUTER, such as bot:router, but got {reference!r}.")
    is_file = module.endswith(".py")
    if is_file and not Path(module).is_file():
        raise InputError(f"{module}: there is no such file.")
    atexit.unregister(gc.freeze)  # the user's code may count on its files being closed at exit
    sys.path.insert(0, os.fspath(Path(module).parent.resolve() if is_file else Path.cwd()))
    try:
        router = getattr(_run_module(module, is_file), name)
    except (Exception, SystemExit) as error:  # the user's code may raise anything
        raise InputError(f"Cannot load {reference}: {type(error).__name__}: {error}") from error
    if not isinstance(router, Router):
        raise InputError(f"{reference} is a {type(router).__name__}, not a Router.")
    return router


def _run_module(name: str, is_file: bool) -> object:
    """Afresh each time, so that a service takes up the module's retrained model."""
    spec = util.spec_from_file_location(Path(name).stem, name) if is_file else util.find_spec(name)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError(f"No module named {name!r}")
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _print_reply(record: dict[str, Any], matched: str | None) -> None:
    from rich.console import Console
    from rich.text import Text

    reason = record["abstain_reason"]
    verdict = (
        f"abstained: {reason}"
        if reason
        else f"{record['predicted_category']}, {record['confidence']:.0%}"
    )
    question = (printable(record["question"]), "bold")
    Console().print(
        Text.assemble(question, "  ", (printable(verdict), "yellow" if reason else "cyan"))
    )
    text = f"The handler failed. {record['error']}" if record["error"] else record["text"]
    if matched:
        say(f'As for "{matched}":', indent="  ")
    for line in text.splitlines():
        say(line, indent="  ")
    say()
