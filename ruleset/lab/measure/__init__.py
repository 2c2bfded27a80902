"""Turns the engine's notes on many games into figures, with confidence intervals.

The engine writes one row of integers for each game. From there:

1. `figures.py` defines each figure as a ratio Σx / Σy, where every game gives one x and one y.
2. `tally.py` holds those sums, and the sums of their squares and products, for a run of games.
3. `stats.py` works out intervals from the sums, for one figure or for a paired difference.
4. `findings.py` says in sentences what stands out, and `report.py` gathers everything as JSON.

`titles.py` names and formats the figures, and `sheet.py` writes the CSV with a row for each game.

For cards, `catalogue.py` lists them, `decks.py` finds those that are dealt together, `usage.py`
sums up what players did with them, and `worth.py` judges each.

Only sums are kept, so memory does not grow with the number of games. The sums are integers, so
adding them is exact in any order. A report is therefore the same however its games were divided
among workers.
"""
