"""The type checker, which turns parsed code into the typed tree and reports its mistakes.

It works by recursive descent. Each function checks the parts of one piece of syntax, fits them to
the types that it needs, and returns a node that has a type and a set of effects. The effects say
whether the code may write to the state, use chance, ask for a decision or end the turn. That is how
a die roll in a `when` is refused. Params are constants here, and operators on constants are folded.

Types have bounds
-----------------
A number's type has a lowest and a highest value, a collection's has a greatest length, and an
enum's has the set of values that are possible. `roll(6) + 1` is a number from 2 to 7. The compiler
uses the bounds to give every collection a buffer of fixed size, to number an action's moves, and
to leave out the test for overflow where none can happen.

Checks are explicit
-------------------
Where a value may not fit its place, the checker wraps it in an op that tests it during play. `need`
faults on `none`, `within` on a number outside a var's range, and `key` on a key that a table lacks.
Conversions are ops too: a zone that is used as a collection is wrapped in `items`. So the compiler
needs no typing rules of its own. A value that could never fit is an error at once.

Tables
------
A var, an attr or a zone that has an entry for each of some keys is a table, as in `me.goods[wood]`.
A `Table` node stands for the whole of one, and exists only during the check. Indexing turns it into
one entry, and assigning to it or using it as a collection turns it into a loop over its keys. A
table that takes several keys is stored flat, and each key but the last gives a `Table` for a row.

Signatures and inlining
-----------------------
A define declares no types, so its body is checked when it is used. The signature of a use is the
types of its arguments, with the values of those that are constants. The body is checked once for
each signature, which gives a `Function`. A use then becomes either a call or an inlined copy. A
copy runs faster but makes the rules larger, so each define has an allowance for copies. In a
recursive use the arguments are widened to general types, so that the signatures are few.

Dispatchers
-----------
The code of one item's effect or formula is a script. Which item a `run card.effect` meets is known
only in play, so it calls the attr's dispatcher, a function that chooses among all the attr's
scripts. Many places can share the dispatcher, so the scripts are not copied for each of them.

An effect can offer the very action that runs it. So the scripts of an effect wait in a queue until
no define or action is half checked, and their effects are then passed on to their callers. See
`Context.unit`.

Error recovery
--------------
A mistake raises `SpecError`. Each statement, condition and declaration is checked inside `attempt`,
which records the error, leaves that part out, and goes on. One run therefore finds every
independent mistake. A name whose definition failed is bound to None, and a use of it raises
`SpecError([])`. That drops the statement without a second report of the same mistake. `Halt` is the
one error that `attempt` lets through; it ends the check when the rules or the errors are too many.

The files
---------
The checker is one object, built in layers: `Context`, `ExpressionChecker`, `StatementChecker` and
`Checker`. The other modules are functions that those layers call.

    context.py      the state of a check, and the limits on size and nesting
    expressions.py  dispatches on each kind of expression
    statements.py   dispatches on each kind of statement
    actions.py      an action's picks, conditions and `do`
    coerce.py       fits a value to a type, with the checks and conversions above
    lookup.py       names that are not local
    members.py      `holder.name` and `holder[index]`
    operators.py    arithmetic, comparisons, logic and lists
    builtins.py     the built-in functions, with `builtin_call.py`; and `walks.py` those for boards
    sites.py        what follows the dot after a board, a cell, a corner, an edge or a link
    pieces.py       placements and features
    tables.py       the entries of tables
    moving.py       `move`, `swap`, `rotate`, `shuffle` and `deal`
    revealing.py    `reveal`, of items or of one of their attrs
    decisions.py    `choose`, `may` and `can`
    prices.py       an action's `pay`
    defines.py      the uses of defines, with `inlining.py` and `recursion.py`
    scripts.py      effects and formulas, and their dispatchers
    trees.py        short ways to make nodes
    abilities/      events, triggers, replacements, stats and modifiers

`docs/architecture.md` lists the steps for adding a built-in function or a statement.
"""
