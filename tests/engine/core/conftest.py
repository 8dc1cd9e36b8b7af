import pytest

from support.probes import Rig


@pytest.fixture
def rig():
    return Rig()


@pytest.fixture
def lenient():
    return Rig(strict=False)
