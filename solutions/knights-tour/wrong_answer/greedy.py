"""Mistake: always moves to the square with the fewest exits, and never backtracks."""

import sys

Square = tuple[int, int]


def moves(here: Square, free: set[Square]) -> list[Square]:
    return sorted((y, x) for y, x in free if abs((y - here[0]) * (x - here[1])) == 2)


def walk(here: Square, free: set[Square]) -> int:
    length = 1
    while choices := moves(here, free):
        # A square without exits ends the walk, so it is the last resort.
        here = min(choices, key=lambda to: len(moves(to, free)) or 9)
        free.remove(here)
        length += 1
    return length


for board in sys.stdin.read().strip().split("\n\n"):
    rows = board.split()
    symbols = {(y, x): s for y, row in enumerate(rows) for x, s in enumerate(row)}
    start = next(at for at in symbols if symbols[at] == "K")
    print(walk(start, {at for at in symbols if symbols[at] == "O"}))
