from pathlib import Path

import pytest
from support import programs

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("saxpy", "saxpy on NVIDIA H100 80GB HBM3: 1000000 elements, 0 wrong\n"),
        ("convolution", "convolution: 1000 x 700 pixels, 0 wrong\n"),
        ("reduction", "reduction: 5000000 values add up to 247500000; the host says 247500000\n"),
    ],
)
def test_example(name, printed):
    result = programs.run(EXAMPLES / f"{name}.cu")
    assert (result.status, result.stdout, result.stderr) == (0, printed, "")
