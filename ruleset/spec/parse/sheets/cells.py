"""Reads one cell as a value of its attr's type."""

import re
from collections.abc import Iterator

from ruleset.diagnostics import SpecError, listing
from ruleset.diagnostics.codes import Code
from ruleset.spec.parse.sheets.grid import part
from ruleset.spec.parse.sheets.layout import Column, Values
from ruleset.spec.parse.sheets.workbook_survey import UNSAVED
from ruleset.spec.parse.yaml_tree import Mapping, Sequence, Tree, placed
from ruleset.spec.text.ids import joined, loose
from ruleset.spec.text.names import MARKS, NAME, fold, quote
from ruleset.spec.text.source import Text

# A dash or `n/a` is how people write that a cell is empty on purpose.
EMPTY = re.compile(r"[-–—−]{1,3}|n/a", re.IGNORECASE)
ERROR_VALUE = re.compile(r"#(?:N/A|[A-ZÄÖÜ¡¿/_0]{3,14}[!?])|Err:5\d\d")
# How a sheet dresses a whole number: `+3`, `3.00`, `3,0`, `'3`, `$3`, `3 €`, `3+`, or `(3)` for -3.
MONEY = "[$€£¥₹₽]"
DRESSED_NUMBER = re.compile(
    rf"'?(?:[+#]|(-))?(?:{MONEY}\s?)?(-?\d+)(?:[.,]00?)?(?:\s?{MONEY}|\+)?"
    rf"|\({MONEY}?(\d+)(?:[.,]00?)?\)"
)
TICKED = ("true", "yes", "y", "x", "1", "✓", "✔", "☑", "✅", "بله", "wahr", "vrai", "verdadero")
UNTICKED = ("false", "no", "n", "0", "☐", "✗", "✘", "❌", "خیر", "falsch", "faux", "falso")
TICKS = dict.fromkeys(TICKED, "true") | dict.fromkeys(UNTICKED, "false")
SET_PIECE = re.compile(r"(?:(?!\s-+\s|--)[^,;/|&+\n–—،、•·])+")
LONGEST_VALUE = 4  # words in a value that only blanks part from the next
LETTERS = rf"[^\W\d](?:[^\W\d]|[{MARKS}])*"
COST_GAP = r"[\s,;/+&،]*"
AMOUNT_FIRST = re.compile(rf"(?:(?P<amount>\d+)\s*(?:[x×*]\s+)?)?(?P<unit>{LETTERS}){COST_GAP}")
UNIT_FIRST = re.compile(rf"(?P<unit>{LETTERS})\s*[:=×]?\s*(?:x\s*)?(?P<amount>\d+){COST_GAP}")
IN_BRACES = re.compile(rf"\{{(?P<amount>\d*)(?P<unit>(?:{LETTERS})?)\}}\s*")
GENERIC = "generic"  # the key that a number with no unit counts for, as in `{2}{W}`


def is_empty(cell: str) -> bool:
    return bool(EMPTY.fullmatch(cell))


def whole_number(cell: str) -> str | None:
    """Returns the cell's number in plain digits, if it is a whole number in any usual dress."""
    if found := DRESSED_NUMBER.fullmatch(cell.replace("−", "-")):
        return f"{found[1] or ''}{found[2]}" if found[2] else f"-{found[3]}"
    return None


def count_in(cell: str) -> str | None:
    """Returns the digits of a number of copies, which may also be written `3x` or `x3`."""
    found = re.fullmatch(r"[x×] ?(\d+)|(\d+) ?[x×]", cell, re.IGNORECASE)
    digits = found[1] or found[2] if found else whole_number(cell)
    return digits if digits and digits.isdecimal() and len(digits) < 10 else None


def tick(cell: str) -> str | None:
    """Returns `true` or `false`, if the cell is one of the ways to tick a box or leave it."""
    return TICKS.get(fold(cell).casefold().rstrip("\ufe0f"))


def fault_in(cell: str) -> str | None:
    """Returns the cause, if the cell holds what a spreadsheet leaves when a formula fails."""
    if cell == UNSAVED:
        remedy = "open the workbook in a spreadsheet program, and save it again"
        return f"this cell's formula was saved with no value; {remedy}"
    if ERROR_VALUE.fullmatch(cell):
        return f"`{cell}` is the error of a spreadsheet's formula; mend the formula"
    return None


def value_of(column: Column, cell: Text) -> Tree | None:
    """Returns the cell as it would be written in YAML, or None if it gives no value."""
    if fault := fault_in(cell):
        raise cell.error(Code.CSV, fault)
    if is_empty(cell) and not column.values.find(cell):
        return None
    match column.form:
        case "id" | "name" | "text" | "image" | "item":
            return cell
        case "set":
            return _set(column.values, cell)
        case "cost":
            return _cost(column, cell)
        case "copies" if count := count_in(cell):
            return cell.renamed(count)
        case "bool" if ticked := tick(cell):
            return cell.renamed(ticked)
    return _single(column, cell)


def _single(column: Column, cell: Text) -> Text:
    number = whole_number(cell)
    # Punctuation is no part of a value's name, but `-1` is not the value `1`.
    if value := column.values.find(cell) if number is None else None:
        return cell if value == cell else cell.renamed(value)
    if number is not None:
        return cell.renamed(number)
    if cell.startswith("="):
        raise cell.error(Code.CSV, f"`{cell.words}` is a spreadsheet's formula; save its value")
    if column.form in ("code", "start") or NAME.fullmatch(cell):
        return cell
    if column.values.all and NAME.fullmatch(joined(cell)):
        return cell.renamed(joined(cell))  # The checker says which values there are.
    # As code, a date would be a sum. So only `copies` may be code, and it must use a name.
    if column.form == "copies" and NAME.match(cell.lstrip("0123456789 (*+-")):
        return cell
    message = f"{quote(cell.words)} is neither a whole number in plain digits nor a name; "
    remedy = "check the column's format, leave the cell empty, or make the attr `text`"
    raise cell.error(Code.CSV, message + remedy)


def set_pieces(cell: str) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each value in a cell such as `Spell - Trap` or `Ally, Spell`."""
    for found in SET_PIECE.finditer(cell):
        if words := re.search(r"[^\s-](?:.*[^\s-])?", found[0]):
            yield found.start() + words.start(), found.start() + words.end()


def _set(values: Values, cell: Text) -> Sequence:
    members = Sequence()
    members.put(cell.source, cell.start, cell.end)
    for start, end in [(0, len(cell))] if values.find(cell) else set_pieces(cell):
        piece = part(cell, start, end)
        for word in filter(loose, _longest_values(values, piece)):
            members.append(word.renamed(values.find(word) or joined(word)))
    return members


def _longest_values(values: Values, piece: Text) -> Iterator[Text]:
    """Blanks part values too, as in `Legendary Creature`, unless they are inside a value."""
    if values.find(piece):
        yield piece
        return
    words, first = [found.span() for found in re.finditer(r"\S+", piece)], 0
    while first < len(words):
        start, lasts = words[first][0], range(min(first + LONGEST_VALUE, len(words)))[first:]
        last = max((n for n in lasts if values.find(piece[start : words[n][1]])), default=first)
        yield part(piece, start, words[last][1])
        first = last + 1


def cost_terms(cell: str) -> list[tuple[str, str, int, int]] | None:
    """Splits a cost into terms, each an amount and a unit as written, with the unit's place.

    Either may be empty. The result is None if the cell is not written as a cost.
    """
    for pattern in (IN_BRACES, AMOUNT_FIRST, UNIT_FIRST):
        terms, at = [], 0
        while found := pattern.match(cell, at):
            terms.append((found["amount"] or "", found["unit"], *found.span("unit")))
            at = found.end()
        if at == len(cell) and all(len(amount) < 10 for amount, *_ in terms):
            return terms
    return None


def _cost(column: Column, cell: Text) -> Mapping:
    """Reads `2W/S`, `2 wood + 1 stone`, `wood 2, stone 1`, `WWS`, `{2}{W}` or `2, 0, 1`."""
    keys, number = column.values, whole_number(cell)
    listed = [part(cell, *found.span()) for found in re.finditer(r"[^\s,;/\[\]]+", cell)]
    if len(listed) == len(keys.all) > 1 and None not in map(whole_number, listed):
        pairs = zip(keys.all, listed, strict=True)
        return placed(
            ((n.renamed(key), n.renamed(whole_number(n) or "")) for key, n in pairs), cell
        )
    if number == "0" or loose(cell) in ("free", "none") and not keys.find(cell):
        return placed([], cell)
    terms = cost_terms(cell) if number is None else [(number, "", 0, len(cell))]
    if terms is None:
        raise _not_a_cost(column, cell, f"{quote(cell.words)} is not a cost")
    amounts: dict[Text, int] = {}
    for amount, unit, start, end in terms:
        if key := _key(keys, unit):
            written = [part(cell, start, end).renamed(key)]
        elif unit and not amount and all(_key(keys, letter) for letter in unit):
            letters = (part(cell, at, at + 1) for at in range(start, end))
            written = [letter.renamed(_key(keys, letter) or "") for letter in letters]
        else:
            cause = f"`{unit}` does not name just one key" if unit else f"`{amount}` has no key"
            raise _not_a_cost(column, cell, f"in `{cell.words}`, {cause}")
        for one in written:
            amounts[one] = amounts.get(one, 0) + int(amount or 1)
    return placed(((key, cell.renamed(str(amount))) for key, amount in amounts.items()), cell)


def _key(keys: Values, unit: str) -> str | None:
    """Finds a key by its name, its plural, or a start that no other key has."""
    if not unit:
        return keys.find(GENERIC)
    starting = [key for key in keys.all if loose(key).startswith(loose(unit))]
    plural = keys.find(unit[:-1]) if len(unit) > 3 and unit[-1] == "s" else None
    return keys.find(unit) or plural or (starting[0] if len(starting) == 1 else None)


def _not_a_cost(column: Column, cell: Text, cause: str) -> SpecError:
    keys = column.values.all
    example = f"2 {keys[0]} + 1 {keys[-1]}"
    message = (
        f"{cause}; write it like `{example}`, with the keys of `{column.attr}`: {listing(keys)}"
    )
    return cell.error(Code.CSV, message)
