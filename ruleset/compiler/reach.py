"""The part of a phase graph that play can reach. Import it late: networkx is slow."""

from collections.abc import Sequence

import networkx as nx

from interpreter.program import Node


def reachable(nodes: Sequence[Node]) -> "nx.DiGraph[int]":
    whole: nx.DiGraph[int] = nx.DiGraph(
        {n: [edge.target for edge in node.edges] for n, node in enumerate(nodes)}
    )
    return whole.subgraph({0, *nx.descendants(whole, 0)})
