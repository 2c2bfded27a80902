"""Has LLVM optimise and compile assembly in memory, for the processor that it is running on."""

import threading
from typing import Any

import llvmlite.binding as llvm

from interpreter.backends import OptLevel

# From this many lines on, a quick compile also turns off the code generator's optimisations.
HUGE = 25_000
# Unrolling gains about 5%, and takes a third longer to compile, so it is only for this many lines.
MOST_UNROLLED = 12_000

_compiling = threading.Lock()


def compile_assembly(source: str, opt_level: OptLevel) -> bytes:
    """Returns the machine code, as an object file."""
    quick = opt_level is OptLevel.QUICK
    with _compiling:
        codegen_level = int(source.count("\n") < HUGE) if quick else 2
        target = _target(codegen_level)
        module = llvm.parse_assembly(source)
        module.triple = target.triple
        module.data_layout = str(target.target_data)
        module.verify()
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        # Vectorising these short loops costs more to compile than it saves.
        tuning.loop_vectorization = tuning.slp_vectorization = False
        tuning.loop_unrolling = source.count("\n") < MOST_UNROLLED
        builder = llvm.create_pass_builder(target, tuning)
        (_few_passes() if quick else builder.getModulePassManager()).run(module, builder)
        return bytes(target.emit_object(module))


def load_object(code: bytes) -> Any:
    """Makes machine code ready to call. Each copy that is loaded has its own global variables."""
    with _compiling:
        target, module = _target(0), llvm.parse_assembly("")
        module.triple = target.triple
        engine = llvm.create_mcjit_compiler(module, target)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        return engine


def _target(codegen_level: int) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(
        llvm.get_host_cpu_name(), _features(), opt=codegen_level, jit=True
    )


def _few_passes() -> Any:
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_always_inliner_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_simplify_cfg_pass()
    return passes


def _features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:
        return ""  # LLVM cannot tell on some systems
