from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument

from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.serve import Host, Port
from interview_qa.cli.terminal import tell


@o.reads_files(labels=True)
def review(
    files: Annotated[
        list[Path], Argument(metavar="FILE", help="Tables, documents or transcripts.")
    ],
    model: o.Model = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    *,
    reading: ReadOptions,
) -> None:
    """Label questions in the browser, while a model learns from the labels.

    Each change is saved at once in FILE.review.sqlite, and FILE is never changed. Run the same
    command to go on where you stopped. MODEL makes the first suggestions.
    """
    from interview_qa.service import server
    from interview_qa.service.review.app import review_app
    from interview_qa.service.review.sitting import Sitting

    server.exit_when_terminated()
    categorizer = o.load_model(model)
    with server.listen(host, port) as listener, closing(Sitting(files, reading)) as sitting:
        for line in sitting.account():
            tell(line)
        app = review_app(sitting, categorizer, token=server.token_set())
        ready = f"Reviewing on {server.url_of(host, listener)}. Ctrl-C stops it."
        server.Server(app, lambda: tell(ready)).run([listener])
