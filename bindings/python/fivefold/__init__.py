"""Gomoku, renju and caro: a referee, a strong engine and a solver.

>>> position = Position("g8a1h8c1i8e1")
>>> solve(position).result
'win'

A bad value raises ValueError with the cause, and leaves the object as it was. A search releases the
GIL, and ends on Ctrl-C.
"""

from fivefold import brain
from fivefold._core import Engine, Position, Record, __version__, analyze_many, review, solve
from fivefold._files import SelfPlay, load_self_play, parse_records, read_records, write_records
from fivefold._results import Line, ReviewedMove, Solution

__all__ = [
    "Engine",
    "Line",
    "Position",
    "Record",
    "ReviewedMove",
    "SelfPlay",
    "Solution",
    "__version__",
    "analyze_many",
    "brain",
    "load_self_play",
    "parse_records",
    "read_records",
    "review",
    "solve",
    "write_records",
]
