"""What searches return. These are plain data, so they compare, copy and pickle."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Line:
    """One line of play, as a search judged it for the side to move."""

    pv: list[str]
    """The best play, from the move on."""
    win_chance: float
    """The expected result from 0 to 1, with a draw as a half. Only a proof gives 0 or 1."""
    points: int | None
    """The evaluation, or None if the result is proven."""
    plies_to_end: int | None
    """The most plies that a proven win or loss takes."""
    depth: int
    nodes: int
    """Of the whole search."""
    time: float
    """In seconds, of the whole search."""

    @property
    def move(self) -> str:
        """The first move of the line."""
        return self.pv[0]


@dataclass(frozen=True)
class Solution:
    """What `solve` found."""

    result: Literal["win", "none", "unknown"]
    """It is "none" if there is no win of that kind, and "unknown" if the time ran out."""
    line: list[str]
    """The win against the longest defence, or an empty list."""
    proof: str | None = field(repr=False)
    """The text of a proof file, which `fivefold solve --check` reads."""


@dataclass(frozen=True)
class ReviewedMove:
    """The engine's verdict on one move."""

    colour: Literal["black", "white"]
    move: str
    win_chance: float
    """For the mover, after the move."""
    best: Line
    """The best line in its place."""
    verdict: str | None
    """Such as "blunder" or "misses a forced win"."""
    why: str | None
    """A sentence that explains the verdict."""
    kind: str | None = None
    """The kind of mistake for a program to read, such as "ignored_three" or "missed_win"."""
