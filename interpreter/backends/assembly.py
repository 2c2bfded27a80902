"""Writes a unit as LLVM assembly. Plain text is several times faster to make than `llvmlite.ir`.

Every array is a global, which tells LLVM that none overlaps another. A function that traps leaves
the site in `@site` and returns TRAPPED, and so do its callers. Every index is checked.
"""

from interpreter import ir
from interpreter.link import Key, Unit

TRAPPED = -(2**63)
OUT_OF_BOUNDS = -1  # the site of a failed index check, which only a compiler bug can reach

ARITHMETIC = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "shl",
    ">>": "ashr",
}
COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}

PRELUDE = """
@site = global i64 0
@events = global ptr null
@event_room = global i64 0
@event_count = global i64 0

define internal void @emit(i64 %value) noinline {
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


def assemble(unit: Unit) -> str:
    """Entry point number n is `@f<n>`, and shared array number n is `@a<n>`."""
    keys = dict.fromkeys([*((name, ()) for name in unit.entries), *unit.functions])
    names: dict[Key, str] = {key: f"@f{n}" for n, key in enumerate(keys)}
    arrays = {array: f"@a{n}" for n, array in enumerate(unit.shared)}
    parts = [PRELUDE, f"@state = global [{unit.state_size} x i32] zeroinitializer"]
    for number, (key, name) in enumerate(names.items()):
        linkage = "" if number < len(unit.entries) else "internal"
        writer = _Writer(names, arrays, unit.tracking)
        parts.append(writer.function(f"{linkage} i64 {name}", unit.functions[key]))
    for array, name in arrays.items():
        if array.data:
            values = ", ".join(f"i32 {value}" for value in array.data)
            parts.append(f"{name} = internal constant [{array.size} x i32] [{values}]")
        else:
            linkage = "" if array in unit.shared else "internal"
            parts.append(f"{name} = {linkage} global [{array.size} x i64] zeroinitializer")
    return "\n".join(parts)


class _Writer:
    def __init__(self, names: dict[Key, str], arrays: dict[ir.Array, str], tracking: bool) -> None:
        self.names = names
        self.arrays = arrays
        self.tracking = tracking
        self.lines: list[str] = []
        self.locals: dict[ir.Local, str] = {}
        self.exits: dict[ir.Loop, str] = {}
        self.counter = 0

    def function(self, signature: str, function: ir.Function) -> str:
        for number, param in enumerate(function.params):
            self.assign(param, f"%p{number}")
        self.block(function.body)
        params = ", ".join(f"i64 %p{number}" for number in range(len(function.params)))
        return "\n".join(
            [
                f"define {signature}({params}) nounwind {{",
                *(f"{name} = alloca i64" for name in self.locals.values()),
                *self.lines,
                "ret i64 0",
                f"outside:\nstore i64 {OUT_OF_BOUNDS}, ptr @site\nbr label %trapped",
                f"trapped:\nret i64 {TRAPPED}\n}}",
            ]
        )

    def fresh(self, prefix: str) -> str:
        self.counter += 1
        return f"{prefix}{self.counter}"

    def compute(self, instruction: str) -> str:
        name = self.fresh("%t")
        self.lines.append(f"{name} = {instruction}")
        return name

    def end_block(self, instruction: str, following: str = "") -> None:
        self.lines.append(f"{instruction}\n{following or self.fresh('b')}:")

    def require(self, flag: str, otherwise: str) -> None:
        label = self.fresh("b")
        self.end_block(f"br i1 {flag}, label %{label}, label %{otherwise}", label)

    def local(self, local: ir.Local) -> str:
        return self.locals.setdefault(local, f"%v{len(self.locals)}")

    def assign(self, local: ir.Local, value: str) -> None:
        self.lines.append(f"store i64 {value}, ptr {self.local(local)}")

    def block(self, block: ir.Block) -> None:
        for statement in block:
            self.statement(statement)

    def statement(self, node: ir.Stmt) -> None:
        match node:
            case ir.Set():
                self.assign(node.local, self.value(node.value))
            case ir.Store():
                value = self.value(node.value)
                width, address = self.address(node.array, node.index)
                if width == "i32":
                    value = self.compute(f"trunc i64 {value} to i32")
                self.lines.append(f"store {width} {value}, ptr {address}")
            case ir.If():
                otherwise, done = self.fresh("b"), self.fresh("b")
                self.require(self.flag(node.test), otherwise)
                self.block(node.then)
                self.end_block(f"br label %{done}", otherwise)
                self.block(node.otherwise)
                self.end_block(f"br label %{done}", done)
            case ir.Loop():
                head, self.exits[node] = self.fresh("b"), self.fresh("b")
                self.end_block(f"br label %{head}", head)
                self.require(self.flag(node.test), self.exits[node])
                self.block(node.body)
                self.end_block(f"br label %{head}", self.exits[node])
            case ir.Call():
                args = ", ".join([f"i64 {self.value(arg)}" for arg in node.args])
                result = self.compute(f"call i64 {self.names[node.name, node.arrays]}({args})")
                self.require(self.compute(f"icmp ne i64 {result}, {TRAPPED}"), "trapped")
                self.assign(node.result, result)
            case ir.Break():
                self.end_block(f"br label %{self.exits[node.loop]}")
            case ir.Return():
                self.end_block(f"ret i64 {self.value(node.value)}")
            case ir.Trap():
                self.end_block(f"store i64 {self.value(node.site)}, ptr @site\nbr label %trapped")
            case ir.Emit() if self.tracking:
                for word in node.values:
                    self.lines.append(f"call void @emit(i64 {self.value(word)})")
            case ir.Clear() if node.array.base is not None:
                self.fill(node.array, ir.Local(), ir.NOTHING)
            case ir.Copy():
                index = ir.Local()
                self.fill(node.target, index, node.source[index])

    def fill(self, array: ir.Array, index: ir.Local, value: ir.Expr) -> None:
        body = [ir.Store(array, index, value), ir.Set(index, index + 1)]
        self.block([ir.Set(index, ir.FALSE), ir.Loop(index < array.size, body)])

    def address(self, array: ir.Array, index: ir.Expr) -> tuple[str, str]:
        offset = self.value(index)
        if not (isinstance(index, ir.Const) and 0 <= index.value < array.size):
            self.require(self.compute(f"icmp ult i64 {offset}, {array.size}"), "outside")
        if array.base is not None:
            width, start = "i32", f"getelementptr inbounds (i32, ptr @state, i64 {array.base})"
        else:
            width = "i32" if array.data else "i64"
            start = self.arrays.setdefault(array, f"@a{len(self.arrays)}")
        return width, self.compute(f"getelementptr inbounds {width}, ptr {start}, i64 {offset}")

    def flag(self, node: ir.Expr) -> str:
        if isinstance(node, ir.Binary) and node.op in COMPARISONS:
            left, right = self.value(node.left), self.value(node.right)
            return self.compute(f"icmp {COMPARISONS[node.op]} i64 {left}, {right}")
        return self.compute(f"icmp ne i64 {self.value(node)}, 0")

    def value(self, node: ir.Expr) -> str:
        match node:
            case ir.Const():
                return str(node.value)
            case ir.Local():
                return self.compute(f"load i64, ptr {self.local(node)}")
            case ir.Load():
                width, address = self.address(node.array, node.index)
                loaded = self.compute(f"load {width}, ptr {address}")
                return self.compute(f"sext i32 {loaded} to i64") if width == "i32" else loaded
            case ir.Binary() if node.op in COMPARISONS:
                return self.compute(f"zext i1 {self.flag(node)} to i64")
            case ir.Binary():
                left, right = self.value(node.left), self.value(node.right)
                if node.op in ARITHMETIC:
                    return self.compute(f"{ARITHMETIC[node.op]} i64 {left}, {right}")
                helper = "@floor_div" if node.op == "//" else "@floor_mod"
                return self.compute(f"call i64 {helper}(i64 {left}, i64 {right})")
        assert isinstance(node, ir.Select)
        result = ir.Local()
        then, otherwise = ir.Set(result, node.then), ir.Set(result, node.otherwise)
        self.statement(ir.If(node.test, [then], [otherwise]))
        return self.value(result)
