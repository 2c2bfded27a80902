"""The operations of `interpreter.ir.bits`, as functions in LLVM assembly.

A set of up to 256 bits is one integer. A wider set is a vector of words, because LLVM handles that
in a few vector instructions, where it would take a wide integer apart word by word.

In the templates SET stands for the set's type, INT for an integer as wide, and LAST for the index
of its highest bit. `%a` and `%b` are sets, and `%n` is a number.
"""

from functools import cache

import llvmlite.binding as llvm

from interpreter.ir import bits
from interpreter.ir.bits import WORD

WIDEST_INTEGER = 256
NUMBER, ONE, TWO, BY = "i64 %n", "SET %a", "SET %a, SET %b", "SET %a, i64 %n"

_AT = "%within = urem i64 %n, WIDTH; %at = WIDEN i64 %within to INT"
_NUMBER = "%r = NARROW INT %x to i64"
# These work on `%i`, which is `%a` as an integer. If they give a set, that is the integer `%s`.
ON_INTEGERS = {
    "only": (NUMBER, f"{_AT}; %s = shl INT 1, %at"),
    "down": (BY, f"{_AT}; %s = lshr INT %i, %at"),
    "up": (BY, f"{_AT}; %s = shl INT %i, %at"),
    "rest": (ONE, "%x = add INT %i, -1; %s = and INT %i, %x"),
    "under": (ONE, "%x = add INT %i, -1; %y = xor INT %i, -1; %s = and INT %x, %y"),
    "over": (
        ONE,
        "%x = call INT @llvm.ctlz.INT(INT %i, i1 0); %y = lshr INT -1, %x; %z = xor INT %y, -1; "
        "%none = icmp eq INT %i, 0; %s = select i1 %none, INT -1, INT %z",
    ),
    "size": (ONE, f"%x = call INT @llvm.ctpop.INT(INT %i); {_NUMBER}"),
    "some": (ONE, "%x = icmp ne INT %i, 0; %r = zext i1 %x to i64"),
    "has": (BY, f"{_AT}; %y = lshr INT %i, %at; %x = and INT %y, 1; {_NUMBER}"),
    "lowest": (ONE, f"%x = call INT @llvm.cttz.INT(INT %i, i1 0); {_NUMBER}"),
    "highest": (
        ONE,
        f"%y = call INT @llvm.ctlz.INT(INT %i, i1 0); %x = sub INT LAST, %y; {_NUMBER}",
    ),
}
ON_EITHER = {
    "both": (TWO, "%r = and SET %a, %b"),
    "either": (TWO, "%r = or SET %a, %b"),
    "without": (TWO, "%x = and SET %a, %b; %r = xor SET %a, %x"),
    "word": (
        BY,
        "%v = bitcast SET %a to <WORDS x i64>; %w = urem i64 %n, WORDS; "
        "%r = extractelement <WORDS x i64> %v, i64 %w",
    ),
}
_SPLIT = "%m = urem i64 %n, WIDTH; %w = lshr i64 %m, 6; %b = and i64 %m, 63"
ON_VECTORS = {
    "only": (
        NUMBER,
        f"{_SPLIT}; %bit = shl i64 1, %b; "
        "%b1 = insertelement SET poison, i64 %bit, i64 0; "
        "%bits = shufflevector SET %b1, SET poison, <WORDS x i32> zeroinitializer; "
        "%w1 = insertelement SET poison, i64 %w, i64 0; "
        "%ws = shufflevector SET %w1, SET poison, <WORDS x i32> zeroinitializer; "
        "%here = icmp eq SET %ws, COUNTING; "
        "%r = select <WORDS x i1> %here, SET %bits, SET zeroinitializer",
    ),
    "has": (
        BY,
        f"{_SPLIT}; %x = extractelement SET %a, i64 %w; %y = lshr i64 %x, %b; %r = and i64 %y, 1",
    ),
    "some": (
        ONE,
        "%x = call i64 @llvm.vector.reduce.or.vWORDSi64(SET %a); %y = icmp ne i64 %x, 0; "
        "%r = zext i1 %y to i64",
    ),
    "size": (
        ONE,
        "%x = call SET @llvm.ctpop.vWORDSi64(SET %a); "
        "%r = call i64 @llvm.vector.reduce.add.vWORDSi64(SET %x)",
    ),
}
_DEPOSIT = (
    "%bit = shl i64 1, %n; %x = call i64 @llvm.x86.bmi.pdep.64(i64 %bit, i64 %a); "
    "%r = call i64 @llvm.cttz.i64(i64 %x, i1 0)"
)


def type_of(width: int) -> str:
    return f"<{width // WORD} x i64>" if width > WIDEST_INTEGER else f"i{width or WORD}"


def words_of(members: int, width: int) -> str:
    return ", ".join(f"i64 {members >> shift & (1 << WORD) - 1}" for shift in range(0, width, WORD))


def constant(members: int, width: int) -> str:
    return f"<{words_of(members, width)}>" if width > WIDEST_INTEGER else str(members)


def name_of(op: str, width: int, amount: int | None) -> str:
    return f"@{op}{width}" if amount is None else f"@{op}{width}.{amount}"


def definition(op: str, width: int, amount: int | None) -> str:
    """Returns the function for an op. `amount` is given for a vector's shift by a constant."""
    if amount is not None:
        params, body = BY, _shift(width // WORD, amount if op == "down" else -amount)
    elif op == "nth":
        params, body = BY, _DEPOSIT if _can_deposit() else _binary_search()
    elif op in ON_EITHER:
        params, body = ON_EITHER[op]
    elif op in ON_VECTORS and width > WIDEST_INTEGER:
        params, body = ON_VECTORS[op]
    else:
        params, body = ON_INTEGERS[op]
        body = body if params == NUMBER else f"%i = bitcast SET %a to INT; {body}"
        body = body if op in bits.NUMBERS else f"{body}; %r = bitcast INT %s to SET"
    result = "i64" if op in (*bits.NUMBERS, "word") else "SET"
    head = f"define internal {result} {name_of(op, width, amount)}({params}) alwaysinline {{"
    return _filled("\n".join([head, *body.split("; "), f"ret {result} %r", "}"]), width)


def declarations(widths: set[int]) -> str:
    lines = ["declare i64 @llvm.x86.bmi.pdep.64(i64, i64)"] if _can_deposit() else []
    for width in sorted(widths):
        own = ["ctpop.INT(INT)", "cttz.INT(INT, i1)", "ctlz.INT(INT, i1)"]
        own = [f"declare INT @llvm.{name}" for name in own]
        if width > WIDEST_INTEGER:
            own.append("declare SET @llvm.ctpop.vWORDSi64(SET)")
            own += (f"declare i64 @llvm.vector.reduce.{op}.vWORDSi64(SET)" for op in ("or", "add"))
        lines += (_filled(line, width) for line in own)
    return "\n".join(lines)


def _filled(template: str, width: int) -> str:
    blanks = {
        "WIDEN": "bitcast" if width == WORD else "zext",
        "NARROW": "bitcast" if width == WORD else "trunc",
        "COUNTING": f"<{', '.join(f'i64 {n}' for n in range(width // WORD))}>",
        "SET": type_of(width),
        "INT": f"i{width}",
        "WIDTH": str(width),
        "WORDS": str(width // WORD),
        "LAST": str(width - 1),
    }
    for blank, text in blanks.items():
        template = template.replace(blank, text)
    return template


def _shift(words: int, down: int) -> str:
    """Moves whole words by shuffling them, and then the bits that are left within each word."""
    whole, part = divmod(down, WORD)

    def shuffled(by: int) -> str:
        picks = (f"i32 {n + by if 0 <= n + by < words else words}" for n in range(words))
        return f"shufflevector SET %a, SET zeroinitializer, <WORDS x i32> <{', '.join(picks)}>"

    if not part:
        return f"%r = {shuffled(whole)}"
    low, high = (f"<{', '.join([f'i64 {n}'] * words)}>" for n in (part, WORD - part))
    return (
        f"%x = {shuffled(whole)}; %y = {shuffled(whole + 1)}; %p = lshr SET %x, {low}; "
        f"%q = shl SET %y, {high}; %r = or SET %p, %q"
    )


def _binary_search() -> str:
    """Finds the nth member with no branch, by halving the word six times."""
    lines = ["%a64 = add i64 %a, 0; %n64 = add i64 %n, 0; %r64 = add i64 0, 0"]
    for half in (32, 16, 8, 4, 2, 1):
        step = (
            f"%m# = and i64 %a$, {(1 << half) - 1}; %c# = call i64 @llvm.ctpop.i64(i64 %m#); "
            "%t# = icmp sge i64 %n$, %c#; %s# = select i1 %t#, i64 #, i64 0; "
            "%d# = select i1 %t#, i64 %c#, i64 0; %a# = lshr i64 %a$, %s#; "
            "%n# = sub i64 %n$, %d#; %r# = add i64 %r$, %s#"
        )
        lines.append(step.replace("#", str(half)).replace("$", str(2 * half)))
    return "; ".join([*lines, "%r = add i64 %r1, 0"])


@cache
def _can_deposit() -> bool:
    """Whether this processor has `pdep`, which finds the nth member in one instruction."""
    try:
        return bool(llvm.get_host_cpu_features().get("bmi2"))
    except RuntimeError:
        return False  # LLVM cannot tell on some systems.
