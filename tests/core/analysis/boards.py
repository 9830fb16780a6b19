"""Boards whose labels are hard to tell apart."""

from itertools import product

from tests.harness.puzzles import turn


def macmahon(colours, rows):
    """Every piece that so many colours can make."""
    every = product(range(colours), repeat=4)
    pieces = sorted({min(tuple(turn(piece, turns)) for turns in range(4)) for piece in every})
    return {"pieces": pieces, "rows": rows}


def rings(*lengths):
    """Each label has the same company, though the rings differ."""
    pieces = [
        [f"{ring}.{at}", f"{ring}.{(at + 1) % length}", "x", "x"]
        for ring, length in enumerate(lengths)
        for at in range(length)
    ]
    return {"pieces": pieces, "rows": 1}


def torus(side):
    cells = product(range(side), repeat=2)
    return {
        "pieces": [
            [f"{r}-{c}", f"{r}|{(c + 1) % side}", f"{(r + 1) % side}-{c}", f"{r}|{c}"] for r, c in cells
        ]
    }


def latin_square(side, entry):
    """A piece for each row, column and entry. Fixing one or two labels tells hardly anything of the rest."""
    cells = product(range(side), repeat=2)
    return {"pieces": [[f"row {r}", f"col {c}", entry(r, c), "x"] for r, c in cells]}


def glued(rng, size, copies, *, halves=False):
    """Every label occurs equally often, in random places."""
    labels = [at // copies for at in range(4 * size)]
    rng.shuffle(labels)
    pairs = [[label, label + 1] for label in range(0, 4 * size // copies, 2) if halves]
    return {"pieces": [labels[at : at + 4] for at in range(0, 4 * size, 4)], "rows": 1, "pairs": pairs}
