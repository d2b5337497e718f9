import json
from pathlib import Path

import pytest

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture(scope="session")
def chain():
    from clearpost import Chain

    return Chain(device="cpu")


@pytest.fixture(scope="session", params=["edge", "chain"])
def check(request):
    """What the library and the chain must both get right is tested through both."""
    import spe_edge

    return spe_edge.check if request.param == "edge" else request.getfixturevalue("chain").check
