"""Turns a function from a position to a move into a Gomocup brain.

`fivefold.brain.run(lambda position: position.legal_moves()[0])` is a whole one.
"""

import contextlib
import io
import sys
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import SupportsIndex

from fivefold import _core
from fivefold._core import Position

Move = str | SupportsIndex | tuple[int, int]

_deadline: ContextVar[float] = ContextVar("deadline")


def time_left() -> float:
    """The seconds that the move being chosen may still take, within the limits for a move and for the game."""
    if (deadline := _deadline.get(None)) is None:
        raise ValueError("time_left is only known while a brain chooses its move")
    return max(0.0, deadline - time.monotonic())


class _Messages(io.StringIO):
    """Any other line on stdout would lose the game in Piskvork."""

    def __init__(self, send: Callable[[bytes], object]) -> None:
        super().__init__()
        self._send = send
        self._unfinished = ""

    def write(self, text: str) -> int:
        *lines, self._unfinished = (self._unfinished + text).replace("\r", "\n").split("\n")
        self._send("".join(f"MESSAGE {line}\n" for line in lines if line).encode(errors="replace"))
        return len(text)


def run(choose: Callable[[Position], Move], *, name: str = "python") -> None:
    """Speaks the protocol on stdin and stdout until the manager ends it, and calls `choose` for each move.

    What `choose` prints goes to the manager as MESSAGE lines. If it raises, or its move cannot be played,
    the brain ends with that error.
    """

    def timed(position: Position, seconds: float) -> Move:
        _deadline.set(time.monotonic() + seconds)
        move = choose(position)
        print()  # What was left without a line end.
        return move

    source, sink = sys.stdin.buffer, sys.stdout.buffer
    with contextlib.redirect_stdout(_Messages(sink.write)):
        _core.run_brain(timed, name, source, sink)
