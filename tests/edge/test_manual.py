import re
from pathlib import Path

import pytest

EXAMPLES = re.findall(
    r"```python\n(.*?)```", Path(__file__).parents[2].joinpath("docs/edge.md").read_text("utf-8"), re.DOTALL
)


@pytest.mark.parametrize("index", [0, 1])
def test_the_manuals_example_runs_and_its_assertions_hold(index):
    assert "assert" in EXAMPLES[index]
    exec(EXAMPLES[index], {})
