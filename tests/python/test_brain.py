import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("FIVEFOLD", ROOT / "target/debug/fivefold")


def converse(function, lines):
    script = f"import fivefold\nfivefold.brain.run({function})"
    return subprocess.run([sys.executable, "-c", script], input=lines, text=True, capture_output=True, timeout=60)


def test_the_function_sees_the_game_and_its_time_and_what_it_prints_is_a_message():
    function = "lambda p: print(p.rule, *p.moves, 0 < fivefold.brain.time_left() < 0.3) or p.legal_moves()[0]"
    said = converse(function, "START 9\r\nINFO rule 4\nINFO timeout_turn 300\nTURN 0,0\nTURN 0,0\nturn 2,0\nEND\n")
    assert said.stdout.splitlines() == [
        "OK",
        "MESSAGE renju a1 True",
        "1,0",
        "ERROR 0,0 is occupied",
        "MESSAGE renju a1 b1 c1 True",
        "3,0",
    ]


@pytest.mark.parametrize(
    ("function", "error"), [("lambda p: 1 / 0", "ZeroDivision"), ("lambda p: 0", "a1 is occupied")]
)
def test_a_faulty_function_ends_the_brain_with_its_error(function, error):
    said = converse(function, "START 9\nTURN 0,0\n")
    assert said.returncode == 1 and error in said.stderr


def test_the_example_passes_the_check():
    command = [PROGRAM, "check", "--json", "--rule", "freestyle,renju", sys.executable, ROOT / "examples/brain.py"]
    checks = json.loads(subprocess.run(command, capture_output=True, timeout=300).stdout)["checks"]
    assert len(checks) > 15 and [check for check in checks if not check["passed"]] == []
