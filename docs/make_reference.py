"""Write reference.md from the docstrings of the public names: python docs/make_reference.py"""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import interview_qa

PAGE = Path(__file__).with_name("reference.md")


def reference() -> str:
    names = sorted(dir(interview_qa), key=str.casefold)
    lines = [
        "# API reference",
        "Import these from `interview_qa`. `make reference` writes this page from the docstrings.",
        ", ".join(f"[`{name}`](#{name.lower()})" for name in names),
    ]
    for name in names:
        lines += [f"## {name}", *_entry(name, getattr(interview_qa, name))]
    return "\n\n".join(lines) + "\n"


def _entry(name: str, thing: Any) -> Iterator[str]:
    yield f"```text\n{_signature(name, thing)}\n```"
    yield _docstring(name, thing)
    for member, function in _members(thing):
        yield f"### {name}.{member}"
        if (signature := _signature(member, function)) != member:
            yield f"```text\n{signature}\n```"
        yield _docstring(f"{name}.{member}", function)


def _members(thing: Any) -> Iterator[tuple[str, Any]]:
    for name, value in vars(thing).items() if inspect.isclass(thing) else ():
        function = value.func if isinstance(value, cached_property) else value
        function = getattr(function, "fget", getattr(function, "__func__", function))
        is_own = inspect.isfunction(function) and function.__name__ == name
        # A subclass's way of doing what its base describes needs no entry.
        is_new = is_own and not any(hasattr(base, name) for base in thing.__bases__)
        if is_new and not name.startswith(("_", "best_model_", "predict_question")):
            yield name, function


def _signature(name: str, thing: Any) -> str:
    """As it is written, without `self`. A class shows its constructor, or else its fields."""
    node: Any = ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]
    if isinstance(node, ast.ClassDef):
        if "__init__" not in {getattr(part, "name", "") for part in node.body}:
            fields = [ast.unparse(part) for part in node.body if isinstance(part, ast.AnnAssign)]
            bases = ", ".join(map(ast.unparse, node.bases))
            return "\n    ".join([f"class {name}({bases})".removesuffix("()"), *fields])
        return _signature(name, thing.__init__).removesuffix(" -> None")
    node.args.args = [arg for arg in node.args.args if arg.arg not in ("self", "cls")]
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    is_property = any("property" in ast.unparse(mark) for mark in node.decorator_list)
    text = f"{name}:{returns[3:]}" if is_property else f"{name}({ast.unparse(node.args)}){returns}"
    return textwrap.fill(text, 100, subsequent_indent="    ", break_on_hyphens=False)


def _docstring(name: str, thing: Any) -> str:
    node: Any = ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]
    if not (text := ast.get_docstring(node)):
        raise ValueError(f"{name} has no docstring.")
    return text


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
