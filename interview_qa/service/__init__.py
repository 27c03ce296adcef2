"""The HTTP service, the review server, and the page that they share."""

from importlib.util import find_spec

from interview_qa.errors import MissingExtraError

if not all(map(find_spec, ("fastapi", "prometheus_client", "psutil", "uvicorn"))):
    raise MissingExtraError("The service", "serve")
