"""Measures speed and strength against the project's targets. `make bench` prints the results.

Times differ between machines, and from minute to minute on one. So most results are ratios to a
peer, such as OpenSpiel, which is timed in alternation in the same run. Each benchmark is a module
whose `results` function yields a `measure.Result` for each target.
"""
