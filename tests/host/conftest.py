import os
from pathlib import Path

import pytest

import warpglass as wg


@pytest.fixture(scope="module", params=["virtual", "hardware"])
def device(request):
    """A virtual GPU, and a real one if there is one. WARPGLASS_TEST_DRIVER names a stand-in for its driver."""
    if request.param == "virtual":
        return wg.Device("h100")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARPGLASS_DRIVER", os.environ.get("WARPGLASS_TEST_DRIVER", ""))
        try:
            return wg.Device.hardware()
        except wg.NoHardwareError as error:
            pytest.skip(str(error))


@pytest.fixture(scope="session")
def kernels_file():
    return Path(__file__).with_name("kernels.cu")


@pytest.fixture(scope="module")
def module(device, kernels_file):
    return device.compile(kernels_file)
