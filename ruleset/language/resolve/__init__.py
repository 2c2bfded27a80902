"""Finds where each name in a spec is defined and where it is used.

    index = resolve(files.read(path, recover=True))
    symbol = index.at("game.yaml", line, column).symbol
    index.definitions(symbol), index.references(symbol)

A `Symbol` is one named thing, such as a zone, an attr or a `let`. An `Occurrence` is one place
where a name is written, in a YAML key or value, in the code inside a string, or in a CSV cell. The
`Index` holds every occurrence. `validate` finds unused and misspelt declarations with it.

Why this is not part of the checker
-----------------------------------
The checker reads a spec for one setting of its params, stops at the first mistake in a statement,
and gives types only to the code that is used. An editor needs the opposite: one answer for all
settings, for all the text, and above all while that text is wrong. So the resolver evaluates
nothing, reports nothing and raises nothing. A name that it cannot find is an occurrence with no
symbol. The price is that the rules for looking names up exist twice. The tests hold the two
together: they rename every symbol of every bundled game, and the game must play as before.

How it works
------------
1. One walk over the spec declares every name (`components`, `boards`, `abilities`, `rules`,
   `cases`, `presentation`). It reads the YAML tree and not the model, because the model leaves out
   a whole declaration if any part of it is misshapen. A name may be used above its declaration, so
   the walk only queues a job for each use and each piece of code.
2. The `Resolver` runs the jobs. Each job has a `CodeWalker`, which follows the scopes of the code
   and notes the occurrences in it.
3. Some text repeats other text: a translation repeats a `say`, a test quotes a `when`, and a
   variant repeats a key of its base. The occurrences of the original are copied onto the
   repetition (`quotations`), since the two must be renamed together.

Looking up a bare name
----------------------
The order is the checker's: locals from the innermost scope outwards, then a phase or an action if
one is due there (as after `phase ==`), then the spec's own names, and then the built-in ones. A
`let` is visible from the next statement to the end of its block. A define sees only its own
params, and an item's effect sees `it`, the effect's params and the entry's `each`. Phases,
actions, events, kinds of item, endings and metrics each have their own namespace (`namespaces`).

Looking up a name after a dot
-----------------------------
Both cards and cells may have a `number`, so `x.number` depends on what `x` is. The resolver infers
just enough to tell: a set of `Shape`s for each expression, such as "a card" or "a collection of
cells of `city`". The shapes of a define's param are those of all its arguments, and a define may
come before its callers or call itself. So this is a data-flow analysis with a worklist: a job runs
again whenever a set that it has read grows. Sets only grow and are finite, so this ends.

If a define is given both cards and cells, the `number` in it refers to both attrs, and so an
occurrence has a tuple of symbols. If nothing is known of `x`, as in a define that is never used,
every member of that name is a candidate and the occurrence is marked as `guessed`.

Names that are written nowhere
------------------------------
The cell `e5` and the item `city5` come from `grid: size x size` and `id: "city{number}"`. Which of
them exist depends on the params, so they are matched against patterns (`patterns`). Such a symbol
has an `origin`, the board or the template, whose definition stands for its own. A generated name
can contain other names, as `red_king` contains the enum value `red`. Those are `EMBEDDED`
occurrences, so that a rename can change them too.

Broken text
-----------
Code that does not parse is read line by line (`syntax.recovery`). In a line that still does not
parse, the words are looked up one by one, and `let x` or `for x` still defines `x`. A misspelt key
is read as the key that it is nearest to. With `recover`, the document itself passes over the lines
that YAML cannot read.

What an index leaves out
------------------------
An index describes one spec, after it has been laid over its bases. Code that a variant replaces,
and the tests of a base, are only in the base's own index. To join several indexes, take two
symbols for the same if their definitions share a region. Numerals are not names, even as values
of an enum, and nor are the labels of conditions.
"""

from ruleset.language.resolve import abilities, cases, components, presentation, rules, wording
from ruleset.language.resolve.cursor import CURSOR, CursorWalker
from ruleset.language.resolve.index import Index
from ruleset.language.resolve.resolver import Resolver
from ruleset.language.resolve.sections import section
from ruleset.language.resolve.symbols import Kind, Occurrence, Role, Symbol
from ruleset.spec import model
from ruleset.spec.load.document import Document

__all__ = ["CURSOR", "Index", "Kind", "Occurrence", "Role", "Symbol", "names_at_cursor", "resolve"]


def resolve(document: Document) -> Index:
    """Indexes the names of a spec. This does not change the document or add to its errors."""
    return _queued(Resolver(document)).finish()


def names_at_cursor(document: Document) -> list[Symbol] | None:
    """Returns what may stand where the spec has the word `CURSOR`, or None if no name is due."""
    resolver = _queued(Resolver(document, CursorWalker))
    resolver.flow.run()
    offers = [w.offered for w in resolver.walkers if isinstance(w, CursorWalker) and w.has_cursor]
    return [symbol for offered in offers for symbol in offered] if offers else None


def _queued(resolver: Resolver) -> Resolver:
    spec = section(resolver.document.tree, model.Spec)
    for part in (components, abilities, rules, cases, presentation, wording):
        part.read(resolver, spec)
    return resolver
