"""Finds the mistakes in a spec, for `ruleset validate`.

Some mistakes can be proved by reading the rules, and others show only in play. So there are two
kinds of check. Those in `static` read the typed rules and the phase graph. Those in `dynamic` play
random games, and save a short game that shows each fault.

A spec is compiled for one setting at a time: one number of players, and one value of each param. A
mistake may exist at only some settings, so `settings` chooses several to try, and `check` runs both
kinds of check at each of them. `suite` does that for many specs, and `output` prints the
diagnostics.
"""
