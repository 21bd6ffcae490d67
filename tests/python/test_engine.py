import multiprocessing
import signal
import subprocess
import sys
import threading
import time

import fivefold
import pytest
from fivefold import Engine, Position

QUIET = Position("c4e5d7f3")
SHARED = Engine(threads=2)


def summary(lines):
    return [(line.pv, line.win_chance) for line in lines]


def test_lines_by_nodes_are_repeatable_and_ranked():
    lines = Engine().analyze(QUIET, nodes=5000, lines=3)
    assert summary(lines) == summary(Engine().analyze(QUIET, nodes=5000, lines=3))
    assert len({line.move for line in lines}) == 3 and lines[0].move == lines[0].pv[0]
    assert Engine().analyze(QUIET, nodes=5000, exclude=[lines[0].move])[0].move != lines[0].move


def test_a_level_varies_unless_it_has_a_seed():
    def game(engine):
        position = Position("h8")
        for _ in range(7):
            position.play(engine.choose(position))
        return tuple(position.moves)

    assert len({game(Engine(level=2.5)) for _ in range(6)}) > 1
    assert game(Engine(level=2.5, seed=1)) == game(Engine(level=2.5, seed=1))


def label(moves):
    SHARED.choose(QUIET, nodes=1000)
    return fivefold.analyze_many([Position(moves)], nodes=1e3)[0]


def test_a_search_of_very_few_nodes_gives_a_value_and_no_placeholder():
    cells = Position("h8a1").legal_moves()
    positions = [Position(["h8", "a1", cell]) for cell in cells]
    chances = [lines[0].win_chance for lines in fivefold.analyze_many(positions, nodes=1)]
    # White has wasted a move, so almost none of these is level.
    assert len(set(chances)) > 10 and chances.count(0.5) < 3


def test_a_batch_gives_what_a_new_engine_would_in_order_and_after_a_fork():
    games = ["h8", "c4e5", "h8i9g7", "c4e5d7"]
    expected = [summary(Engine().analyze(Position(moves), nodes=1000)) for moves in games]
    assert [summary(lines) for lines in fivefold.analyze_many(map(Position, games), nodes=1000)] == expected
    if sys.platform == "linux":
        SHARED.choose(QUIET, nodes=1000)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert list(map(summary, pool.map_async(label, games).get(60))) == expected


def test_solve_and_review():
    won = Position("g8a1h8c1i8e1")
    assert fivefold.solve(won).result == "win" and '"steps"' in fivefold.solve(won, vcf=True).proof
    assert fivefold.solve(Position("h8"), time=1).result == "none"
    won.play("o15")
    last = fivefold.review(won, nodes=2000)[-1]
    assert (last.move, last.verdict) == ("o15", "misses a forced win") and last.why.startswith("Black had a win")


def test_a_search_releases_the_gil():
    search = threading.Thread(target=lambda: Engine().analyze(QUIET, time=1))
    search.start()
    ticks = 0
    while search.is_alive():
        time.sleep(0.005)
        ticks += 1
    assert ticks > 20


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
@pytest.mark.parametrize(
    "call", ["Engine().analyze(p, time=600)", "analyze_many([p] * 99, time=9)", "review(p, time=600)"]
)
def test_ctrl_c_ends_a_search(call):
    script = f"""
import os, signal, threading
from fivefold import *
p = Position("c4e5d7f3")
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
{call}
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=30, capture_output=True).returncode == -signal.SIGINT


def test_bad_input_is_a_value_error_and_the_engine_goes_on():
    engine, over = Engine(), Position("a1a2b1b2c1c2d1d2e1")
    for call, cause in [
        (lambda: engine.analyze(over), "already has five"),
        (lambda: engine.analyze(QUIET, nodes=-1), "nodes must be"),
        (lambda: engine.analyze(QUIET, time=float("nan")), "time must be"),
        (lambda: engine.analyze(QUIET, lines=0), "lines must be"),
        (lambda: engine.analyze(QUIET, exclude=QUIET.legal_moves()), "every empty cell"),
        (lambda: Engine(level=11), "from 1 to 10"),
        (lambda: Engine(threads=0), "threads must be"),
        (lambda: fivefold.analyze_many([QUIET, over]), "position 1"),
        (lambda: fivefold.solve(over), "already has five"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    assert engine.analyze(QUIET, nodes=100, time=float("inf"), lines=10**9)
