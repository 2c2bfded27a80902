"""Sizes the tests that try many cases, so that one suite can be run quickly or in full.

`make test` runs every test function, but gives the costly ones a sample of their cases or a shorter
run. `make test-all` sets RULESET_TEST_ALL=1, and then they get everything.
"""

import hashlib
import os

WHOLE = os.environ.get("RULESET_TEST_ALL") == "1"


def size(quick, whole):
    """Returns `whole` in `make test-all`, and otherwise `quick`."""
    return whole if WHOLE else quick


def sample(cases, count, seed="", keep=()):
    """Returns all the cases in `make test-all`, and otherwise `count` of them and those in `keep`.

    The cases are ranked by a hash of the seed and their `repr`. So every run takes the same sample,
    and a new case displaces at most one other. Tests that use the same seed get the same games, and
    can share their compiles. Tests with different seeds cover more games between them.
    """
    cases = list(cases)
    assert all(case in cases for case in keep)
    others = [case for case in cases if case not in keep]
    others.sort(key=lambda case: hashlib.sha256(f"{seed} {case!r}".encode()).digest())
    chosen = [*keep, *others[:count]]
    return [case for case in cases if WHOLE or case in chosen]
