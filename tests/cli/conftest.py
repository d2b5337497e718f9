import pytest
from click.testing import CliRunner

from clearpost.cli import main


@pytest.fixture
def clearpost(tmp_path, monkeypatch):
    """Runs a command in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False, color=True)

    return run
