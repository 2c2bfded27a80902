"""Finds the part of a phase graph that play can reach. Import it late, as networkx is slow."""

from collections.abc import Sequence

import networkx as nx

from interpreter.ir.program import Node


def reachable(nodes: Sequence[Node], routines: bool = True) -> "nx.DiGraph[int]":
    """Returns the graph of the reachable nodes, or without `routines` of those in the flow.

    A routine's return could lead to any of its callers, though in play it leads only to the one
    that called. So this graph has no such edges, but has one from each call to where it resumes.
    """
    whole: nx.DiGraph[int] = nx.DiGraph()
    whole.add_nodes_from(range(len(nodes)))
    for number, node in enumerate(nodes):
        onward = [] if node.label == "return" else [edge.target for edge in node.edges]
        targets = (n for n in (*onward, *node.resumes) if routines or not nodes[n].routine)
        whole.add_edges_from((number, target) for target in targets)
    return whole.subgraph({0, *nx.descendants(whole, 0)})
