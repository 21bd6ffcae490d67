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
