import subprocess
import sys

import pytest
from helpers import namespace_of, run_cell

from cards.yukon.export import export_program
from cards.yukon.referee import after_move, legal_moves


def test_the_exported_program_runs_by_itself(tmp_path):
    namespace = namespace_of("05_yukon_moves") | namespace_of("06_yukon_updating")
    script = "import random as r\nB = {'foundation': 9}\nf = lambda m: B.get(m.to, r.random())\n"
    run_cell(script + "def choice_from(moves, board):\n    return max(moves, key=f)", namespace)
    three = [namespace[name] for name in ("possible_moves", "choice_from", "updated")]
    path = export_program(tmp_path / "yukon.py", *three)
    output = subprocess.check_output([sys.executable, path, "4"], encoding="utf-8")
    assert output.splitlines()[-1].startswith(("Won after", "Lost after"))
    assert "def split_at" in path.read_text(encoding="utf-8")

    export_program(path, legal_moves, namespace["choice_from"], after_move)
    assert "import legal_moves as possible_moves" in path.read_text(encoding="utf-8")
    path.write_text("mine")
    with pytest.raises(FileExistsError):
        export_program(path, *three)
    assert path.read_text() == "mine"
