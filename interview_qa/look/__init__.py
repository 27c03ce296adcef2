"""The one look of every page: a stylesheet, and Jinja templates rendered with it.

A template is named by its path inside the package, such as "evaluation/report.html". Every value
is escaped, so users' text stays text.
"""

import functools
import html
import math
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import jinja2
    import pandas as pd

STYLESHEET = Path(__file__).with_name("look.css")


def page(template: str, title: str, **values: Any) -> str:
    """A page that loads nothing from elsewhere. The template extends "look/page.html"."""
    return _render(template, title=title, **values)


def fragment(template: str, **values: Any) -> str:
    """A piece for `_repr_html_`, whose style reaches nothing outside it."""
    return _render("look/fragment.html", template=template, **values)


def tables(titled: "Mapping[str, pd.DataFrame]") -> str:
    """A fragment that shows the first rows of each table, without its index, under its title."""
    return fragment("look/tables.html", tables=titled)


def framed(whole_page: str, title: str) -> str:
    """A whole page for `_repr_html_`, in a frame that keeps its script from the notebook."""
    return (
        f'<iframe title="{html.escape(title)}" sandbox="allow-scripts" '
        f'style="width:100%;height:760px;border:0" srcdoc="{html.escape(whole_page)}"></iframe>'
    )


def percent(share: float, digits: int = 1) -> str:
    """A share as people read it. NaN is "n/a"."""
    return "n/a" if math.isnan(share) else f"{share:.{digits}%}"


def counted(count: int, one: str, many: str = "") -> str:
    """Such as "1 question" or "1,200 questions"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _render(name: str, /, **values: Any) -> str:
    # A lone surrogate could be neither saved nor sent to a notebook.
    return _environment().get_template(name).render(values).encode(errors="replace").decode()


@functools.cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"percent": percent, "counted": counted, "number": "{:,}".format}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
