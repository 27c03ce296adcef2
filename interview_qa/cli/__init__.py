"""The interview-qa command. Its modules import anything heavy only when a command runs."""

import atexit
import gc
from collections.abc import Callable
from typing import Annotated, Any

import typer

from interview_qa.cli.audit import audit
from interview_qa.cli.classify import classify
from interview_qa.cli.evaluate import evaluate
from interview_qa.cli.explain import explain
from interview_qa.cli.outcome import PlainCommand
from interview_qa.cli.review import review
from interview_qa.cli.route import route
from interview_qa.cli.serve import serve
from interview_qa.cli.summarize import summarize
from interview_qa.cli.train import train


class _Command(PlainCommand):
    def invoke(self, ctx: Any) -> Any:
        from featurizers.engine.kernels import expect_short_run

        expect_short_run()  # the commands that train or serve overrule this
        return super().invoke(ctx)


app = typer.Typer(
    help="Sort questions into categories, and route each to that category's handler.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS: list[Callable[..., None]] = [
    classify,
    summarize,
    route,
    train,
    evaluate,
    explain,
    audit,
    serve,
    review,
]
for command in _COMMANDS:
    app.command(cls=_Command)(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        print(f"interview-qa {metadata.version('interview-qa')}")
        raise typer.Exit


@app.callback()
def _shared_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Imports make many objects and little garbage. Searching them, as they load and again on the
    # way out, would take a third of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app(prog_name="interview-qa", windows_expand_args=False)
