"""Stream programming in Brook's syntax, translated to CUDA.

>>> program = brook.compile("kernel void scale(float k, float a<>, out float b<>) { b = k * a; }")
>>> a, b = brook.stream([1, 2, 3]), brook.zeros(3)
>>> program.scale(2, a, b)
"""

from warpglass.brook.program import Program, compile, translate
from warpglass.brook.streams import Stream, stream, zeros
from warpglass.brook.tokens import BrookError

__all__ = ["BrookError", "Program", "Stream", "compile", "stream", "translate", "zeros"]
