"""Checks an OBJ file, and rewrites it in the plain form that trimesh reads correctly.

trimesh counts negative indices from the end of the file rather than from their own line, takes index 0 for 1, and
passes over lines that it does not expect.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from warpglass.graphics.errors import GraphicsError
from warpglass.graphics.models import polygons

_NOUNS = {"v": "vertex", "vt": "texture coordinate", "vn": "normal"}  # in the order of a face's v/vt/vn


class PlainObj:
    def __init__(self, text: str) -> None:
        self.libraries: list[str] = []
        self.materials: set[str] = set()
        self.skipped_lines = 0
        self._lists: dict[str, list[list[str]]] = {keyword: [] for keyword in _NOUNS}
        self._corners: list[int] = []  # v, vt and vn of each corner of each face, with 0 for none
        self._lengths: list[int] = []  # of each face
        self._material_from: dict[int, str] = {}  # by the first triangle to use it
        self._triangles = 0
        self._highest = dict.fromkeys(_NOUNS, (0, 0))  # an index and its line; it may come before what it names
        for number, words in _statements(text):
            try:
                self._read(words[0], words[1:], number)
            except ValueError as error:
                raise GraphicsError(f"line {number}: {error}") from None
        for keyword, (index, number) in self._highest.items():
            if index > len(self._lists[keyword]):
                raise GraphicsError(f"line {number}: {self._out_of_range(keyword, index)}")

    def text(self, library: str) -> str:
        lines = [f"mtllib {library}"]
        for keyword, rows in self._lists.items():
            width = min(map(len, rows), default=0)  # colours count only if every vertex has one
            lines += [f"{keyword} {' '.join(row[:width])}" for row in rows]
        return "\n".join([*lines, "vt 0 0", "vn 0 0 0", *self._faces()] if self._lengths else lines)  # with spares

    def _read(self, keyword: str, words: list[str], number: int) -> None:
        if keyword in _NOUNS:
            self._lists[keyword].append(_coordinates(keyword, words))
        elif keyword == "f":
            if len(words) < 3:
                raise ValueError(f"a face needs three or more vertices, and this has {len(words)}")
            self._corners += [index for word in words for index in self._corner(word, number)]
            self._lengths.append(len(words))
            self._triangles += len(words) - 2
        elif keyword == "usemtl" and words:
            self.materials.add(" ".join(words))
            self._material_from[self._triangles] = " ".join(words)
        elif keyword == "mtllib" and words:
            are_several = all(word.lower().endswith(".mtl") for word in words)
            self.libraries += words if are_several else [" ".join(words)]
        elif keyword == "l":
            self.skipped_lines += 1

    def _faces(self) -> Iterator[str]:
        """Triangles whose corners all have the same fields: trimesh drops a field that one face lacks."""
        positions = np.array([row[:3] for row in self._lists["v"]], float).reshape(-1, 3)
        indices = np.array(self._corners, np.int64).reshape(-1, len(_NOUNS))
        lengths = np.array(self._lengths, np.int64)
        triangles = polygons.triangulated(positions[indices[:, 0] - 1], lengths)
        form = "/".join(f"{{{field}}}" if indices[:, field].any() else "" for field in range(len(_NOUNS))).rstrip("/")
        spares = [len(rows) + 1 for rows in self._lists.values()]
        corners = [form.format(*corner) for corner in np.where(indices, indices, spares).tolist()]
        for row, (a, b, c) in enumerate(triangles.tolist()):
            if row in self._material_from:
                yield f"usemtl {self._material_from[row]}"
            yield f"f {corners[a]} {corners[b]} {corners[c]}"

    def _corner(self, word: str, number: int) -> list[int]:
        parts = word.rstrip("/").split("/")
        if len(parts) > len(_NOUNS) or not parts[0]:
            raise ValueError(f"{word[:40]!r} is not a corner of a face")
        return [self._index(keyword, part, number) if part else 0 for keyword, part in zip_longest(_NOUNS, parts)]

    def _index(self, keyword: str, word: str, number: int) -> int:
        try:
            given = int(word)
        except ValueError:
            raise ValueError(f"{word[:40]!r} is not an index") from None
        index = given + len(self._lists[keyword]) + 1 if given < 0 else given
        if index < 1:
            raise ValueError(self._out_of_range(keyword, given))
        if index > self._highest[keyword][0]:
            self._highest[keyword] = (index, number)
        return index

    def _out_of_range(self, keyword: str, index: int) -> str:
        return f"{_NOUNS[keyword]} index {index} is out of range: there are {len(self._lists[keyword])}, counted from 1"


def _statements(text: str) -> Iterator[tuple[int, list[str]]]:
    continued = ""
    for number, line in enumerate([*text.splitlines(), ""], 1):
        if line.endswith("\\") and not line.startswith("#"):
            continued += line[:-1] + " "
            continue
        statement, continued = (continued + line).strip(), ""
        has_name = statement.startswith(("usemtl", "mtllib"))  # and a name may have a # in it
        if words := (statement if has_name else statement.partition("#")[0]).split():
            yield number, words


def _coordinates(keyword: str, words: list[str]) -> list[str]:
    least = 1 if keyword == "vt" else 3
    if len(words) < least:
        raise ValueError(f"a {_NOUNS[keyword]} needs {least} number(s), and this has {len(words)}")
    has_colour = keyword == "v" and len(words) >= 6
    words = [*words, "0"][:2] if keyword == "vt" else words[: 6 if has_colour else 3]
    try:
        return [repr(float(word)) for word in words]
    except ValueError:
        raise ValueError(f"a {_NOUNS[keyword]} needs numbers, not {' '.join(words)[:60]!r}") from None
