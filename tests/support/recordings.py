"""Answers to seeded cases, from a real GPU or from ours, as JSON.

A suite is a module with `all_cases()` and `answer(driver, case)`. To record one on a GPU, from the tests folder:

    python -m support.recordings matrix.matrix_cases > matrix/answers.json
"""

import ctypes
import importlib
import json
import os
import sys
import zlib
from pathlib import Path

from support.bare_driver import BareDriver

# Compiling every case's kernel takes minutes, so the tests take a sample unless this is set.
EXHAUSTIVE = bool(os.environ.get("WARPGLASS_TEST_EXHAUSTIVE"))


def key(case):
    return f"{zlib.crc32(case.name.encode()):08x}"


def checksum(array):
    return f"{zlib.crc32(array.tobytes()):08x}"


def recorded(suite):
    return json.loads(Path(suite.__file__).with_name("answers.json").read_text())["answers"]


def ours(suite, cases):
    """In a process of its own, since our libcuda takes over signals and the exit status."""
    from support import programs
    from warpglass.capi.build import library_folder

    command = (sys.executable, "-m", __name__, suite.__name__, library_folder() / "libcuda.so.1", *map(key, cases))
    result = programs.call(*command, cwd=Path(__file__).parents[1], limit_s=1200)
    assert result.status == 0, result.stderr
    return json.loads(result.stdout)["answers"]


def main(suite_name, library="libcuda.so.1", *keys):
    suite, driver = importlib.import_module(suite_name), BareDriver(library)
    device = ctypes.create_string_buffer(256)
    driver.call("cuDeviceGetName", device, len(device), 0)
    cases = [case for case in suite.all_cases().values() if not keys or key(case) in keys]
    answers = {key(case): suite.answer(driver, case) for case in cases}
    print(json.dumps({"device": device.value.decode(), "answers": answers}, indent=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
