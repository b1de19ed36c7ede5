import pytest

from tests.support.xscreen import xscreen


@pytest.fixture
def screen():
    with xscreen() as env:
        yield env
