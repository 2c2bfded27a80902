"""Builds the list of legal moves."""

from interpreter.runtime.memory import m


def offer(code: int, site: int) -> None:
    """Adds a move to the list. If the list is full, it traps and blames `site`."""
    if m.move_count == m.move_limit:
        m.trap(site)
    m.moves[m.move_count] = code
    m.move_count += 1


def offer_once(code: int, key: int, site: int) -> None:
    """Adds a move, unless one with the same key was offered since `m.stamp` last changed.

    The keys are in a hash table with double hashing. A bucket is in use only if it has the current
    stamp, so a new stamp empties the table without a loop.
    """
    bucket = key & m.bucket_mask
    while m.bucket_stamps[bucket] == m.stamp:
        if m.bucket_keys[bucket] == key:
            return
        bucket = (bucket + key % 8191 * 2 + 1) & m.bucket_mask
    m.bucket_stamps[bucket] = m.stamp
    m.bucket_keys[bucket] = key
    offer(code, site)


def restrict(count: int) -> int:
    """Keeps only the moves that a bot is allowed, of the `count` that are listed.

    It returns how many are left. The lab bars moves in order to measure what they are worth.
    """
    if not m.allowed_count:
        return count
    kept = 0
    while kept < m.allowed_count and m.allowed[kept] < count:
        m.moves[kept] = m.moves[m.allowed[kept]]
        kept += 1
    m.move_count = kept
    return kept
