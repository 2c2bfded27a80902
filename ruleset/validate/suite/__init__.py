"""Runs `ruleset validate` or `ruleset test` over many specs, and sums up what was found.

`finding` turns the paths on the command line into specs. `validating` and `testing` each run one
command over those specs, and return a `Summary`, which `validate.output` can print in any format.
A spec with errors never stops the others from being checked.

`testing` is here, and not in `ruleset.testing`, because it needs more than the tests: the lab for
goals, and this package for the comments that silence a diagnostic.
"""
