"""Builds the list of legal moves."""

from interpreter.runtime.memory import m


def offer(code: int, site: int) -> None:
    """`site` is to blame if there are too many."""
    if m.move_count == m.move_limit:
        m.trap(site)
    m.moves[m.move_count] = code
    m.move_count += 1


def offer_once(code: int, key: int, site: int) -> None:
    """Leaves the move out if one with the same key was offered since `m.stamp` last changed."""
    bucket = key & m.bucket_mask
    while m.bucket_stamps[bucket] == m.stamp:
        if m.bucket_keys[bucket] == key:
            return
        bucket = (bucket + key % 8191 * 2 + 1) & m.bucket_mask
    m.bucket_stamps[bucket] = m.stamp
    m.bucket_keys[bucket] = key
    offer(code, site)
