"""A library's own sources, as a folder that compiles with no include path and no macro."""

import posixpath
import re
from collections.abc import Iterable

from mqavr.build import FIRMWARE

PARAMS = "mqavr_params.h"
_SEARCHED = ("", "include", "c", "asm")
"""The include path of firmware/Makefile."""
_INCLUDE = re.compile(r'^(#\s*include |#define MQAVR_SCHEME_HEADER )"([^"]+)"', re.MULTILINE)
_USES_SCHEME_HEADER = "c/public/state.h"


def source_tree(sources: Iterable[str], params: str) -> dict[str, str]:
    """The texts of the sources and of all that they include, by their paths in the firmware. Only
    the `#include` lines differ from the originals: each leads from its own file."""
    tree: dict[str, str] = {}
    waiting = list(sources)
    while waiting:
        name = waiting.pop()
        if name not in tree:
            text = params if name == PARAMS else (FIRMWARE / name).read_text(encoding="utf-8")
            tree[name], included = _with_relative_includes(name, text)
            waiting += included
    return dict(sorted(tree.items()))


def _with_relative_includes(name: str, text: str) -> tuple[str, list[str]]:
    included = []

    def relative(line: re.Match[str]) -> str:
        includer = _USES_SCHEME_HEADER if line[1].startswith("#define") else name
        included.append(_find(line[2], includer))
        path = posixpath.relpath(f"/{included[-1]}", f"/{posixpath.dirname(includer)}")
        return f'{line[1]}"{path}"'

    return _INCLUDE.sub(relative, text), included


def _find(name: str, includer: str) -> str:
    if name == PARAMS:
        return name
    paths = (posixpath.join(folder, name) for folder in (posixpath.dirname(includer), *_SEARCHED))
    return next(posixpath.normpath(path) for path in paths if (FIRMWARE / path).is_file())
