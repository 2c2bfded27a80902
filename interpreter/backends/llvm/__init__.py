"""The `native` engine, which compiles IR to machine code with LLVM.

The unit is written out as LLVM assembly and compiled in memory by llvmlite, so users need no C
compiler. The state and the work arrays are in one block of memory that Python owns, which lets
Python read results without calling into the compiled code.

- `native.py` is the back end. It allocates the memory and calls the entry points.
- `assembly.py` writes a unit as LLVM assembly.
- `prelude.py` has the few helpers that are written directly in assembly.
- `sets.py` and `vectors.py` have the operations on sets of bits and on whole arrays.
- `jit.py` has LLVM optimise and compile the assembly.
- `cpython_fastcall.py` wraps an entry point as a built-in function, to avoid the cost of ctypes.
"""
