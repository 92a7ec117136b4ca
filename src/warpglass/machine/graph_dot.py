"""A graph in Graphviz's language."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from warpglass.machine.graph import ChildGraph, Graph, Node
from warpglass.machine.graph_memory import GraphAllocate
from warpglass.machine.work import Copy, Fill, Launch


def to_dot(graph: Graph) -> str:
    return "\n".join(["digraph dot {", *_statements(graph, itertools.count()), "}", ""])


def _statements(graph: Graph, numbers: Iterator[int]) -> Iterator[str]:
    names = {node: f"node_{next(numbers)}" for node in graph.nodes}
    for node, name in names.items():
        yield f'{name} [shape=box, label="{_label(node)}"];'
        if isinstance(node.work, ChildGraph):
            yield f'subgraph cluster_{name} {{ label="{name}";'
            yield from _statements(node.work.graph, numbers)
            yield "}"
    for before, after in graph.edges():
        yield f"{names[before]} -> {names[after]};"


def _label(node: Node) -> str:
    work = node.work
    if isinstance(work, Launch):
        return f"{work.kernel.name}\\ngrid {work.grid}, block {work.block}"
    if isinstance(work, Copy | Fill | GraphAllocate):
        return f"{node.type.name}\\n{work.size} bytes"
    return node.type.name
