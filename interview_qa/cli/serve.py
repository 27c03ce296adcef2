import os
from typing import Annotated

from typer import Option

from interview_qa.cli import options as o
from interview_qa.cli.route import build_router
from interview_qa.cli.terminal import tell


def serve(
    model: o.Model = None,
    host: Annotated[
        str,
        Option(
            metavar="ADDRESS", help="Any address but loopback needs a token in INTERVIEW_QA_TOKEN."
        ),
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8000,
    answers: o.Answers = None,
    handlers: o.Handlers = None,
    threshold: o.Threshold = None,
) -> None:
    """Serve the model over HTTP, with a page for reviewing."""
    from interview_qa.service import server

    token = os.environ.get(server.TOKEN_SETTING) or None
    router = build_router(model, threshold, answers, handlers)
    server.run(
        router, host, port, token, on_ready=lambda url: tell(f"Serving on {url}. Ctrl-C stops it.")
    )
