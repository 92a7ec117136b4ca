"""What CUDA has removed over the years, and how to bring each thing back.

Nothing is restored until the compiler has complained of it. So current code is built exactly as nvcc would build it,
and a program that has its own stand-in for a removed name keeps it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from warpglass.toolchain import installation
from warpglass.toolchain.options import Command, Option, folder_option

# Headers here stand in front of NVIDIA's of the same name.
_OVERLAY = installation.OWN_HEADERS / "warpglass" / "legacy"


@dataclass(frozen=True)
class Removal:
    symptom: str  # a pattern for the compiler's error line
    advice: str
    macro: str | None = None  # switches on a part of the overlay
    folder: str | None = None  # of the overlay, with headers that have moved
    standard: str | None = None  # a C++ standard that accepts the code


REMOVALS = (
    Removal(
        r"\bcudaThread(Synchronize|Exit|[GS]etLimit|[GS]etCacheConfig)\b",
        "cudaThreadSynchronize, cudaThreadExit and their kin: use cudaDeviceSynchronize, cudaDeviceReset and so on",
        macro="WARPGLASS_OLD_THREAD_CALLS",
    ),
    Removal(
        r"cudaDeviceProp.*member.*\b(clockRate|memoryClockRate|deviceOverlap|kernelExecTimeoutEnabled|computeMode"
        r"|maxTexture1DLinear|singleToDoublePrecisionPerfRatio|cooperativeMultiDeviceLaunch)\b",
        "clockRate, deviceOverlap and other removed cudaDeviceProp fields: use cudaDeviceGetAttribute",
        macro="WARPGLASS_OLD_PROPERTIES",
    ),
    Removal(
        r"\b(texture|surface)\W* (is not a template|does not name a type)|\btextureReference\b"
        r"|\bcuda(Bind|Unbind)(Texture|Surface)",
        "texture and surface references: use objects (cudaCreateTextureObject, cudaCreateSurfaceObject)",
        macro="WARPGLASS_OLD_TEXTURE_REFERENCES",
    ),
    Removal(
        r"\b__shfl(_up|_down|_xor)?\b",
        "__shfl, __shfl_up, __shfl_down and __shfl_xor: use __shfl_sync(mask, ...) and so on",
        macro="WARPGLASS_OLD_SHUFFLES",
    ),
    Removal(
        r"'vote' without '\.sync'|\b__(any|all|ballot)\b",
        "__any, __all and __ballot: use __any_sync(mask, ...) and so on",
        macro="WARPGLASS_OLD_VOTES",
    ),
    Removal(
        r"\bcudaMemLocation\b|\bcudaMem(PrefetchAsync|Advise)\b",
        "cudaMemPrefetchAsync or cudaMemAdvise with a device number: pass a cudaMemLocation",
        macro="WARPGLASS_OLD_MEMORY_HINTS",
    ),
    Removal(
        r"\bcudaGraphEdgeData\b",
        "graph and capture calls without edge data: pass a null cudaGraphEdgeData pointer",
        macro="WARPGLASS_OLD_GRAPH_CALLS",
    ),
    Removal(
        r"\bCUctxCreateParams|\bcuCtxCreate_v4\b|too few arguments in function call\s+.*\bcuCtxCreate",
        "cuCtxCreate with three arguments: use cuCtxCreate(&context, NULL, flags, device)",
        macro="WARPGLASS_OLD_CONTEXT_CALL",
    ),
    Removal(
        r"__host__ function\(\"cudaDeviceSynchronize\"\)",
        "cudaDeviceSynchronize in device code: launch what follows it into cudaStreamTailLaunch",
        macro="WARPGLASS_OLD_DEVICE_SYNCHRONIZE",
    ),
    Removal(
        r"\bthrust\b.*\b(unary_function|binary_function|identity)\b|\b(unary|binary)_function is not a template"
        r"|not a class or struct name\s+.*thrust::(unary|binary)_function",
        "thrust::unary_function, binary_function and identity: drop the base class; use cuda::std::identity",
        macro="WARPGLASS_OLD_THRUST_FUNCTORS",
    ),
    Removal(
        r"\bcub\b.*no member \"(Sum|Max|Min|Equality|LaneId)\"",
        "cub::Sum, Max, Min, Equality and LaneId: use cuda::std::plus<>, cuda::maximum<> and so on",
        macro="WARPGLASS_OLD_CUB_FUNCTORS",
    ),
    Removal(
        r"\bnvToolsExt\w*\.h: No such file",
        "<nvToolsExt.h>: include <nvtx3/nvToolsExt.h>, and drop -lnvToolsExt",
        folder="nvtx",
    ),
    Removal(
        r"\b(sm_1\d_(atomic|double)_functions|cuda_(texture|surface)_types|texture_fetch_functions)\.h: No such file",
        "internal headers such as <sm_11_atomic_functions.h> and <texture_fetch_functions.h>: leave them out",
        folder="internal",
    ),
    Removal(
        r"requires at least C\+\+ ?17",
        "Thrust, CUB or libcu++ with an older C++ standard: use -std=c++17",
        standard="c++17",
    ),
    Removal(
        r"\b(byte|data|size|empty|sample|clamp|gcd|lcm)\W+ is ambiguous|dynamic exception specification",
        "code that C++17 broke, such as a global `size` beside `using namespace std`: use -std=c++14",
        standard="c++14",
    ),
)


def diagnose(messages: str) -> list[Removal]:
    """The removals that could explain a failed compilation."""
    # Each error, with the quoted source line that follows it.
    errors = re.findall(r"^.*\berror\b.*(?:\n .*)?", messages, flags=re.M)
    return [removal for removal in REMOVALS if any(_shows(error, removal) for error in errors)]


def restoring(command: Command, removals: Iterable[Removal]) -> Command:
    for removal in removals:
        if removal.standard:
            command = command.without("-std").adding(Option("-std", removal.standard))
        if removal.folder:
            command = command.adding(folder_option("-I", _OVERLAY / removal.folder))
        if removal.macro:
            overlay = folder_option("-I", _OVERLAY)
            if overlay not in command.options:
                command = command.starting_with(overlay, Option("-Wno-deprecated-declarations"))
            command = command.adding(Option("-Xcompiler", f"-D{removal.macro}"))  # -D misses the last step.
    return command


def note(advice: Iterable[str]) -> str:
    """The one note for a build, or "" if it used nothing outdated."""
    lines = "".join(f"  - {line}\n" for line in dict.fromkeys(advice))
    return lines and f"warpglass: note: this builds here, but a current CUDA toolkit would refuse:\n{lines}"


def _shows(error: str, removal: Removal) -> bool:
    """A symptom must begin in the message itself: the quoted source may name things that are not at fault."""
    match = re.search(removal.symptom, error)
    return match is not None and "\n" not in error[: match.start()]
