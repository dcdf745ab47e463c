"""Branch and bound on bitboards, which is what makes Python fast enough."""

import sys

# Two spare columns keep moves from wrapping around a side.
STRIDE = 17
JUMPS = [STRIDE - 2, STRIDE + 2, 2 * STRIDE - 1, 2 * STRIDE + 1]


def attacked(squares: int) -> tuple[int, int]:
    """The squares one move from any of `squares`, and from at least two of them."""
    once = twice = 0
    for jump in JUMPS:
        for targets in (squares << jump, squares >> jump):
            twice |= once & targets
            once |= targets
    return once, twice


def most_squares(knight: int, free: int) -> int:
    """Colours alternate, and a square with one neighbour can only end a path."""
    own, grown = -1, 0
    while grown != own:
        own = grown
        other, other_passable = (found & free for found in attacked(own | knight))
        grown, own_passable = (found & free for found in attacked(other))
    owns, others = own_passable.bit_count(), other_passable.bit_count()
    odd = 2 * min(others, owns + (own != own_passable)) + 1
    even = 2 * min(owns + 1, others + (other != other_passable))
    return max(odd, even)


def longest(knight: int, free: int, to_beat: int) -> int:
    """The length of a longest path, or `to_beat` if that is more."""
    best, bound = max(to_beat, 1), most_squares(knight, free)
    targets = attacked(knight)[0] & free
    moves = [1 << at for at in range(targets.bit_length()) if targets >> at & 1]
    for move in sorted(moves, key=lambda to: (attacked(to)[0] & free).bit_count()):
        if best < bound:
            best = 1 + longest(move, free ^ move, best - 1)
    return best


for board in sys.stdin.read().strip().split("\n\n"):
    text = "".join(row.ljust(STRIDE) for row in board.split())
    open_squares = sum(1 << at for at, symbol in enumerate(text) if symbol == "O")
    print(longest(1 << text.index("K"), open_squares, 0))
