"""The usual solver: row by row, every unused piece in every turn.

python3 textbook.py < judge-input      prints puzzles, solutions and microseconds per puzzle
"""

import sys
import time

LABELS = {label: code for code, label in enumerate(["BL", "BR", "CL", "CR", "KL", "KR", "PL", "PR"])}
TOP, RIGHT, BOTTOM, LEFT = range(4)
CENTRE = 4


def count_solutions(pieces: list[list[int]]) -> int:
    turned = [[piece[-turns:] + piece[:-turns] for turns in range(4)] for piece in pieces]
    board: list[list[int]] = [[]] * 9
    used = [False] * 9

    def fill(cell: int) -> int:
        if cell == 9:
            return 1
        found = 0
        for index in range(9):
            if used[index]:
                continue
            for edges in turned[index][:1] if cell == CENTRE else turned[index]:
                if cell % 3 and edges[LEFT] != board[cell - 1][RIGHT] ^ 1:
                    continue
                if cell > 2 and edges[TOP] != board[cell - 3][BOTTOM] ^ 1:
                    continue
                used[index], board[cell] = True, edges
                found += fill(cell + 1)
                used[index] = False
        return found

    return fill(0)


if __name__ == "__main__":
    codes = [LABELS[token] for token in sys.stdin.read().split() if token in LABELS]
    pieces = [codes[at : at + 4] for at in range(0, len(codes), 4)]
    puzzles = [pieces[at : at + 9] for at in range(0, len(pieces), 9)]
    start = time.process_time()
    solutions = sum(map(count_solutions, puzzles))
    print(len(puzzles), solutions, round((time.process_time() - start) / len(puzzles) * 1e6, 2))
