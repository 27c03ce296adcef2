"""Sort questions into categories, and route each to that category's handler."""

import lazy_loader

# __init__.pyi lists the public names. Each is imported on first use, so this costs nothing.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)

_NEED_EXTRAS = {"QuestionClassifier", "classify_dask", "classify_on_cluster", "create_app"}
__all__ = [name for name in _names if name not in _NEED_EXTRAS]
