"""Finds the part of a phase graph that play can reach.

Import this module only where it is used, because networkx is slow to import.
"""

from collections.abc import Sequence

import networkx as nx

from interpreter.ir.program import Node


def reachable(nodes: Sequence[Node], routines: bool = True) -> "nx.DiGraph[int]":
    """Returns the graph of the reachable nodes. If `routines` is false, it leaves theirs out.

    A routine's return has an edge to every caller, though in play it leads only to the one that
    called. So this graph drops those edges, and has one from each call to where it resumes.
    """
    whole: nx.DiGraph[int] = nx.DiGraph()
    whole.add_nodes_from(range(len(nodes)))
    for number, node in enumerate(nodes):
        onward = [] if node.label == "return" else [edge.target for edge in node.edges]
        targets = (n for n in (*onward, *node.resumes) if routines or not nodes[n].routine)
        whole.add_edges_from((number, target) for target in targets)
    return whole.subgraph({0, *nx.descendants(whole, 0)})
