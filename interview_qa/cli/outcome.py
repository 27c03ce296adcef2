"""How a command ends: one plain message and an exit status, never a traceback."""

import functools
import io
import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from interview_qa.cli.terminal import tell
from interview_qa.errors import NOTICES, USER_ERRORS

CHECK_FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


class PlainCommand(TyperCommand):
    """A command that drops no repeated option, and whose messages name its own flags."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            single = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if single and count > 1:
                tell(f"Error: {' / '.join(option.opts)} takes one value, but got {count}.")
                raise typer.Exit(BAD_INPUT)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        options = (option for option in self.params if isinstance(option, TyperOption))
        with _ending_plainly({str(option.name): max(option.opts, key=len) for option in options}):
            return super().invoke(ctx)


@contextmanager
def _ending_plainly(flags: Mapping[str, str]) -> Iterator[None]:
    @functools.cache  # so that a note on each batch of a file is said once
    def report(kind: str, message: str) -> None:
        """Python's messages name an argument in backticks. Here it is a flag."""
        text = re.sub(r"`(\w+)`", lambda name: flags.get(name[1], name[0]), message)
        tell(f"{kind}: {text}")

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: report("Note", str(message))
        for notice in NOTICES:
            warnings.simplefilter("default", notice)
        try:
            try:
                yield
            finally:
                sys.stdout.flush()
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None
        except BrokenPipeError:
            _discard_output()
            raise typer.Exit(PIPE_CLOSED) from None
        except (*USER_ERRORS, OSError) as error:
            report("Error", str(error))
            if isinstance(error, OSError):
                _discard_output()
            raise typer.Exit(BAD_INPUT) from None


def _discard_output() -> None:
    """Or Python would fail again, aloud, when it flushes on the way out."""
    with suppress(io.UnsupportedOperation):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
