"""The one module that talks to native LLVM. Loaded code stays for the life of the process."""

from __future__ import annotations

import functools
import threading
from dataclasses import dataclass
from typing import Any

import llvmlite.binding as llvm

from warpglass import settings
from warpglass.errors import WarpglassError

_lock = threading.RLock()


@dataclass(frozen=True)
class Cpu:
    triple: str
    name: str
    features: str  # in LLVM's spelling

    @property
    def flags(self) -> frozenset[str]:
        return frozenset(feature[1:] for feature in self.features.split(",") if feature.startswith("+"))


_LEVELS = {
    "x86-64": "",
    "x86-64-v3": "+avx2,+fma,+f16c,+bmi,+bmi2",
    "x86-64-v4": "+avx2,+fma,+f16c,+bmi,+bmi2,+avx512f",
}


@functools.cache
def cpu_named(name: str | None) -> Cpu:
    """This machine's, or an x86-64 level that it can also run."""
    if name in _LEVELS:
        return Cpu(llvm.get_process_triple(), name, _LEVELS[name])
    if name:
        raise WarpglassError(f"WARPGLASS_CPU must be one of {', '.join(_LEVELS)}, not {name!r}")
    return Cpu(llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())


def chosen_cpu() -> Cpu:
    return cpu_named(settings.text("CPU"))


def version() -> str:
    return ".".join(map(str, llvm.llvm_version_info))


@functools.cache
def _initialise() -> None:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    # The scheduler would run a warp's slices one after another, each waiting on its own latencies.
    llvm.set_option("warpglass", "-enable-misched=false")


def _machine(cpu: Cpu, level: int = 2) -> Any:
    _initialise()
    # Without this, some processors get a branch for every lane of a gather.
    features = cpu.features + (",+fast-gather" if "avx2" in cpu.flags else "")
    target = llvm.Target.from_triple(cpu.triple)
    return target.create_target_machine(cpu=cpu.name, features=features, opt=level, reloc="pic", codemodel="small")


def _optimised(text: str, machine: Any) -> Any:
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = options.loop_interleaving = False
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    return module


def machine_code(text: str, cpu: Cpu) -> bytes:
    with _lock:
        machine = _machine(cpu)
        code: bytes = machine.emit_object(_optimised(text, machine))
        return code


def assembly(text: str, cpu: Cpu) -> str:
    """For reading what the compiler made."""
    with _lock:
        machine = _machine(cpu)
        return str(machine.emit_assembly(_optimised(text, machine)))


@functools.cache
def _engine() -> Any:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(cpu_named(None)))
    engine.detach = engine.close = lambda: None  # kernels may still be running when Python shuts down
    return engine


def provide(name: str, address: int) -> None:
    """Let kernels call a native function by this name."""
    with _lock:
        llvm.add_symbol(name, address)


def load(code: bytes, entry: str) -> int:
    """The address of `entry`, a name that no other code has."""
    with _lock:
        engine = _engine()
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        return int(engine.get_function_address(entry))


def address_of(name: str) -> int:
    """Of another function of code that is loaded already."""
    with _lock:
        return int(_engine().get_function_address(name))
