"""The HTTP service and its page."""

from importlib.util import find_spec

from interview_qa.errors import MissingExtraError

if not (find_spec("fastapi") and find_spec("uvicorn")):
    raise MissingExtraError("The service", "serve")
