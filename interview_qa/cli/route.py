import atexit
import gc
import os
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from importlib import util
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.outcome import CHECK_FAILED
from interview_qa.cli.reading import (
    check_standard_output,
    place,
    questions_or_files,
    tell_account,
)
from interview_qa.cli.terminal import on_terminal, print_json, print_rows, printable, say, tell
from interview_qa.errors import InputError
from interview_qa.inputs import all_cores

if TYPE_CHECKING:
    from interview_qa.prediction import Prediction
    from interview_qa.routing.router import Router


@o.reads_files(labels=False)
def route(
    questions: o.Questions = None,
    inputs: o.Inputs = None,
    model: o.Model = None,
    answers: o.Answers = None,
    handlers: o.Handlers = None,
    json: o.Json = False,
    threshold: o.Threshold = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Give up on a handler that takes longer.")
    ] = None,
    context: o.Context = True,
    group_by: o.GroupBy = None,
    asked_by: o.AskedBy = None,
    show_passed_over: o.ShowPassedOver = False,
    threads: o.Threads = None,
    answer_column: o.AnswerColumn = None,
    *,
    reading: ReadOptions,
) -> None:
    """Hand each question to its category's handler.

    The built-in handlers say what the question probes and how to answer it. The options for
    reading apply to the -i files, or if there are none, to the --answers file.
    """
    from interview_qa.files.account import Account

    typed, sources = questions_or_files(questions, inputs)
    check_standard_output(sources)
    given = {name: value for name, value in vars(reading).items() if value and not sources}
    with redirect_stdout(sys.stderr):  # whatever the user's code prints is no result
        router = build_router(
            model, threshold, answers, handlers, answer_column=answer_column, **given
        )
    router, account = router if timeout is None else router.with_timeout(timeout), Account()
    steps: Iterable[tuple[dict[str, Any], list[Prediction]]]
    if typed and not group_by:  # without the wait for pandas
        steps = [({}, [router.categorizer.classify(q, asked_by=asked_by) for q in typed])]
    else:
        from interview_qa.files.batches import Asking, read_batches, typed_batches
        from interview_qa.files.routing import predictions_to_route

        threads = threads or all_cores()
        asking = Asking(context=context, group_by=group_by, asked_by=asked_by, threads=threads)
        batches = (
            read_batches(sources, reading, account) if sources else typed_batches(typed, account)
        )
        steps = predictions_to_route(router, batches, asking)
    n_routed, n_failed = _route(router, steps, json)
    tell_account(account, show_passed_over)
    if n_failed:
        tell(f"A handler failed on {n_failed:,} of {n_routed:,} questions.")
        raise Exit(CHECK_FAILED)


def _route(
    router: "Router", steps: Iterable[tuple[dict[str, Any], list["Prediction"]]], json: bool
) -> tuple[int, int]:
    """Print the replies as they come. Gives the number of questions, and of failures."""
    from corpora.cells import cell_text
    from interview_qa.routing.replies import reply_record

    n_routed = n_failed = 0
    for origin, predictions in steps:
        with redirect_stdout(sys.stderr):
            replies = router.dispatch(predictions)
            records = [origin | record for record in map(reply_record, predictions, replies)]
        if json:
            for record in records:
                print_json(record)
        elif on_terminal():
            for record, reply in zip(records, replies, strict=True):
                _print_reply(record, getattr(reply, "matched_question", None))
        else:
            names = [name for name in records[0] if name != "reply"]
            if not n_routed:
                print_rows([["reply" if name == "text" else name for name in names]])
            print_rows([cell_text(record[name]) for name in names] for record in records)
        n_routed += len(records)
        n_failed += sum(record["error"] is not None for record in records)
    return n_routed, n_failed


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
    sys.modules.pop(name, None)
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
    names = ", ".join(record.get("predicted_categories") or [record["predicted_category"] or ""])
    verdict = f"abstained: {reason}" if reason else f"{names}, {record['confidence']:.0%}"
    Console().print(
        Text.assemble(
            (printable(record["question"]), "bold"),
            "  ",
            (printable(verdict), "yellow" if reason else "cyan"),
            (printable(f"  {place(record.get('source'), record.get('sheet'))}".rstrip()), "dim"),
        )
    )
    if matched:
        say(f'As for "{matched}":', indent="  ")
    failure = [f"The handler failed. {record['error']}"] if record["error"] else []
    for line in [*record["text"].splitlines(), *failure]:
        say(line, indent="  ")
    say()
