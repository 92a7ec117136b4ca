"""The errors that warpglass reports to its user, in place of a traceback."""


class WarpglassError(Exception):
    """A problem whose message is complete enough to show as it is."""


class PtxError(WarpglassError):
    """PTX or a fat binary is malformed, or past a stated limit."""


class DeviceError(WarpglassError):
    """A device's name is unknown, or its file is wrong."""


class UnsupportedError(WarpglassError):
    """The program uses something that warpglass does not implement. The message names it."""


class CudaError(WarpglassError):
    """A failure that CUDA's manuals give a code. `name` is the runtime's, such as "cudaErrorInvalidValue"."""

    def __init__(self, name: str, detail: str = "") -> None:
        super().__init__(f"{name}: {detail}" if detail else name)
        self.name = name
        self.detail = detail


class PointerError(CudaError):
    """A call cannot use a pointer. `size` is how far it would reach.

    `role` is "source", "destination", "freed", or "argument" for where a call takes or leaves its own values.
    """

    def __init__(self, detail: str, role: str, address: int, size: int = 0) -> None:
        super().__init__("cudaErrorInvalidValue", detail)
        self.role, self.address, self.size = role, address, size


class OperandError(PointerError):
    """A library's kernel would fault on an operand. `role` is its name."""

    def __init__(self, detail: str, role: str, address: int, size: int) -> None:
        super().__init__(detail, role, address, size)
        self.name = "cudaErrorIllegalAddress"


class BadIndexError(CudaError):
    """An index or offset in a library's operand leads outside its array."""

    def __init__(self, detail: str) -> None:
        super().__init__("cudaErrorInvalidValue", detail)


class ExplainedError(CudaError):
    """Its code alone would leave the user guessing, so its detail is printed, once."""


class AddressLimitError(ExplainedError):
    """An allocation that a GPU would grant fails for the process's `ulimit -v`, so the user is told."""

    def __init__(self, detail: str) -> None:
        super().__init__("cudaErrorMemoryAllocation", detail)


class BuildError(WarpglassError):
    """A compiler or linker refused the program. The message holds what it said."""


def is_unset(pointer: int) -> bool:
    """Whether it is, give or take an index, what `check` has g++ put in a local variable that nothing sets."""
    return abs(pointer % 2**64 - 0xFEFEFEFE_FEFEFEFE) < 2**40


def require(condition: object, detail: str, error: str = "cudaErrorInvalidValue") -> None:
    """Refuse a call with one of CUDA's error codes, unless the condition holds."""
    if not condition:
        raise CudaError(error, detail)
