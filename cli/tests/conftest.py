import json
import sys
from dataclasses import dataclass

import pytest

from motekey.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def motekey(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        monkeypatch.setattr(sys, "argv", ["motekey", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_info:
            main()
        return Outcome(exit_info.value.code or 0, *capsys.readouterr())

    return invoke
