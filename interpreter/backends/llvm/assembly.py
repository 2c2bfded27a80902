"""Writes a unit as LLVM assembly. Plain text is several times faster to make than `llvmlite.ir`.

The state and the work arrays lie in one block, `%m`, and alias tags tell LLVM that none overlaps
another. Every index is checked.

A function that traps stores the site in `@site` and returns TRAPPED, and each caller then returns
TRAPPED too. So a function that can trap must never have that value as an ordinary result.
"""

from collections import defaultdict
from typing import NamedTuple

from interpreter import ir
from interpreter.backends.llvm import prelude, sets, vectors
from interpreter.linker.link import Key, Unit
from interpreter.recursion_limit import deep_recursion

TRAPPED = -(2**63)
OUT_OF_BOUNDS = -1  # the site of a failed index check, which only a compiler bug can reach

ARITHMETIC = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "+%": "add",
    "*%": "mul",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "shl",
    ">>": "ashr",
}
COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}

# By default LLVM inlines level by level and optimises again at each, which is slow. So it is told
# to inline each function of under SMALL lines, or of under LARGE lines if it has only one caller.
SMALL, LARGE = 250, 4000

METADATA = """
!0 = !{!"memory"}
!1 = !{!"state", !0, i64 0}
!2 = !{!"branch_weights", i32 1000000, i32 1}
!3 = !{}
"""


class Assembly(NamedTuple):
    """A unit's assembly, in which the nth entry point is `@entry<n>`.

    Before any is called, `@memory` must point to `size` bytes of zeros. `offsets` says where each
    work array lies in that block.
    """

    text: str
    size: int
    offsets: dict[ir.Array, int]


@deep_recursion()
def assemble(unit: Unit) -> Assembly:
    module = _Module(unit)
    parts = [prelude.COMMON, METADATA]
    parts += [_Writer(module).function(key) for key in unit.functions]
    for number, name in enumerate(unit.entries):
        params = [f"i64 %p{n}" for n in range(len(unit.functions[name, ()].params))]
        parts.append(
            f"define i64 @entry{number}({', '.join(params)}) nounwind {{\n"
            "store i64 0, ptr @event_count\n%m = load ptr, ptr @memory\n"
            f"%r = call i64 {module.names[name, ()]}({', '.join(['ptr %m', *params])})\n"
            "ret i64 %r\n}"
        )
    for array in unit.shared.values():
        module.offset(array)
    parts += [*module.globals, *(sets.definition(*op) for op in module.set_ops)]
    parts.append(sets.declarations({width for _, width, _ in module.set_ops}))
    parts += map(vectors.for_vectors, module.lengths)
    return Assembly("\n".join(parts), module.size, module.offsets)


class _Module:
    """The names, the memory layout and the facts about calls that all the functions share."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.names: dict[Key, str] = {key: f"@f{n}" for n, key in enumerate(unit.functions)}
        # A recursive function is called before it is written, so it is assumed to trap.
        self.trapping: set[Key] = set(unit.recursive)
        self.inlined: dict[Key, int] = {}  # the size of each function that is to be inlined
        self.callers: dict[Key, list[Key]] = defaultdict(list)  # with an entry for each call
        for key, function in unit.functions.items():
            for node in ir.statements(function.body):
                if isinstance(node, ir.Call):
                    self.callers[node.name, node.arrays].append(key)
        self.cold = self._cold_functions()
        self.size = 4 * unit.state_size
        self.offsets: dict[ir.Array, int] = {}
        self.set_ops: dict[tuple[str, int, int | None], None] = {}
        self.lengths: dict[int, None] = {}  # of the vectors
        self.globals: list[str] = []
        self._tables: dict[ir.Array, str] = {}
        self._tags: dict[ir.Array, str] = {}

    def _cold_functions(self) -> set[Key]:
        """Returns the functions that are marked as cold, or whose only call is in a cold one."""
        cold: set[Key] = set()
        for key, function in reversed(self.unit.functions.items()):
            callers = self.callers[key]
            if function.cold or len(callers) == 1 and callers[0] in cold:
                cold.add(key)
        return cold

    def offset(self, array: ir.Array) -> int:
        if array.base is not None:
            return 4 * array.base
        if array not in self.offsets:
            self.offsets[array] = self.size + -self.size % 8
            self.size = self.offsets[array] + array.extent * array.bits // 8
        return self.offsets[array]

    def table(self, array: ir.Array) -> str:
        if array not in self._tables:
            name = self._tables[array] = f"@a{len(self._tables)}"
            size, type, data = array.size * (array.width // 64 or 1), _unit(array), array.data or ()
            values = (sets.words_of(v, array.width) if array.width else f"i32 {v}" for v in data)
            self.globals.append(
                f"{name} = internal constant [{size} x {type}] [{', '.join(values)}]"
            )
        return self._tables[array]

    def tag(self, array: ir.Array) -> str:
        """Returns an array's alias tag. The whole state's tag overlaps those of its parts."""
        if array not in self._tags:
            n = 4 + 2 * len(self._tags)
            self._tags[array] = f"!tbaa !{n}"
            whole = array.base is not None and array.size == self.unit.state_size
            own, parent = 1 if whole else n + 1, int(array.base is not None)
            self.globals.append(f"!{n} = !{{!{own}, !{own}, i64 0}}")
            self.globals.append(f'!{n + 1} = !{{!"{n}", !{parent}, i64 0}}')
        return self._tags[array]


def _type(node: ir.Expr) -> str:
    return sets.type_of(node.width)


def _stored(array: ir.Array) -> str:
    return sets.type_of(array.width) if array.width else f"i{array.bits}"


def _unit(array: ir.Array) -> str:
    """Returns the type in which an array is addressed. Sets lie end to end, as words."""
    return f"i{min(array.bits, 64)}"


def _cannot_fail(node: ir.Expr) -> bool:
    """Whether an expression is cheap and safe to evaluate even if its value is not used."""
    match node:
        case ir.Load(array, ir.Const(value=index)):
            return 0 <= index < array.extent
        case ir.Binary():
            return node.op not in ("//", "%", "<<", ">>") and all(
                map(_cannot_fail, (node.left, node.right))
            )
        case ir.SetOp():
            return all(map(_cannot_fail, node.args))
        case ir.Select():
            return all(map(_cannot_fail, (node.test, node.then, node.otherwise)))
    return not isinstance(node, ir.Load)


class _Writer:
    def __init__(self, module: _Module) -> None:
        self.module = module
        self.lines: list[str] = []
        self.locals: dict[ir.Local, str] = {}
        self.exits: dict[ir.Loop, str] = {}
        self.counter = 0
        self.traps = False
        self.inlined = 0  # the lines that its calls will bring in
        self.cold = False

    def function(self, key: Key) -> str:
        module, function = self.module, self.module.unit.functions[key]
        self.cold = key in module.cold
        params = ["ptr noalias align 8 %m"]
        for number, param in enumerate(function.params):
            self.assign(param, f"%p{number}")
            params.append(f"i64 %p{number}")
        self.block(function.body)
        if self.traps:
            module.trapping.add(key)
        name, policy = module.names[key], self.policy(key)
        return "\n".join(
            [
                f"define internal i64 {name}({', '.join(params)}) nounwind {policy} {{",
                *(f"{slot} = alloca {_type(local)}" for local, slot in self.locals.items()),
                *self.lines,
                "ret i64 0",
                f"outside:\nstore i64 {OUT_OF_BOUNDS}, ptr @site\nbr label %trapped",
                f"trapped:\nret i64 {TRAPPED}\n}}",
            ]
        )

    def policy(self, key: Key) -> str:
        """Decides how LLVM is to treat the function that has just been written."""
        module = self.module
        if self.cold:
            return "noinline optnone"
        size = self.inlined + sum(line.count("\n") + 1 for line in self.lines)
        hot_calls = sum(caller not in module.cold for caller in module.callers[key])
        if key in module.unit.recursive or size >= (SMALL if hot_calls > 1 else LARGE):
            return "noinline"
        module.inlined[key] = size
        return "alwaysinline"

    def fresh(self, prefix: str) -> str:
        self.counter += 1
        return f"{prefix}{self.counter}"

    def compute(self, instruction: str) -> str:
        name = self.fresh("%t")
        self.lines.append(f"{name} = {instruction}")
        return name

    def end_block(self, instruction: str, following: str = "") -> None:
        self.lines.append(f"{instruction}\n{following or self.fresh('b')}:")

    def require(self, flag: str, otherwise: str, or_trap: bool = False) -> None:
        """Writes a branch to the label `otherwise`, taken if `flag` is false."""
        label, note = self.fresh("b"), ", !prof !2" if or_trap else ""
        self.traps |= or_trap
        self.end_block(f"br i1 {flag}, label %{label}, label %{otherwise}{note}", label)

    def local(self, local: ir.Local) -> str:
        return self.locals.setdefault(local, f"%v{len(self.locals)}")

    def assign(self, local: ir.Local, value: str) -> None:
        self.lines.append(f"store {_type(local)} {value}, ptr {self.local(local)}")

    def block(self, block: ir.Block) -> None:
        for statement in block:
            self.statement(statement)

    def statement(self, node: ir.Stmt) -> None:
        match node:
            case ir.Set():
                self.assign(node.local, self.value(node.value))
            case ir.Store(array):
                value, place = self.value(node.value), self.place(array, node.index)
                if array.bits == 32:
                    value = self.compute(f"trunc i64 {value} to i32")
                self.lines.append(f"store {_stored(array)} {value}, {place}")
            case ir.If(then=[*_, ir.Trap()], otherwise=[]):
                done = self.fresh("b")
                passed, failed = self.flag(ir.negate(node.test)), self.fresh("b")
                self.end_block(f"br i1 {passed}, label %{done}, label %{failed}, !prof !2", failed)
                self.block(node.then)
                self.end_block("unreachable", done)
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
                args = ", ".join(["ptr %m", *[f"i64 {self.value(arg)}" for arg in node.args]])
                name = self.module.names[node.name, node.arrays]
                result = self.compute(f"call i64 {name}({args}){' noinline' if self.cold else ''}")
                self.inlined += self.module.inlined.get((node.name, node.arrays), 0)
                if (node.name, node.arrays) in self.module.trapping:
                    fine = self.compute(f"icmp ne i64 {result}, {TRAPPED}")
                    self.require(fine, "trapped", or_trap=True)
                self.assign(node.result, result)
            case ir.VectorOp():
                self.assign(node.result, self.vector_op(node))
            case ir.Break():
                self.end_block(f"br label %{self.exits[node.loop]}")
            case ir.Return():
                self.end_block(f"ret i64 {self.value(node.value)}")
            case ir.Trap():
                self.traps = True
                self.end_block(f"store i64 {self.value(node.site)}, ptr @site\nbr label %trapped")
            case ir.Emit():
                for word in node.values:
                    self.lines.append(f"call void @emit(i64 {self.value(word)})")
            case ir.Clear(array) if array.base is not None:
                index = ir.Local()
                body = [ir.Store(array, array.offset(index), ir.NOTHING), ir.Set(index, index + 1)]
                self.block([ir.Set(index, ir.FALSE), ir.Loop(index < array.size, body)])
            case ir.Copy(target, source):
                assert source.bits == target.bits and source.size >= target.size
                args = f"ptr {self.row_start(target)}, ptr {self.row_start(source)}"
                size = target.size * target.bits // 8
                self.lines.append(f"call void @llvm.memcpy.p0.p0.i64({args}, i64 {size}, i1 0)")

    def vector_op(self, node: ir.VectorOp) -> str:
        first, second = node.arrays
        assert first.bits == second.bits == 32 and second.size >= first.size
        self.module.lengths[first.size] = None
        numbers, target, source = [*map(self.value, node.args)], *map(self.start, node.arrays)
        if node.op in vectors.ON_A_ROW:
            inside = self.compute(f"icmp ule i64 {numbers[0]}, {second.size - first.size}")
            self.require(inside, "outside", or_trap=True)
            source = self.compute(f"getelementptr inbounds i32, ptr {source}, i64 {numbers[0]}")
        args = ", ".join([f"ptr {target}", f"ptr {source}", *(f"i64 {n}" for n in numbers)])
        return self.compute(f"call i64 @{node.op}{first.size}({args})")

    def start(self, array: ir.Array) -> str:
        if array.data:
            return self.module.table(array)
        return self.compute(f"getelementptr inbounds i8, ptr %m, i64 {self.module.offset(array)}")

    def row_start(self, array: ir.Array) -> str:
        return self.address(array, self.value(array.offset(0)))

    def address(self, array: ir.Array, offset: str) -> str:
        type = f"[{array.width // 64} x i64]" if array.width else _unit(array)
        return self.compute(f"getelementptr inbounds {type}, ptr {self.start(array)}, i64 {offset}")

    def place(self, array: ir.Array, index: ir.Expr) -> str:
        """Writes an index check, and returns the pointer operand for a load or a store."""
        offset = self.value(index)
        if not (isinstance(index, ir.Const) and 0 <= index.value < array.extent):
            inside = self.compute(f"icmp ult i64 {offset}, {array.extent}")
            self.require(inside, "outside", or_trap=True)
        return f"ptr {self.address(array, offset)}, align 4, {self.module.tag(array)}"

    def flag(self, node: ir.Expr) -> str:
        if isinstance(node, ir.Binary) and node.op in COMPARISONS:
            left, right = self.value(node.left), self.value(node.right)
            return self.compute(f"icmp {COMPARISONS[node.op]} i64 {left}, {right}")
        return self.compute(f"icmp ne i64 {self.value(node)}, 0")

    def value(self, node: ir.Expr) -> str:
        match node:
            case ir.Const():
                return sets.constant(node.value, node.width)
            case ir.Local():
                return self.compute(f"load {_type(node)}, ptr {self.local(node)}")
            case ir.Load(array):
                loaded = self.compute(f"load {_stored(array)}, {self.place(array, node.index)}")
                return self.compute(f"sext i32 {loaded} to i64") if array.bits == 32 else loaded
            case ir.Binary() if node.op in COMPARISONS:
                return self.compute(f"zext i1 {self.flag(node)} to i64")
            case ir.Binary():
                left, right = self.value(node.left), self.value(node.right)
                if node.op in ARITHMETIC:
                    return self.compute(f"{ARITHMETIC[node.op]} i64 {left}, {right}")
                helper = "@floor_div" if node.op == "//" else "@floor_mod"
                return self.compute(f"call i64 {helper}(i64 {left}, i64 {right})")
            case ir.SetOp():
                return self.set_op(node)
        assert isinstance(node, ir.Select)
        return self.select(node)

    def set_op(self, node: ir.SetOp) -> str:
        width, last, amount = node.args[0].width or node.width, node.args[-1], None
        if node.op in ("up", "down") and isinstance(last, ir.Const) and width > sets.WIDEST_INTEGER:
            amount = last.value % width
        self.module.set_ops[node.op, width, amount] = None
        args = ", ".join([f"{_type(arg)} {self.value(arg)}" for arg in node.args])
        return self.compute(f"call {_type(node)} {sets.name_of(node.op, width, amount)}({args})")

    def select(self, node: ir.Select) -> str:
        if _cannot_fail(node.then) and _cannot_fail(node.otherwise):
            # Random play defeats the branch predictor, so both sides are worked out.
            test = self.flag(node.test)
            sides = [f"{_type(node)} {self.value(side)}" for side in (node.then, node.otherwise)]
            return self.compute(f"select i1 {test}, {', '.join(sides)}, !unpredictable !3")
        result = ir.Local(width=node.width)
        then, otherwise = ir.Set(result, node.then), ir.Set(result, node.otherwise)
        self.statement(ir.If(node.test, [then], [otherwise]))
        return self.value(result)
