"""A use of each item that rustdoc lists for a crate: a function on one line, with real types."""

from collections.abc import Iterator
from typing import Any

Json = Any
PRELUDE = {"Option", "Result", "Vec", "String", "Box"}


class Unnameable(Exception):
    """A generic type, or one that no public path leads to."""


class Crate:
    def __init__(self, documentation: Json) -> None:
        self.items: dict[int, Json] = {int(key): it for key, it in documentation["index"].items()}
        self.summaries: Json = documentation["paths"]
        self.paths: dict[int, str] = {}
        root = self.items[documentation["root"]]
        waiting = [(root, root["name"])]
        while waiting:
            module, path = waiting.pop(0)
            for number, name in self.members(module):
                if number not in self.paths:
                    self.paths[number] = f"{path}::{name}"
                    if "module" in self.items[number]["inner"]:
                        waiting.append((self.items[number], self.paths[number]))

    def members(self, module: Json) -> Iterator[tuple[int, str]]:
        for number in module["inner"].get("module", {}).get("items", []):
            item = self.items[number]
            alias = item["inner"].get("use")
            if alias is None and item["name"]:
                yield number, item["name"]
            elif alias and alias["id"] in self.items and alias["is_glob"]:
                yield from self.members(self.items[alias["id"]])
            elif alias and alias["id"] in self.items:
                yield alias["id"], alias["name"]

    def spell(self, written: Json, own: str) -> str:
        match written:
            case None:
                return "()"
            case {"primitive": name} if name != "never":
                return str(name)
            case {"generic": "Self"} if own:
                return own
            case {"borrowed_ref": held}:
                mutable = "mut " if held["is_mutable"] else ""
                return f"&'static {mutable}{self.spell(held['type'], own)}"
            case {"slice": item}:
                return f"[{self.spell(item, own)}]"
            case {"tuple": parts}:
                return f"({''.join(self.spell(part, own) + ', ' for part in parts)})"
            case {"resolved_path": named}:
                listed = (named["args"] or {}).get("angle_bracketed", {}).get("args", [])
                types = [self.spell(it["type"], own) for it in listed if "type" in it]
                return self.path_of(named["id"]) + (f"<{', '.join(types)}>" if types else "")
        raise Unnameable

    def path_of(self, number: int) -> str:
        path = self.summaries.get(str(number), {}).get("path", [""])
        if number in self.paths:
            return self.paths[number]
        if path[0] in ("core", "alloc") and path[-1] in PRELUDE and "fmt" not in path:
            return str(path[-1])
        raise Unnameable

    def call(self, function: Json, path: str, own: str) -> Iterator[str]:
        """With its result, where that can be named."""
        signature = function["sig"]
        try:
            types = [self.spell(written, own) for _, written in signature["inputs"]]
        except Unnameable:
            return
        names = [f"a{at}" for at in range(len(types))]
        parameters = ", ".join(f"{name}: {it}" for name, it in zip(names, types, strict=True))
        if signature["inputs"] and signature["inputs"][0][0] == "self":
            call = f"a0.{path.rsplit('::', 1)[1]}({', '.join(names[1:])})"
        else:
            call = f"{path}({', '.join(names)})"
        try:
            yield f"({parameters}) -> {self.spell(signature['output'], own)} {{ {call} }}"
        except Unnameable:
            yield f"({parameters}) {{ {call}; }}"

    def pattern(self, variant: Json, path: str) -> str:
        kind = variant["inner"]["variant"]["kind"]
        if kind == "plain":
            return f"{path}::{variant['name']}"
        if "tuple" in kind:
            return f"{path}::{variant['name']}({', '.join('_' for _ in kind['tuple'])})"
        fields = (f"{self.items[it]['name']}: _" for it in kind["struct"]["fields"])
        return f"{path}::{variant['name']} {{ {', '.join(fields)} }}"

    def uses_of_type(self, inner: Json, path: str) -> Iterator[str]:
        patterns = [self.pattern(self.items[it], path) for it in inner.get("variants", [])]
        yield from (f"(a: {path}) {{ if let {it} = a {{}} }}" for it in patterns)
        if patterns:
            yield f"(a: {path}) {{ match a {{ {' | '.join(patterns)} => {{}} }} }}"
        kind = inner.get("kind")
        listed = kind.get("plain", {}).get("fields", []) if isinstance(kind, dict) else []
        fields = [self.items[it]["name"] for it in listed]
        yield from (f"(a: {path}) {{ let _ = &a.{it}; }}" for it in fields)
        if fields:
            values = ", ".join(f"{it}: a.{it}" for it in fields)
            yield f"(a: {path}) {{ let _ = {path} {{ {values} }}; }}"
        blocks = (self.items[it]["inner"]["impl"] for it in inner["impls"])
        for block in (it for it in blocks if it["trait"] is None):
            for member in (self.items[it] for it in block["items"]):
                yield from self.uses(member, f"{path}::{member['name']}", path)

    def uses(self, item: Json, path: str, own: str) -> Iterator[str]:
        match item["inner"]:
            case {"function": function}:
                yield f"() {{ use {path}; }}" if not own else f"() {{ let _ = {path}; }}"
                yield from self.call(function, path, own)
            case {"assoc_const": _} | {"constant": _} | {"static": _}:
                yield f"() {{ let _ = &{path}; }}"
            case {"struct": inner} | {"enum": inner}:
                yield f"() {{ use {path}; }}"
                yield from self.uses_of_type(inner, path)
            case _:
                yield f"() {{ use {path}; }}"


def rust_uses(documentation: Json) -> list[str]:
    crate = Crate(documentation)
    bodies = {
        it for key, path in crate.paths.items() for it in crate.uses(crate.items[key], path, "")
    }
    return [f"fn use_{at}{body}" for at, body in enumerate(sorted(bodies))]
