"""A benchmark of the Python package: `python examples/python_speed.py PATH/TO/pbrain-fivefold`."""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import fivefold

POSITIONS = [fivefold.Position(moves) for moves in ["c4e5d7f3", "m11k12l9j10k8", "h3j4g5i5h6h4f4g3i7"]]
NODES = 500_000
ROUNDS = 7


def through_python(_: object = None) -> int:
    engine = fivefold.Engine()
    return sum(engine.analyze(position, nodes=NODES)[0].nodes for position in POSITIONS)


def through_the_brain() -> None:
    lines = [f"INFO max_node {NODES}"]
    for position in POSITIONS:
        cells = [divmod(position.index(move), 15) for move in position.moves]
        stones = [f"{x},{y},{1 + (len(cells) - number) % 2}" for number, (y, x) in enumerate(cells)]
        lines += ["START 15", "BOARD", *stones, "DONE"]
    subprocess.run([sys.argv[1]], input="\n".join([*lines, ""]), text=True, capture_output=True, check=True, timeout=60)


def on_two_threads() -> None:
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(through_python, range(2)))


def random_game() -> None:
    position = fivefold.Position()
    while position.result is None:
        position.play(random.choice(position.legal_moves()))


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


rounds = [[seconds(work) for work in (through_python, through_the_brain, on_two_threads)] for _ in range(ROUNDS)]
print(f"Nodes a second, beside the brain: {statistics.median(brain / one for one, brain, _ in rounds):.2f}x")
print(f"Two threads, beside one: {statistics.median(2 * one / two for one, _, two in rounds):.2f}x")
print(f"Random games a second: {5000 / sum(seconds(random_game) for _ in range(5000)):.0f}")
