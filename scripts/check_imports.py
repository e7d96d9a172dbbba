#!/usr/bin/env python3
"""Fails if an import in src/ runs up the layers or in a circle. Test modules may import anything.

Two rules hold. A folder imports from outside itself only what the `May import:` sentence of its mod.rs names, and so
does everything inside it. And the files and folders that stand side by side in one folder make no circle.
"""

import argparse
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

NOT_CODE = re.compile(r"""//.*|\br(#*)"(?s:.*?)"\1|"(?:[^"\\]|\\(?s:.))*"|'(?:[^'\\]|\\.)'""")
TEST_MODULE = re.compile(r"^#\[cfg\((?:all\()?test\b.*\n(?:pub\S* )?mod \w+(?:;| \{(?s:.*?)^\})", re.MULTILINE)
USE = re.compile(r"^\s*(pub(?:\([^)]*\))? )?use ([^;]*);", re.MULTILINE)
CHILD = re.compile(r"^(?:pub\S* )?mod (\w+);", re.MULTILINE)
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")
MAY_IMPORT = re.compile(r"May import:([^.]*)\.")


def paths_in(tree: str) -> Iterator[Module]:
    """Each path that the tree of a `use` names."""
    stack: list[list[str]] = [[]]
    path: list[str] = []
    for token in re.findall(r"\w+|[{},]", re.sub(r" as \w+", "", tree) + ","):
        if token == "{":
            stack.append(stack[-1] + path)
        elif token in ",}":
            if path:
                yield tuple(stack[-1] + path)
            if token == "}":
                stack.pop()
        path = [] if token in "{,}" else [*path, token]


class Crate:
    def __init__(self, root: Path) -> None:
        self.files: dict[Module, Path] = {}
        self.imports: dict[Module, list[Module]] = {}
        self.exports: dict[Module, dict[str, Module]] = {}
        self.load((), root)

    def load(self, module: Module, file: Path) -> None:
        code = TEST_MODULE.sub("", NOT_CODE.sub("", file.read_text("utf-8")))
        uses = [(bool(use[1]), path) for use in USE.finditer(code) for path in paths_in(use[2])]
        code = USE.sub("", code)
        self.files[module] = file
        self.exports[module] = {path[-1]: path for is_export, path in uses if is_export and len(path) > 1}
        self.imports[module] = [path for is_export, path in uses if not is_export or path[0] in ("crate", "super")]
        self.imports[module] += [tuple(path.split("::")) for path in PATH.findall(code)]
        for child in CHILD.findall(code):
            folder = file.parent / child / "mod.rs"
            self.load((*module, child), folder if folder.exists() else file.parent / f"{child}.rs")

    def resolve(self, module: Module, path: Module) -> Module:
        """The module that defines what a path names. That of another crate's item is the one that names it."""
        for index, name in enumerate(path):
            if name == "crate":
                module = ()
            elif name == "super":
                module = module[:-1]
            elif (*module, name) in self.files:
                module = (*module, name)
            elif name in self.exports[module] and (index > 0 or self.exports[module][name][0] != name):
                return self.resolve(module, self.exports[module][name] + path[index + 1 :])
            elif name != "self":
                break
        return module

    def edges(self) -> Iterator[tuple[Module, Module]]:
        for source, paths in self.imports.items():
            for target in sorted({self.resolve(source, path) for path in paths} - {source}):
                yield source, target

    def upward(self) -> Iterator[str]:
        for folder, door in self.files.items():
            if door.name != "mod.rs":
                continue
            sentence = MAY_IMPORT.search(door.read_text("utf-8"))
            if not sentence:
                yield f"{door} does not say what it may import"
                continue
            allowed = [folder, *(tuple(name.split("::")) for name in re.findall(r"`([\w:]+)`", sentence[1]))]
            for source, target in self.edges():
                if source[: len(folder)] == folder and not any(target[: len(it)] == it for it in allowed):
                    yield f"{self.files[source]} imports {self.files[target]}, which {door} does not allow"

    def circles(self) -> Iterator[str]:
        graph: graphlib.TopologicalSorter[Module] = graphlib.TopologicalSorter()
        for source, target in self.edges():
            shared = next(i for i in range(len(source) + 1) if source[: i + 1] != target[: i + 1])
            graph.add(source[: shared + 1], target[: shared + 1])
        try:
            graph.prepare()
        except graphlib.CycleError as error:
            yield "a circle of imports: " + " -> ".join(str(self.files[module]) for module in error.args[1][::-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, default=Path(__file__).parent.parent / "src")
    source = parser.parse_args().source
    library, binary = Crate(source / "lib.rs"), Crate(source / "bin" / "nqueens" / "main.rs")
    if faults := [*library.upward(), *library.circles(), *binary.upward(), *binary.circles()]:
        sys.exit("\n".join(faults))
    print(f"{len(library.files) + len(binary.files)} files keep to their layers")


if __name__ == "__main__":
    main()
