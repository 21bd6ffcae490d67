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
        warnings.warn(note.replace("--out-encoding", "encoding=").replace("--encoding", "encoding="), stacklevel=3)


def read_records(path: FileName, *, encoding: str | None = None, size: Size = 15) -> list[Record]:
    """The games of a file in any format that fivefold reads. What was odd or unreadable comes as a warning.

    `encoding` overrides what the file declares, and `size` is for a record that states none.
    """
    records, notes = _core.decode_records(Path(path).read_bytes(), path, encoding, size)
    _warn(notes)
    return records


def parse_records(text: str, *, size: Size = 15) -> list[Record]:
    """The games of a text, such as pasted moves, SGF or a link."""
    records, notes = _core.decode_records(text.encode(), "", "utf-8", size)
    _warn(notes)
    return records


def unpickle_record(sgf: bytes) -> Record:
    return _core.decode_records(sgf, "", None, 15)[0][0]


def write_records(path: FileName, games: Iterable[Record | Position], *, encoding: str | None = None) -> None:
    """Writes the format that the name ends in. What that cannot hold comes as a warning.

    The file is written beside its target and renamed, so a failure leaves the old one whole.
    """
    records = [Record(game) if isinstance(game, Position) else game for game in games]
    data, notes = _core.encode_records(records, path, encoding)
    target = Path(path).resolve()
    target.parent.stat()  # An error should name the folder, not the draft.
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    _warn(notes)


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
