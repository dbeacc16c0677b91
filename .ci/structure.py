#!/usr/bin/env python3
"""Holds the Rust source to the shape that docs/architecture.md describes."""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

LARGEST_PROGRAM_SHARE = 0.25
ENTRY_POINT = "pub use cli::{main, main_with};"
PRODUCT_FOLDERS = ["src", "bindings/c/src", "bindings/python/src", "web/engine/src"]

USE = r"(?m)^ *(?:pub\S* )?use ([^;]+);"
TEST_MODULE = r"#\[cfg\((?:all\()?test\b.*\]\n(?:pub\S* )?mod (\w+)"
# Only `unsafe_code` may be allowed for a whole module: each block still needs its reason.
BLANKET_ALLOW = r"(?:allow|expect)\((?!unsafe_code[,)])"


def without_tests(text: str) -> str:
    """A file's code before its inline tests, without comments."""
    return re.sub(r"//.*", "", re.split(TEST_MODULE + r" \{", text)[0])


def modules(file: Path, module: Module = ()) -> Iterator[tuple[Module, str]]:
    """The code of `file`, and of each file below it that is not for tests."""
    code = without_tests(file.read_text(encoding="utf-8"))
    yield module, code
    folder = Path("src", *module)
    for name in re.findall(r"\bmod (\w+);", re.sub(TEST_MODULE, "", code)):
        plain = folder / f"{name}.rs"
        yield from modules(plain if plain.exists() else folder / name / "mod.rs", (*module, name))


def imports(code: str) -> Iterator[tuple[str, Module]]:
    """Each name that `use` brings in, with its path."""
    for tree in re.findall(USE, code):
        prefixes = [""]
        for words, mark in re.findall(r"([^{},]*)([{},]|$)", tree):
            if mark == "{":
                prefixes.append(prefixes[-1] + words.strip())
            elif words.strip():
                text, _, alias = (prefixes[-1] + words.strip()).partition(" as ")
                path = tuple(text.removesuffix("::self").split("::"))
                yield alias or path[-1], path
            if mark == "}":
                prefixes.pop()


class Crate:
    def __init__(self) -> None:
        self.code = dict(modules(Path("src/lib.rs")))
        self.names = {module: dict(imports(code)) for module, code in self.code.items()}

    def home(self, module: Module, path: Module) -> Module | None:
        """The file that defines `path` as `module` writes it; None for another crate's."""
        if path[0] not in ("crate", "super", "self") and (*module, path[0]) not in self.code:
            return None
        for index, name in enumerate(path):
            if name in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[name]
            elif (*module, name) in self.code:
                module = (*module, name)
            elif name in self.names[module]:
                return self.home(module, self.names[module][name] + path[index + 1 :]) or module
            else:
                break
        return module

    def dependencies(self) -> Iterator[tuple[Module, Module]]:
        for module, code in self.code.items():
            inline = re.findall(r"\b(?:crate|super)(?:::\w+)+", re.sub(USE, "", code))
            paths = [path for _, path in imports(code)] + [tuple(p.split("::")) for p in inline]
            for path in paths:
                if home := self.home(module, path):
                    yield module, home


def import_faults() -> Iterator[str]:
    """Layers import in the order of lib.rs, and no siblings at any depth import in a circle."""
    crate = Crate()
    layers = re.findall(r"\bmod (\w+);", crate.code[()])
    siblings: defaultdict[str, set[str]] = defaultdict(set)
    for user, used in sorted(set(crate.dependencies())):
        if user and layers.index(used[0]) > layers.index(user[0]):
            yield f"{'::'.join(user)} imports {'::'.join(used)}, which lib.rs lists after it"
        pairs = enumerate(zip(user, used, strict=False), start=1)
        if depth := next((depth for depth, (one, other) in pairs if one != other), 0):
            siblings["::".join(user[:depth])].add("::".join(used[:depth]))
    while True:
        try:
            return graphlib.TopologicalSorter(siblings).prepare()
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield "an import circle: " + " -> ".join(circle)
            siblings[circle[0]].remove(circle[1])


def attribute_faults() -> Iterator[str]:
    for file in sorted(file for folder in PRODUCT_FOLDERS for file in Path(folder).rglob("*.rs")):
        text = file.read_text(encoding="utf-8")
        if "doc(hidden)" in text.replace(f"#[doc(hidden)]\n{ENTRY_POINT}", ""):
            yield f"{file} hides a public name from the documentation"
        inner = rf"#!\[[^\]]*{BLANKET_ALLOW}"
        on_module = rf"#\[[^\]]*{BLANKET_ALLOW}[^\]]*\]\s*(#\[.*\]\s*)*(pub\S* )?mod "
        if re.search(f"{inner}|{on_module}", text):
            yield f"{file} allows a lint for a whole module"


def size_faults() -> Iterator[str]:
    def lines(folder: str) -> int:
        return sum(file.read_bytes().count(b"\n") for file in Path(folder).rglob("*.rs"))

    program, whole = lines("src/cli"), lines("src")
    print(f"src/cli has {program} of {whole} lines, {program / whole:.1%}.", flush=True)
    if program > LARGEST_PROGRAM_SHARE * whole:
        yield f"src/cli is over {LARGEST_PROGRAM_SHARE:.0%} of src: move its logic to the library"


if __name__ == "__main__":
    faults = [*import_faults(), *attribute_faults(), *size_faults()]
    sys.exit("\n".join(f"error: {fault}" for fault in faults) or None)
