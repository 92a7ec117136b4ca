"""Vertices, and the indices that join them into primitives."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warpglass.graphics import structs
from warpglass.graphics.errors import GraphicsError, choose
from warpglass.host.array import Array
from warpglass.host.device import Device

MOST_INDICES = 2**30
_LIST, _STRIP, _FAN = range(3)


class Topology(NamedTuple):
    corners: int
    linkage: int


_TOPOLOGIES = {
    "triangles": Topology(3, _LIST),
    "triangle_strip": Topology(3, _STRIP),
    "triangle_fan": Topology(3, _FAN),
    "lines": Topology(2, _LIST),
    "line_strip": Topology(2, _STRIP),
    "points": Topology(1, _LIST),
}


class Mesh:
    """`attributes` has an array for each field of the shader's `Vertex`, with a row for each vertex or one for all.

    Without `indices`, vertices are taken in order. The arrays are copied.
    """

    def __init__(
        self,
        device: Device,
        attributes: Mapping[str, ArrayLike],
        indices: ArrayLike | None = None,
        topology: str = "triangles",
    ) -> None:
        self.device = device
        self.topology = choose("topology", topology, _TOPOLOGIES)
        if not isinstance(attributes, Mapping):
            raise GraphicsError('a mesh takes its attributes by name, as in {"position": points}')
        self._attributes = {name: np.array(values, ndmin=1) for name, values in attributes.items()}
        self.vertex_count = _vertex_count(self._attributes)
        order = np.arange(self.vertex_count) if indices is None else np.asarray(indices)
        corners = self.topology.corners
        if topology == "triangles" and order.ndim == 2 and order.shape[1] > 1 and order.shape[1] % corners:
            raise GraphicsError(f"each row of indices must be a triangle, but has {order.shape[1]} corners")
        order = order.ravel()
        _check_indices(order, self.vertex_count)
        if self.topology.linkage != _LIST:
            self.primitive_count = max(len(order) - corners + 1, 0)
        elif len(order) % corners == 0:
            self.primitive_count = len(order) // corners
        else:
            raise GraphicsError(f"{topology} need a multiple of {corners} indices, not {len(order)}")
        self.indices = device.array(order, np.int32)
        self._vertices: dict[np.dtype[Any], Array] = {}

    def vertices(self, dtype: np.dtype[Any]) -> Array:
        """The attributes on the device, laid out as a shader's `Vertex`."""
        if dtype not in self._vertices:
            records = np.zeros(self.vertex_count, dtype)
            for name in dtype.names or ():
                records[name] = self._field(name, dtype[name])
            self._vertices[dtype] = self.device.array(records)
        return self._vertices[dtype]

    def _field(self, name: str, dtype: np.dtype[Any]) -> NDArray[Any]:
        if name not in self._attributes:
            raise GraphicsError(f"the shader needs the attribute {name!r}; the mesh has {', '.join(self._attributes)}")
        try:
            return structs.as_records(self._attributes[name], dtype)
        except ValueError as error:
            raise GraphicsError(f"the attribute {name!r} {error}") from None


def _vertex_count(attributes: Mapping[str, NDArray[Any]]) -> int:
    if not attributes:
        raise GraphicsError("a mesh needs at least one attribute")
    counts = {len(values) for values in attributes.values()} - {1}
    if len(counts) > 1:
        lengths = ", ".join(f"{name} has {len(values)}" for name, values in attributes.items())
        raise GraphicsError(f"each attribute needs a row for every vertex, or one row for all; {lengths}")
    return counts.pop() if counts else 1


def _check_indices(indices: NDArray[Any], vertex_count: int) -> None:
    if indices.size and indices.dtype.kind not in "iu":
        raise GraphicsError(f"indices must be integers, not {indices.dtype}")
    if max(indices.size, vertex_count) > MOST_INDICES:
        raise GraphicsError(f"a mesh can have at most {MOST_INDICES:,} indices and vertices")
    wrong = np.flatnonzero((indices < 0) | (indices >= vertex_count))
    if wrong.size:
        raise GraphicsError(
            f"index {indices[wrong[0]]} (at place {wrong[0]}) is out of range: there are {vertex_count} vertices"
        )
