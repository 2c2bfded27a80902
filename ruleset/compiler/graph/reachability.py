"""The part of a phase graph that play can reach. Import it late: networkx is slow."""

from collections.abc import Sequence

import networkx as nx

from interpreter.ir.program import Node


def reachable(nodes: Sequence[Node]) -> "nx.DiGraph[int]":
    whole: nx.DiGraph[int] = nx.DiGraph()
    whole.add_nodes_from(range(len(nodes)))
    whole.add_edges_from((n, edge.target) for n, node in enumerate(nodes) for edge in node.edges)
    return whole.subgraph({0, *nx.descendants(whole, 0)})
