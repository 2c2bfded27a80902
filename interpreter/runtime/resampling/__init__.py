"""Makes a guess: a random state that looks the same to one seat as the real state does.

The literature calls this determinization. Bots search from guesses so that they cannot cheat, and
`validate` compares guesses with the real state to find leaks of hidden information.

`resample` deals the unseen items, and leaves to `by_place` the kinds that can be seen in part.
`repair` then mends the deal, in the games whose `holds` conditions can be tested only on a complete
one.
"""
