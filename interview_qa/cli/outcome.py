"""How a command ends: one plain message and an exit status, never a traceback."""

import functools
import io
import os
import sys
import warnings
from collections.abc import Callable
from typing import ParamSpec

import typer

from interview_qa.cli.terminal import tell
from interview_qa.errors import NOTICES, USER_ERRORS

Args = ParamSpec("Args")

CHECK_FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


def reporting_plainly(command: Callable[Args, None]) -> Callable[Args, None]:
    @functools.wraps(command)
    def run(*args: Args.args, **kwargs: Args.kwargs) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(
                encoding=None if sys.stdout.isatty() else "utf-8", errors="replace"
            )
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"Note: {message}")
            for notice in NOTICES:
                warnings.simplefilter("default", notice)
            try:
                try:
                    command(*args, **kwargs)
                finally:
                    sys.stdout.flush()
            except KeyboardInterrupt:
                raise typer.Exit(INTERRUPTED) from None
            except BrokenPipeError:
                _discard_output()
                raise typer.Exit(PIPE_CLOSED) from None
            except (*USER_ERRORS, OSError) as error:
                tell(f"Error: {error}")
                if isinstance(error, OSError):
                    _discard_output()
                raise typer.Exit(BAD_INPUT) from None

    return run


def _discard_output() -> None:
    """Or Python would fail again, aloud, when it flushes on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
