"""Checks abilities, and builds the functions that run them.

Abilities become ordinary functions of the typed tree, so the analyses and the compiler see them as
they see any other code. Only the queue and the search for holders are ops of their own.

The abilities that are looked at together form a group, such as all the cards' triggers for one
event. A group has a script for each holder that has such an ability, and a dispatcher that chooses
among the scripts, just as an effect has. The engine searches only the zones where the group's
abilities can count, so a card that is out of play costs nothing.

    happenings.py    reads what follows `on`, `before` and `until`
    groups.py        dispatchers, and the loop over a group's holders
    events.py        `raise`, which runs the replacements, then the event, and queues the triggers
    triggers.py      the scripts of triggers, and their entries in the queue
    replacements.py  the scripts of `before`, and `prevent`
    standing.py      the scripts of `whenever`
    settling.py      the loop that runs standing checks and waiting triggers, and where it is called
    stats.py         reading a stat, and the function that works it out
    modifiers.py     the lines that change a stat for as long as their holder is active
    lasting.py       changes that statements make to a stat, their durations, and `reset`
    creating.py      `create` and `destroy`
    finishing.py     completes the functions above, once all the rules have been checked
"""
