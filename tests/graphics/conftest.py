import pytest

import warpglass as wg


@pytest.fixture(scope="session")
def gpu():
    return wg.Device("h100")
