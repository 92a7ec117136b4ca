"""The toolkit's `nvidia-smi`: the queries that build scripts make, answered for the virtual devices."""

import argparse
import uuid

from warpglass import devices, settings
from warpglass.capi import CUDA_VERSION
from warpglass.cli import messages
from warpglass.errors import UnsupportedError, WarpglassError
from warpglass.machine.device import Device

_DRIVER_VERSION = "580.65.06"  # the first that runs CUDA 13.0
_UNITS = {"memory.total": "MiB", "memory.free": "MiB", "memory.used": "MiB", "utilization.gpu": "%"}
_SYNONYMS = {"gpu_name": "name", "gpu_uuid": "uuid", "gpu_bus_id": "pci.bus_id"}

Fields = dict[str, object]


def main() -> None:
    parser = argparse.ArgumentParser(prog="nvidia-smi", description="Describes warpglass's virtual GPUs.")
    parser.add_argument("-L", "--list-gpus", action="store_true")
    parser.add_argument("-i", "--id", metavar="INDEX,...")
    parser.add_argument("--query-gpu", metavar="FIELD,...")
    parser.add_argument("--format", default="csv", metavar="csv[,noheader][,nounits]")
    given = parser.parse_args()
    with messages.errors_as_exit_status():
        gpus = [_fields(ordinal) for ordinal in _chosen(given.id)]
        if given.query_gpu is not None:
            lines = _table(gpus, _items(given.query_gpu), _items(given.format))
        else:
            lines = ["GPU {index}: {name} (UUID: {uuid})".format_map(gpu) for gpu in gpus]
            if not given.list_gpus:
                cuda = f"{CUDA_VERSION // 1000}.{CUDA_VERSION % 1000 // 10}"
                lines.insert(0, f"NVIDIA-SMI (warpglass)   Driver Version: {_DRIVER_VERSION}   CUDA Version: {cuda}")
        print(*lines, sep="\n")


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def _chosen(indices: str | None) -> list[int]:
    every = [str(ordinal) for ordinal in range(settings.device_count())]
    chosen = every if indices is None else _items(indices)
    if not {*chosen} <= {*every}:
        raise WarpglassError(f"nvidia-smi: there is no GPU {indices}; the indices are {', '.join(every)}")
    return [int(index) for index in chosen]


def _fields(ordinal: int) -> Fields:
    device = Device(devices.load(settings.device()), ordinal)  # not a context, of which a tool would expect a report
    mebibytes = device.spec.memory_bytes >> 20
    return {
        "index": ordinal,
        "count": settings.device_count(),
        "name": device.spec.name,
        "uuid": f"GPU-{uuid.UUID(bytes=device.uuid)}",
        "pci.bus_id": f"0000{device.pci_bus_id}",
        "compute_cap": "{}.{}".format(*device.spec.compute_capability),
        "driver_version": _DRIVER_VERSION,
        # Each process has virtual GPUs of its own, so these ones are idle.
        "memory.total": mebibytes,
        "memory.free": mebibytes,
        "memory.used": 0,
        "utilization.gpu": 0,
    }


def _table(gpus: list[Fields], asked: list[str], formats: list[str]) -> list[str]:
    if not {"csv"} <= {*formats} <= {"csv", "noheader", "nounits"}:
        raise WarpglassError("nvidia-smi: --format takes csv, and then noheader or nounits")
    names = [_SYNONYMS.get(name, name) for name in asked]
    for name in names:
        if name not in gpus[0]:
            raise UnsupportedError(f"nvidia-smi: the field {name!r} is not supported; there are {', '.join(gpus[0])}")
    units = {} if "nounits" in formats else _UNITS
    heading = [f"{name} [{_UNITS[name]}]" if name in _UNITS else name for name in names]
    rows = [[f"{gpu[name]} {units.get(name, '')}".rstrip() for name in names] for gpu in gpus]
    return [", ".join(row) for row in (rows if "noheader" in formats else [heading, *rows])]


if __name__ == "__main__":
    main()
