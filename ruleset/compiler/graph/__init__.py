"""Builds the phase graph, which is the state machine that runs a game.

Compiled code cannot wait for a player, so it has to return at each decision and go on from there
later. The phases are first written as ordinary IR, with a `Pause` at each decision. That code is
then cut into nodes. Each node becomes a function that returns the number of the next node, and the
state records the node at which play is waiting. Diagrams and `validate` read the same graph.

- `flow.py` writes the setup, each phase's turns, and the scoring.
- `decisions.py` lowers `choose` and `may`, and `together.py` lowers simultaneous decisions.
- `asking.py` has what those two share: listing a player's moves, and pausing.
- `cut.py` cuts the code into nodes, and saves the locals that are needed across a cut.
- `dispatch.py` writes the functions that find a node's code by its number.
- `reachability.py` finds the nodes that play can reach, in a finished graph.
"""
