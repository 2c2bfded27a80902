"""Remembers the positions that turns began in, each as two 31-bit polynomial hashes."""

from interpreter.runtime.memory import m

# They differ so that no two 32-bit values are the same modulo both.
FIRST_PRIME = 2**31 - 1
SECOND_PRIME = 2**31 - 19
FIRST_BASE = 742_938_285
SECOND_BASE = 950_706_376


def begin() -> None:
    m.digest[0] = 1
    m.digest[1] = 1


def add(value: int) -> None:
    m.digest[0] = (m.digest[0] * FIRST_BASE + value) % FIRST_PRIME
    m.digest[1] = (m.digest[1] * SECOND_BASE + value) % SECOND_PRIME


def remember() -> None:
    at = m.turn % m.remembered * 2
    m.digests[at] = m.digest[0]
    m.digests[at + 1] = m.digest[1]


def repetitions() -> int:
    count = 0
    for at in range(m.remembered):
        count += m.digests[2 * at] == m.digest[0] and m.digests[2 * at + 1] == m.digest[1]
    return count
