"""Backtracks in the order of names, and turns back once a square is cut off."""

from functools import cache


@cache
def first_tour(rows: int, columns: int) -> str:
    squares = [(x, y) for x in range(columns) for y in range(rows)]
    moves = [
        [to for to, (u, v) in enumerate(squares) if abs((x - u) * (y - v)) == 2]
        for x, y in squares
    ]
    exits = [sum(1 << to for to in targets) for targets in moves]

    def finish(here: int, left: int) -> list[int] | None:
        if not left:
            return [here]
        choices = [to for to in moves[here] if left >> to & 1]
        for to in choices:
            if not exits[to] & left and left != 1 << to:
                return None
        for to in choices:
            if rest := finish(to, left ^ 1 << to):
                return [here, *rest]
        return None

    # Every legal board that has a tour has one from A1.
    path = finish(0, (1 << len(squares)) - 2)
    if path is None:
        return "impossible"
    return "".join(f"{chr(ord('A') + at // rows)}{at % rows + 1}" for at in path)


for scenario in range(1, int(input()) + 1):
    p, q = map(int, input().split())
    print(f"Scenario #{scenario}:\n{first_tour(p, q)}\n")
