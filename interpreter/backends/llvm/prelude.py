"""The few helpers that are written directly in LLVM assembly."""

from interpreter.ir import bits

COMMON = """
@memory = global ptr null
@site = global i64 0
@events = global ptr null
@event_room = global i64 0
@event_count = global i64 0

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal void @emit(i64 %value) noinline nounwind {
  %count = load i64, ptr @event_count
  %next = add i64 %count, 1
  store i64 %next, ptr @event_count
  %room = load i64, ptr @event_room
  %fits = icmp slt i64 %count, %room
  br i1 %fits, label %write, label %done
write:
  %events = load ptr, ptr @events
  %slot = getelementptr i32, ptr %events, i64 %count
  %word = trunc i64 %value to i32
  store i32 %word, ptr %slot
  br label %done
done:
  ret void
}

define internal i64 @floor_mod(i64 %a, i64 %b) alwaysinline {
  %rest = srem i64 %a, %b
  %signs = xor i64 %rest, %b
  %differ = icmp slt i64 %signs, 0
  %inexact = icmp ne i64 %rest, 0
  %adjust = and i1 %differ, %inexact
  %moved = add i64 %rest, %b
  %result = select i1 %adjust, i64 %moved, i64 %rest
  ret i64 %result
}

define internal i64 @floor_div(i64 %a, i64 %b) alwaysinline {
  %rest = call i64 @floor_mod(i64 %a, i64 %b)
  %whole = sub i64 %a, %rest
  %result = sdiv exact i64 %whole, %b
  ret i64 %result
}
"""

# In these templates SET stands for the set's type, and LAST for the index of its highest bit.
# `%a` and `%b` are sets, `%n` is a number, and `%at` is `%n` as the index of a bit.
_PLACE = "%within = and i64 %n, LAST; %at = WIDEN i64 %within to SET"
_NUMBER = "%r = NARROW SET %x to i64"
SET_OPS = {
    "only": ("i64 %n", f"{_PLACE}; %r = shl SET 1, %at"),
    "both": ("SET %a, SET %b", "%r = and SET %a, %b"),
    "either": ("SET %a, SET %b", "%r = or SET %a, %b"),
    "without": ("SET %a, SET %b", "%x = xor SET %b, -1; %r = and SET %a, %x"),
    "down": ("SET %a, i64 %n", f"{_PLACE}; %r = lshr SET %a, %at"),
    "rest": ("SET %a", "%x = add SET %a, -1; %r = and SET %a, %x"),
    "under": ("SET %a", "%x = add SET %a, -1; %y = xor SET %a, -1; %r = and SET %x, %y"),
    "over": (
        "SET %a",
        "%x = call SET @llvm.ctlz.SET(SET %a, i1 0); %y = lshr SET -1, %x; %z = xor SET %y, -1; "
        "%none = icmp eq SET %a, 0; %r = select i1 %none, SET -1, SET %z",
    ),
    "size": ("SET %a", f"%x = call SET @llvm.ctpop.SET(SET %a); {_NUMBER}"),
    "some": ("SET %a", "%x = icmp ne SET %a, 0; %r = zext i1 %x to i64"),
    "has": ("SET %a, i64 %n", f"{_PLACE}; %y = lshr SET %a, %at; %x = and SET %y, 1; {_NUMBER}"),
    "lowest": ("SET %a", f"%x = call SET @llvm.cttz.SET(SET %a, i1 0); {_NUMBER}"),
    "highest": (
        "SET %a",
        f"%y = call SET @llvm.ctlz.SET(SET %a, i1 0); %x = sub SET LAST, %y; {_NUMBER}",
    ),
}


def for_sets(width: int) -> str:
    """Returns the assembly of a function `@<op><width>` for each op of `bits.MEANINGS`."""
    lines = [
        "declare SET @llvm.ctpop.SET(SET)",
        "declare SET @llvm.cttz.SET(SET, i1)",
        "declare SET @llvm.ctlz.SET(SET, i1)",
    ]
    for op, (params, body) in SET_OPS.items():
        result = "i64" if op in bits.NUMBERS else "SET"
        lines.append(f"define internal {result} @{op}{width}({params}) alwaysinline {{")
        lines += [*body.split("; "), f"ret {result} %r", "}"]
    widen, narrow = ("bitcast", "bitcast") if width == 64 else ("zext", "trunc")
    text = "\n".join(lines).replace("WIDEN", widen).replace("NARROW", narrow)
    return text.replace("SET", f"i{width}").replace("LAST", str(width - 1))
