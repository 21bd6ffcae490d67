#!/usr/bin/env python3
"""A Gomocup brain. It plays where it would make, or else stop, the longest rows."""

import random

import fivefold


def choose(position: fivefold.Position) -> str:
    width, height = position.size
    stones = {(x, y): position.stone((x, y)) for x in range(width) for y in range(height)}

    def run(x: int, y: int, dx: int, dy: int, colour: str) -> int:
        return 1 + run(x + dx, y + dy, dx, dy, colour) if stones.get((x + dx, y + dy)) == colour else 0

    def appeal(move: str) -> float:
        y, x = divmod(position.index(move), width)
        return random.random() + sum(
            (2 if colour == position.to_move else 1) * 8.0 ** (run(x, y, dx, dy, colour) + run(x, y, -dx, -dy, colour))
            for colour in ("black", "white")
            for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
        )

    return max(position.legal_moves() or position.forbidden(), key=appeal)


fivefold.brain.run(choose, name="example")
