"""Improves the errors about names with what the resolver knows of their declarations.

The checker reports a name that it cannot find where that name is used. But if the name that it
suggests is used nowhere, it may be the declaration that is misspelt, and one error there is better
than an error at every use.
"""

from collections import defaultdict
from collections.abc import Iterable

from ruleset.diagnostics import Diagnostic, Region, did_you_mean, in_order, listing
from ruleset.diagnostics.codes import Code
from ruleset.language.resolve import Index, Kind, Occurrence, resolve
from ruleset.spec.load.document import Document
from ruleset.spec.text.names import fold

# An item's key or a CSV heading that is not an attr has one of these codes.
OF_AN_ATTR = (Code.UNKNOWN_KEY, Code.CSV)
ATTRS = (Kind.ATTR, Kind.EFFECT, Kind.FORMULA)


def blame_declarations(document: Document, errors: list[Diagnostic]) -> list[Diagnostic]:
    """Returns the errors, with the declarations that are involved blamed or pointed at."""
    errors = in_order(errors)
    if not any(error.edit or error.code == Code.DUPLICATE for error in errors):
        return errors
    index, found = resolve(document), []
    groups: dict[tuple[str, Occurrence], list[Diagnostic]] = defaultdict(list)
    for error in errors:
        if declaration := _unused_suggestion(index, error, document.name):
            groups[fold(_misspelt(error)), declaration].append(error)
        else:
            found.append(_with_first_definition(index, error))
    return found + [_blame(declaration, uses) for (_, declaration), uses in groups.items()]


def _misspelt(error: Diagnostic) -> str:
    assert error.edit
    return error.source[error.edit.region.column - 1 : error.edit.region.end_column - 1]


def _unused_suggestion(index: Index, error: Diagnostic, file: str) -> Occurrence | None:
    """Returns the declaration of the suggested name, if that is the only place that has it."""
    if error.edit is None or error.code not in (Code.UNKNOWN_NAME, *OF_AN_ATTR):
        return None
    symbols = index.named(error.edit.replacement)
    if len(symbols) != 1 or error.code in OF_AN_ATTR and symbols[0].kind not in ATTRS:
        return None
    declarations = index.definitions(symbols[0])
    if len(declarations) != 1 or index.references(symbols[0]):
        return None
    return declarations[0] if declarations[0].region.file == file else None


def _blame(declaration: Occurrence, uses: list[Diagnostic]) -> Diagnostic:
    declared, region = declaration.span.words, declaration.region
    if len(uses) == 1:
        # Either of the two could be the mistake.
        where = _lines([region], uses[0].file)
        error = uses[0].adding(f" (`{declared}` is declared on {where}, and never used)")
        return error.relating(region, f"`{declared}` is declared here")
    used, where = _misspelt(uses[0]), _lines((use.region for use in uses), region.file)
    message = f"`{declared}` is never used, and `{used}` on {where} is not defined"
    error = did_you_mean(declaration.span.diagnostic(Code.UNKNOWN_NAME, message), declared, used)
    for use in uses:
        error = error.relating(use.region, f"`{used}` is used here")
    return error


def _lines(places: Iterable[Region], file: str) -> str:
    lines = dict.fromkeys(p.line if p.file == file else f"{p.line} of {p.file}" for p in places)
    return f"{'lines' if len(lines) > 1 else 'line'} {listing(lines)}"


def _with_first_definition(index: Index, error: Diagnostic) -> Diagnostic:
    """The checker keeps no place for a member or an id, so it cannot point at the first one."""
    if error.code != Code.DUPLICATE or error.related:
        return error
    name = index.at(error.file, error.line, error.column)
    # The underline of a quoted name starts at its quote.
    name = name or index.at(error.file, error.line, error.column + 1)
    definitions = index.definitions(name.symbol) if name and name.symbol else []
    if len(definitions) < 2 or not any(one is name for one in definitions):
        return error
    other = next(one for one in definitions if one is not name)
    return error.relating(other.region, "it is also given here")
