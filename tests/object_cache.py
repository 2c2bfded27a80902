"""Lets the tests share machine code, so that LLVM compiles each piece of assembly only once.

Many tests run a command on the same bundled game, and each command compiles the game anew. The
cache keeps LLVM's object files in a folder, named by a hash of the assembly and the options. Each
caller still gets an engine of its own, so no state is shared.
"""

import hashlib
import os


def cached(compile_assembly, folder):
    """Returns a version of `compile_assembly` that keeps its results in `folder`."""

    def compile_once(*args, **options):
        path = folder / f"{hashlib.sha256(repr((args, options)).encode()).hexdigest()}.o"
        if not path.exists():
            # Other threads and processes read the folder, so the file must appear whole.
            draft = path.with_suffix(f".{os.urandom(6).hex()}")
            draft.write_bytes(compile_assembly(*args, **options))
            draft.replace(path)
        return path.read_bytes()

    return compile_once
