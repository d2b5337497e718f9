import pytest


@pytest.fixture(scope="session")
def chain():
    from clearpost import Chain

    return Chain(device="cpu")
