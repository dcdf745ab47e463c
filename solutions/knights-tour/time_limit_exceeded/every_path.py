"""Mistake: tries every path, which only a compiled language does in time."""

import sys

Square = tuple[int, int]
JUMPS = [(y, x) for y in range(-2, 3) for x in range(-2, 3) if abs(x * y) == 2]


def longest(here: Square, free: set[Square]) -> int:
    moves = {(here[0] + down, here[1] + right) for down, right in JUMPS} & free
    return 1 + max((longest(to, free - {to}) for to in moves), default=0)


for board in sys.stdin.read().strip().split("\n\n"):
    rows = board.split()
    symbols = {(y, x): s for y, row in enumerate(rows) for x, s in enumerate(row)}
    start = next(at for at in symbols if symbols[at] == "K")
    print(longest(start, {at for at in symbols if symbols[at] == "O"}))
