import pickle
import re
from pathlib import Path

import fivefold
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


def test_records_come_back_from_a_file(tmp_path):
    [tree] = fivefold.parse_records("(;RU[renju]PB[許]RE[B+R];B[hh]C[good](;W[ii];B[gg])(;W[hi]))")
    fivefold.write_records(tmp_path / "a.sgf", [tree, fivefold.Position("a1")])
    again, other = fivefold.read_records(tmp_path / "a.sgf")
    assert (again.black, again.result, again.moves, other.moves) == ("許", "black", ["h8", "i9", "g7"], ["a1"])
    assert (again.comment("h8"), again.variations("h8")) == ("good", ["i9", "h9"])
    assert pickle.loads(pickle.dumps(tree)).variations("h8") == ["i9", "h9"]
    assert again.position("h8h9") == fivefold.Position("h8h9", "renju")
    with pytest.warns(UserWarning, match="cannot hold"):
        fivefold.write_records(tmp_path / "a.txt", [tree])
    with pytest.raises(ValueError, match="must end in"):
        fivefold.write_records(tmp_path / "a.doc", [tree])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.sgf", "a.txt"]


def test_a_file_is_replaced_only_by_force_and_stays_private(tmp_path):
    path, games = tmp_path / "notes.txt", [fivefold.parse_records("h8i9")[0]]
    path.write_text("Dear Ann")
    path.chmod(0o600)
    mode = path.stat().st_mode
    with pytest.raises(FileExistsError, match="force=True"):
        fivefold.write_records(path, games)
    assert path.read_text() == "Dear Ann"
    fivefold.write_records(path, games, force=True)
    assert (path.read_text(), path.stat().st_mode) == ("h8i9\n", mode)
    with pytest.raises(FileNotFoundError, match="no folder"):
        fivefold.write_records(tmp_path / "no" / "a.sgf", games)
    assert list(tmp_path.iterdir()) == [path]


def test_a_library_keeps_its_rule_and_its_encoding(tmp_path):
    first, copy = tmp_path / "a.lib", tmp_path / "b.lib"
    fivefold.write_records(first, fivefold.parse_records("h8 {花月}", rule="renju"), encoding="gbk")
    [named] = fivefold.read_records(first, encoding="gbk")
    assert (named.rule, named.position().rule, named.position(rule="caro").rule) == ("renju", "renju", "caro")
    with pytest.warns(UserWarning, match="encoding= of read_records"):
        [unnamed] = fivefold.read_records(first)
    for record in (named, unnamed, pickle.loads(pickle.dumps(named)), pickle.loads(pickle.dumps(unnamed))):
        fivefold.write_records(copy, [record], force=True)
        assert copy.read_bytes() == first.read_bytes()
    with pytest.raises(ValueError, match="encoding= of read_records"):
        fivefold.write_records(tmp_path / "a.sgf", [unnamed])
    fivefold.write_records(tmp_path / "a.sgf", fivefold.parse_records("h8i9", rule="renju"))
    assert fivefold.read_records(tmp_path / "a.sgf")[0].rule == "renju"


def test_a_records_swaps_and_passes_count():
    [swap2] = fivefold.parse_records("1. a1 h8 2. o1 white 3. -- h9")
    assert [move.verdict for move in fivefold.review(swap2.position(), nodes=2000)][:3] == [None] * 3
    assert any(move.verdict for move in fivefold.review(swap2.position(), nodes=2000, opening=0)[:3])
    assert fivefold.parse_records("h8 i9 pass pass", rule="renju")[0].position().result == "draw"


@pytest.mark.parametrize("wrong", [b"h8", None, 8, ["h8"]])
def test_an_argument_of_the_wrong_type_is_a_type_error(wrong, tmp_path):
    for call in (fivefold.parse_records, fivefold.read_records, fivefold.load_self_play):
        with pytest.raises(TypeError):
            call(wrong)
    with pytest.raises(TypeError):
        fivefold.write_records(tmp_path / "a.sgf", wrong)


def test_self_play_loads_as_arrays():
    games = fivefold.load_self_play(ROOT / "tests/samples/rounds/round-1.games")
    count = len(games.best)
    assert count > 100 and games.planes.shape == (count, 3, 11, 11)
    stones = games.planes[:, :2].sum(axis=1).reshape(count, -1)
    rows, goes_on = np.arange(count), games.game[1:] == games.game[:-1]
    assert not stones[rows, games.best].any() and stones[rows[1:], games.played[:-1]][goes_on].all()
    assert (games.outcome[1:] + games.outcome[:-1] == 1)[goes_on].all()
    assert games.outcome[games.win_chance == 1].mean() > 0.9
    with pytest.raises(ValueError, match="self-play"):
        fivefold.load_self_play(__file__)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "renju.games").write_bytes((ROOT / "tests/samples/rounds/round-1.games").read_bytes())
    examples, names = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL), {}
    for example in examples:
        exec(example, names)
    assert examples and capsys.readouterr().out
