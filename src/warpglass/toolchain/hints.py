"""What to do about the build errors that newcomers meet, where the compiler's message does not say."""

import contextlib
import os
import re
from collections.abc import Sequence

from warpglass.toolchain.installation import INSTALL_NVRTC
from warpglass.toolchain.options import SOURCE_SUFFIXES

_OTHER_LIBRARIES = r"cudnn|cublasXt|cusparseLt|cutensor|nccl|npp|nvJitLink|nvjpeg|nvml"
_BLAMED_FILE = re.compile(r"^(.+?)(?:\(\d+\)|:\d+:\d+): ", flags=re.M)

# A pattern for the compiler's messages, and the advice, which may quote the pattern's groups.
_HINTS = (
    (
        r"^([^:\n]+\.(?:c|cc|cpp|cxx|C)):\d+:\d+: error: .*\b(?:__global__|threadIdx|blockIdx)\b",
        r"\1 has CUDA code, but only .cu files are compiled as CUDA; rename it, or add `-x cu`",
    ),
    (
        r"Unknown option '(-(?:W[\w=-]+|f[\w=-]+|m(?:arch|tune|avx|sse)[\w=.-]*|pthread|pedantic))'",
        r"\1 is an option of g++; give it as `-Xcompiler \1`",
    ),
    (
        r"Don't know what to do with '([^']+\.(?:h|hh|hpp|cuh))'",
        r"\1 is a header; leave it out of the command, since the sources include it",
    ),
    (
        r"^([^:\n]+):(\d+):\d+: error: extended character [\xa0\u2000-\u200b\u202f\u3000] is not valid",
        r"\1 has special spaces, first on line \2, as text from a web page or PDF does; replace them with plain ones",
    ),
    (
        r"\b(helper_(?:cuda|functions|math|string|timer)\.h): No such file",
        r"\1 is part of NVIDIA's cuda-samples, not of CUDA; name their Common folder with -I",
    ),
    (
        r"\b(cutil\w*\.h): No such file",
        r"\1 was part of NVIDIA's GPU Computing SDK, not of CUDA; name the folder that has it with -I",
    ),
    (
        rf"(?:cannot find -l|undefined reference to `)({_OTHER_LIBRARIES})|\b({_OTHER_LIBRARIES})\w*\.h: No such file",
        r"warpglass has no \1\2; of NVIDIA's libraries it has cuBLAS, cuBLASLt, cuFFT, cuRAND, cuSOLVER, cuSPARSE, "
        "NVRTC, Thrust and CUB",
    ),
    (r"\bnvrtc\.h: No such file", f"NVRTC is a separate download; {INSTALL_NVRTC}"),
    (
        r"\bGL/(?:gl|glu|glx|glext|glut|freeglut)\.h: No such file|cannot find -l(?:GL|GLU|glut)\b",
        "OpenGL or GLUT is missing; install both with `sudo apt install freeglut3-dev` or "
        "`sudo dnf install freeglut-devel`",
    ),
    (
        r"\bGL/glew\.h: No such file|cannot find -lGLEW\b",
        "GLEW is missing; install it with `sudo apt install libglew-dev` or `sudo dnf install glew-devel`",
    ),
    (r"multiple definition of `main'", "the sources make one program; give each program a command of its own"),
    (r"undefined reference to `gl(?:ut)?[A-Z]", "link OpenGL and GLUT with -lGL -lglut"),
    (r"undefined reference to `cublas(?!Lt|Xt)", "link cuBLAS with -lcublas"),
    (r"undefined reference to `cublasLt", "link cuBLASLt with -lcublasLt"),
    (r"undefined reference to `cusparse(?!Lt)", "link cuSPARSE with -lcusparse"),
    (r"undefined reference to `nvrtc", "link NVRTC with -lnvrtc"),
    (r"undefined reference to `cufft", "link cuFFT with -lcufft"),
    (r"undefined reference to `curand", "link cuRAND with -lcurand"),
    (r"undefined reference to `cusolver", "link cuSOLVER with -lcusolver"),
    (r"undefined reference to `cu[A-Z]", "link the driver API with -lcuda"),
    (r"undefined reference to `(?:omp|GOMP)_", "OpenMP needs `-Xcompiler -fopenmp`"),
    (
        r"Unresolved extern function|requires separate compilation mode",
        "calling device code in another file, or launching from a kernel, needs -rdc=true",
    ),
)


def for_failure(messages: str) -> str:
    """Lines to follow the messages of a failed build; usually none."""
    matches = ((re.search(pattern, messages, flags=re.M), advice) for pattern, advice in _HINTS)
    return "".join(f"warpglass: hint: {match.expand(advice)}\n" for match, advice in matches if match)


def utf16_source(inputs: Sequence[str], messages: str) -> str | None:
    """A source or header of a failed build that starts as UTF-16 does, with or without a byte-order mark."""
    sources = [name for name in inputs if name.endswith(SOURCE_SUFFIXES)]
    for name in filter(os.path.isfile, dict.fromkeys([*sources, *_BLAMED_FILE.findall(messages)])):
        with contextlib.suppress(OSError), open(name, "rb") as file:
            if re.match(rb"(?:\xff\xfe|\xfe\xff)|(?:[^\0]\0){4}|(?:\0[^\0]){4}", file.read(8)):
                return name
    return None
