from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from interview_qa.cli import options as o
from interview_qa.cli.route import build_router
from interview_qa.cli.terminal import tell

if TYPE_CHECKING:
    from interview_qa.routing.router import Router

Host = Annotated[
    str,
    Option(metavar="ADDRESS", help="Any address but loopback needs a token in INTERVIEW_QA_TOKEN."),
]
Port = Annotated[int, Option(min=0, max=65535, metavar="N", help="0 picks a free one.")]


def serve(
    model: o.Model = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[
        int, Option(min=1, max=256, metavar="N", help="Processes. Each can keep one core busy.")
    ] = 1,
    answers: o.Answers = None,
    handlers: o.Handlers = None,
    threshold: o.Threshold = None,
    timeout: Annotated[
        float | None,
        Option(metavar="SECONDS", help="A handler's time limit. By default the router's, or 30."),
    ] = None,
) -> None:
    """Serve the model over HTTP, with a page for trying it. SIGHUP reads the model again."""
    from interview_qa.service.workers import Job, run

    load = partial(_router, timeout, model, threshold, answers, handlers)
    run(Job(load, host, port, tell), workers)


def _router(
    timeout: float | None,
    model: str | None,
    threshold: float | None,
    answers: str | None,
    handlers: str | None,
) -> "Router":
    router = build_router(model, threshold, answers, handlers)
    return router if timeout is None else router.with_timeout(timeout)
