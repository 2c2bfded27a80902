"""Keeps a secret pick out of what the other seats know.

Suppose that a player secretly picks one of two hidden piles and draws from it. Ordinary tracking
would record which pile the card came from, and so give the pick away.

The compiler finds each statement that moves hidden items in a way that depends on a secret pick,
and lists the routes that the items could take. Before and after the statement, `blur` widens the
other seats' knowledge sets along every route. What those seats know afterwards is then the same for
every pick.
"""

from interpreter.runtime.memory import Ints, Signal, m
from interpreter.runtime.rules import knowledge


def begin(player: int) -> None:
    """Conceals the moves of hidden items from every seat but `player`, until `end`."""
    m.concealed_from = m.everyone & ~(1 << player)
    m.ever_concealed_from |= m.concealed_from
    m.emit(Signal.CONCEALED, m.concealed_from)


def end() -> None:
    m.concealed_from = 0
    m.emit(Signal.CONCEALED, 0)
    knowledge.show_tops()


def blur(route: Ints, sources: int, size: int, player: int) -> None:
    """Records that whatever could be in one of the route's sources could be in any of its targets.

    `route` has two numbers for each of `size` zones: the first player's zone, and how far apart the
    players' zones are. The first `sources` zones are the sources, and the rest are the targets.
    """
    kind = m.zone_kind[route[0]]
    for item in range(m.first_item[kind], m.first_item[kind + 1]):
        m.pile[item] = 0  # the seats that think that the item could be in a source
    for index in range(size):
        zone = route[2 * index] + route[2 * index + 1] * player
        blind = m.concealed_from & ~m.viewers[zone]
        if blind:
            knowledge.forget(zone, blind)
            for item in range(m.first_item[kind], m.first_item[kind + 1]):
                if index < sources:
                    m.pile[item] |= m.maybe[m.maybe_row[zone] + item] & blind
                else:
                    m.maybe[m.maybe_row[zone] + item] |= m.pile[item] & blind
