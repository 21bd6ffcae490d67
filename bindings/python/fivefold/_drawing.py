"""A position as text and as a picture."""

from fivefold._core import Position

PITCH = 28
"""Pixels from one line of the board to the next."""


def text(position: Position) -> str:
    """X is Black, O is White, and ! is forbidden."""
    width, height = position.size
    forbidden = position.forbidden()

    def symbol(x: int, y: int) -> str:
        empty = "!" if position.name((x, y)) in forbidden else "."
        return {"black": "X", "white": "O", None: empty}[position.stone((x, y))]

    heading = "   " + " ".join(position.name((x, 0))[0] for x in range(width))
    rows = (f"{y + 1:2} " + " ".join(symbol(x, y) for x in range(width)) for y in range(height))
    return "\n".join([heading, *rows])


def svg(position: Position) -> str:
    """With numbered moves, and the last move, a five and the forbidden cells marked."""
    width, height = position.size
    moves, forbidden = position.moves, position.forbidden()
    marked = position.five or moves[-1:]
    across, down = PITCH * (width + 1), PITCH * (height + 1)
    parts = [f'<rect width="{across}" height="{down}" rx="5" fill="#e8c98d"/>']

    def write(x: float, y: float, words: object, fill: str) -> None:
        parts.append(f'<text x="{x}" y="{y + 4}" fill="{fill}">{words}</text>')

    for x in range(1, width + 1):
        parts.append(f'<path d="M{PITCH * x} {PITCH}V{down - PITCH}" stroke="#7a6234"/>')
        write(PITCH * x, PITCH / 4, position.name((x - 1, 0))[0], "#4d3a17")
    for y in range(1, height + 1):
        parts.append(f'<path d="M{PITCH} {PITCH * y}H{across - PITCH}" stroke="#7a6234"/>')
        write(PITCH / 4, PITCH * y, y, "#4d3a17")
    for index in range(width * height):
        name, stone = position.name(index), position.stone(index)
        x, y = PITCH * (index % width + 1), PITCH * (index // width + 1)
        if stone:
            rim = 'stroke="#d92b1c" stroke-width="3"' if name in marked else 'stroke="#555"'
            parts.append(f'<circle cx="{x}" cy="{y}" r="{PITCH / 2 - 2}" fill="{stone}" {rim}/>')
            write(x, y, moves.index(name) + 1 if name in moves else "", "white" if stone == "black" else "black")
        elif name in forbidden:
            parts.append(f'<path d="M{x - 6} {y - 6}l12 12m0-12l-12 12" stroke="#c21807" stroke-width="3"/>')
    frame = f'width="{across}" height="{down}" font-family="sans-serif" font-size="11" text-anchor="middle"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{"".join(parts)}</svg>'
