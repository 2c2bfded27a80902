"""The search behind the `mcts` and `greedy` bots.

`search` runs the simulations, and explains the algorithm. `ucb_tree` keeps their statistics and
selects moves by UCB1. `evaluation` turns the last position of a simulation into a reward for each
seat. All the arithmetic is in integers, so both back ends choose the same move on any machine.
"""
