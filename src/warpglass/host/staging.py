"""Launches whose arguments include arrays on the host, which are copied to the device and back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from warpglass.host.backend import Handle, Start
from warpglass.host.context import Context


@dataclass(frozen=True)
class Loan:
    offset: int  # of the pointer, among the packed parameters
    array: NDArray[Any]
    writes: bool

    @property
    def start(self) -> int:
        return self.array.ctypes.data

    @property
    def end(self) -> int:
        return self.start + self.array.nbytes


def launch_with_copies(context: Context, start: Start, params: bytearray, stream: Handle, loans: list[Loan]) -> None:
    """Returns when every array that the kernel may write has its results."""
    backend, buffers, placed = context.backend, [], []
    for group in _overlapping(loans):
        first = group[0].start
        buffer = context.allocate(max(loan.end for loan in group) - first)
        buffers.append(buffer)
        backend.upload(buffer.address, first, buffer.size, stream)
        placed += [(loan, buffer.address + loan.start - first) for loan in group]
    for loan, address in placed:
        params[loan.offset : loan.offset + 8] = address.to_bytes(8, "little")
    start(bytes(params), stream)
    for loan, address in placed:
        if loan.writes:
            backend.download(loan.start, address, loan.array.nbytes, stream)


def _overlapping(loans: list[Loan]) -> list[list[Loan]]:
    """Arrays that share memory on the host must share it on the device."""
    groups: list[list[Loan]] = []
    for loan in sorted(loans, key=lambda loan: loan.start):
        if groups and any(loan.start < earlier.end for earlier in groups[-1]):
            groups[-1].append(loan)
        else:
            groups.append([loan])
    return groups
