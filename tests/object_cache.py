"""Lets the tests share machine code, so that LLVM compiles each piece of assembly only once.

Many tests run a command on the same bundled game, and each command compiles the game anew. The
cache keeps LLVM's object files in a folder, named by a hash of the assembly and the options. Each
caller still gets an engine of its own, so no state is shared.
"""

import hashlib
import os
import threading
from unittest import mock

import llvmlite.binding as llvm


def cached(compile_assembly, folder):
    """Returns a version of `compile_assembly` that keeps its results in `folder`."""
    lock = threading.Lock()

    def compile_once(*args, **options):
        path = folder / f"{hashlib.sha256(repr((args, options)).encode()).hexdigest()}.o"
        with lock:
            if path.exists():
                return _load(path)
            with mock.patch.object(llvm, "create_mcjit_compiler", _saving_to(path)):
                return compile_assembly(*args, **options)

    return compile_once


def _saving_to(path, create_engine=llvm.create_mcjit_compiler):
    def save(_, code):
        # Other processes read the folder, so the file must appear whole.
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(code)
        draft.replace(path)

    def create(*args):
        engine = create_engine(*args)
        engine.set_object_cache(save)
        return engine

    return create


def _load(path):
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_default_triple().create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target)
    engine.add_object_file(str(path))
    engine.finalize_object()
    return engine
