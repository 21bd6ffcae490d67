"""Files, whose bytes the library reads and writes."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fivefold import _core
from fivefold._core import Position, Record

Size = int | str | tuple[int, int]
FileName = str | os.PathLike[str]


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)


def read_records(
    path: FileName, *, encoding: str | None = None, size: Size | None = None, rule: str | int | None = None
) -> list[Record]:
    """The games of a file in any format that fivefold reads. What was odd or unreadable comes as a warning.

    `encoding` and `rule` override what the file says, and `size` is for a record that states none.
    """
    records, notes = _core.decode_records(Path(path).read_bytes(), path, encoding, size, rule)
    _warn(notes)
    return records


def parse_records(text: str, *, size: Size | None = None, rule: str | int | None = None) -> list[Record]:
    """The games of a text, such as pasted moves, SGF or a link."""
    if not isinstance(text, str):
        raise TypeError(f"parse_records takes a str, not {type(text).__name__}; read_records reads a file")
    records, notes = _core.decode_records(text.encode(), "", "utf-8", size, rule)
    _warn(notes)
    return records


def unpickle_record(sgf: bytes) -> Record:
    return _core.decode_records(sgf, "", None, None, None)[0][0]


def write_records(
    path: FileName, games: Iterable[Record | Position], *, encoding: str | None = None, force: bool = False
) -> None:
    """Writes the format that the name ends in. What that cannot hold comes as a warning.

    A file that is there already raises FileExistsError, unless `force` is true. A `.lib` or psq file
    has the encoding that its records were read in, unless `encoding` names another.
    """
    records = [Record(game) if isinstance(game, Position) else game for game in games]
    _warn(_core.save_records(records, path, encoding, force))


@dataclass(frozen=True)
class SelfPlay:
    """The searched positions of a self-play file. Each array has a row for each, seen by the side to move."""

    rule: str
    planes: NDArray[np.int8]
    """Of shape (positions, 3, height, width), as `Position.planes` gives them."""
    best: NDArray[np.int16]
    """The index of the search's choice."""
    played: NDArray[np.int16]
    """The index of the move that was made, which may have been an exploration move."""
    win_chance: NDArray[np.float32]
    """What the search expected, from 0 to 1."""
    outcome: NDArray[np.float32]
    """How the game ended: 1, 0.5 or 0."""
    game: NDArray[np.uint64]
    """The number of the game, by which to hold some out."""


def load_self_play(path: FileName) -> SelfPlay:
    """Reads a file from `fivefold train selfplay`."""
    return SelfPlay(**_core.decode_self_play(Path(path).read_bytes()))
