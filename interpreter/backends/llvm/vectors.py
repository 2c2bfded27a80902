"""Writes the operations of `interpreter.ir.vectors` as LLVM's vector instructions.

Each array is one LLVM vector, however long it is. LLVM splits that into the widest registers that
the processor has.
"""

# In these templates VEC stands for the vector's type. `%a` and `%b` point to the two arrays. In an
# operation on a row, `%b` already points to the row. The numbers that follow are `%n0`, `%n1`...
BODIES = {
    "load_row": "%r = load VEC, ptr %b, align 4; store VEC %r, ptr %a, align 4; ret i64 0",
    "add_row": (
        "%x = load VEC, ptr %a, align 4; %y = load VEC, ptr %b, align 4; %p = mul VEC %y, %v1; "
        "%r = add VEC %x, %p; store VEC %r, ptr %a, align 4; ret i64 0"
    ),
    "clamp": (
        "%x = load VEC, ptr %b, align 4; %y = ashr VEC %x, %v0; "
        "%z = call VEC @llvm.smax.SUFFIX(VEC %y, VEC %v1); "
        "%r = call VEC @llvm.smin.SUFFIX(VEC %z, VEC %v2); store VEC %r, ptr %a, align 4; ret i64 0"
    ),
    "dot": (
        "%x = load VEC, ptr %a, align 4; %y = load VEC, ptr %b, align 4; %p = mul VEC %x, %y; "
        "%s = call i32 @llvm.vector.reduce.add.SUFFIX(VEC %p); %r = sext i32 %s to i64; ret i64 %r"
    ),
}
NUMBERS = {"load_row": 1, "add_row": 2, "clamp": 3, "dot": 0}
ON_A_ROW = ("load_row", "add_row")  # their first number is where the row starts


def for_vectors(length: int) -> str:
    """Returns the assembly of a function `@<op><length>` for each op."""
    lines = [
        "declare VEC @llvm.smax.SUFFIX(VEC, VEC)",
        "declare VEC @llvm.smin.SUFFIX(VEC, VEC)",
        "declare i32 @llvm.vector.reduce.add.SUFFIX(VEC)",
    ]
    for op, body in BODIES.items():
        numbers = range(NUMBERS[op])
        params = ", ".join(["ptr %a", "ptr %b", *(f"i64 %n{n}" for n in numbers)])
        lines.append(f"define internal i64 @{op}{length}({params}) alwaysinline {{")
        for n in numbers:
            lines += [
                f"%w{n} = trunc i64 %n{n} to i32",
                f"%i{n} = insertelement VEC poison, i32 %w{n}, i64 0",
                f"%v{n} = shufflevector VEC %i{n}, VEC poison, VEC zeroinitializer",
            ]
        lines += [*body.split("; "), "}"]
    return "\n".join(lines).replace("VEC", f"<{length} x i32>").replace("SUFFIX", f"v{length}i32")
