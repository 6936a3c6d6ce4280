"""Run with one version of a package on the path, which it imports.

python_uses.py FOLDER list NAME    prints a use of each thing that the package offers, one a line
python_uses.py FOLDER check FILE   prints the numbers of the lines that do not import or bind
"""

import ast
import functools
import importlib
import importlib.metadata
import inspect
import keyword
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Kind = inspect.Parameter
# Whatever a package may hold.
Thing = Any


def calls(function: Thing, skipped: int) -> Iterator[str]:
    """With what it needs, with all by position, and with each option. An argument is its name."""
    try:
        parameters = list(inspect.signature(function).parameters.values())[skipped:]
    except (TypeError, ValueError):
        return
    by_position = [it for it in parameters if it.kind <= Kind.POSITIONAL_OR_KEYWORD]
    by_name = [
        it for it in parameters if it.kind in (Kind.POSITIONAL_OR_KEYWORD, Kind.KEYWORD_ONLY)
    ]
    required = [repr(it.name) for it in by_position if it.default is Kind.empty]
    named = [f"{it.name}=0" for it in by_name if it.default is Kind.empty and it not in by_position]
    yield ", ".join(required + named)
    yield ", ".join([repr(it.name) for it in by_position] + named)
    for option in (it for it in by_name if it.default is not Kind.empty):
        yield ", ".join([*required, *named, f"{option.name}=0"])


def uses_of(module: str, name: str, value: Thing) -> Iterator[str]:
    start = f"from {module} import {name}"
    yield start
    if inspect.isfunction(value) or inspect.isclass(value):
        yield from (f"{start}; {name}({it})" for it in calls(value, 0))
    if inspect.isclass(value):
        for key, member in vars(value).items():
            reach = f"{start}; a: {name} = make(); a.{key}"
            if inspect.isfunction(member) and not key.startswith("_"):
                yield from (f"{reach}({it})" for it in calls(member, 1))
            elif not key.startswith("_") and not keyword.iskeyword(key):
                yield reach


def list_uses(name: str) -> None:
    for file in importlib.metadata.files(name) or []:
        words = [word for word in file.with_suffix("").parts if word != "__init__"]
        if file.suffix != ".py" or any(it.startswith(("_", "test", "conftest")) for it in words):
            continue
        try:
            module = importlib.import_module(".".join(words))
        except Exception:
            continue
        for key, value in list(vars(module).items()):
            home = getattr(value, "__module__", None) or ""
            is_own = home == module.__name__ or (
                file.stem == "__init__" and home.split(".")[0] == words[0]
            )
            if not key.startswith("_") and (is_own or key.isupper()):
                print("\n".join(uses_of(module.__name__, key, value)))


@functools.cache
def source_of(owner: type) -> str:
    try:
        return inspect.getsource(owner)
    except (OSError, TypeError):
        return ""


def has_attribute(owner: Thing, key: str) -> bool:
    """No object is made, so one that a method sets is sought in the source."""
    if key in dir(owner) or hasattr(owner, key):
        return True
    bases = [base for base in getattr(owner, "__mro__", []) if base is not type]
    is_set = (f"self.{key}{sign}" in source_of(base) for base in bases for sign in (" =", ":"))
    return any(key in inspect.get_annotations(base) for base in bases) or any(is_set)


def works(line: str) -> bool:
    first, *rest = ast.parse(line).body
    assert isinstance(first, ast.ImportFrom)
    scope: dict[str, Any] = {}
    try:
        exec(ast.unparse(first), scope)
    except (ImportError, AttributeError):
        return False
    value = scope[first.names[0].name]
    last = rest[-1].value if rest and isinstance(rest[-1], ast.Expr) else None
    callee = last.func if isinstance(last, ast.Call) else last
    receivers = []
    if isinstance(callee, ast.Attribute):
        if not has_attribute(value, callee.attr):
            return False
        member = inspect.getattr_static(value, callee.attr, None)
        if isinstance(last, ast.Call) and isinstance(member, property):
            return False
        is_method = inspect.isroutine(member) and not isinstance(member, staticmethod | classmethod)
        receivers = ["self"] if is_method else []
        value = getattr(value, callee.attr, None) if isinstance(last, ast.Call) else None
    return not isinstance(last, ast.Call) or binds(value, last, receivers)


def binds(function: Thing, call: ast.Call, receivers: list[str]) -> bool:
    """An argument that now goes to another parameter than its own does not."""
    given = [ast.literal_eval(it) for it in call.args]
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return True
    try:
        bound = signature.bind(*receivers, *given, **{str(it.arg): 0 for it in call.keywords})
    except TypeError:
        return False
    pairs = [(name, it) for name, it in bound.arguments.items() if it in given and it != name]
    return not any(it in signature.parameters or name in given for name, it in pairs)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.path.insert(0, sys.argv[1])
    if sys.argv[2] == "list":
        list_uses(sys.argv[3])
    else:
        for number, text in enumerate(Path(sys.argv[3]).read_text().splitlines(), 1):
            if text and not works(text):
                print(number)
