"""The contract's words, done the slow way, on JSON problems with bare pieces."""

from itertools import compress, permutations

from tests.harness.puzzles import fits, turn

DEFAULTS = {"pairs": [], "rotate": True, "border": None, "wild": None, "fixed": []}


def problem_of(puzzle):
    number = {piece.id: str(at) for at, piece in enumerate(puzzle.pieces, 1)}
    return {key: getattr(puzzle, key) for key in ("rows", "cols", "rotate", "border", "wild")} | {
        "pieces": [list(piece.edges) for piece in puzzle.pieces],
        "pairs": [list(pair) for pair in puzzle.pairs],
        "fixed": [
            {"piece": number[pin.piece], "row": pin.row, "col": pin.col, "turns": pin.turns}
            for pin in puzzle.fixed
        ],
    }


def with_board_turned(problem):
    fixed = [
        pin
        | {"row": pin["col"], "col": problem["rows"] + 1 - pin["row"]}
        | {"turns": None if pin.get("turns") is None else (pin["turns"] + 1) % 4}
        for pin in problem["fixed"]
    ]
    return problem | {"rows": problem["cols"], "cols": problem["rows"], "fixed": fixed}


def disguised(problem, rng):
    """With its pieces reordered and turned, its labels renamed, its board turned, and a pair to spare."""
    problem = DEFAULTS | problem
    ways = 4 if problem["rotate"] else 1
    for _ in range(rng.randrange(ways)):
        problem = with_board_turned(problem)
    lists = [*problem["pieces"], *problem["pairs"], [problem["border"], problem["wild"]]]
    labels = list(dict.fromkeys(label for each in lists for label in each))
    name = dict(zip(labels, map(str, rng.sample(range(9999), len(labels))), strict=True)) | {None: None}
    order = rng.sample(range(len(problem["pieces"])), len(problem["pieces"]))
    turns = [rng.randrange(ways) for _ in order]
    pairs = [rng.sample([name[label] for label in pair], 2) for pair in problem["pairs"]] + [["up", "down"]]

    def moved(pin):
        piece = int(pin["piece"]) - 1
        exact = None if pin.get("turns") is None else (pin["turns"] - turns[piece]) % 4
        return pin | {"piece": str(order.index(piece) + 1), "turns": exact}

    return problem | {
        "pieces": [turn([name[label] for label in problem["pieces"][at]], turns[at]) for at in order],
        "pairs": rng.sample(pairs, len(pairs)),
        "border": name[problem["border"]],
        "wild": name[problem["wild"]],
        "fixed": [moved(pin) for pin in problem["fixed"]],
    }


def least_disguise(problem):
    """The same for two problems exactly when one is a disguise of the other. It tries every renaming."""
    boards = [problem := DEFAULTS | problem]
    for _ in range(3 if problem["rotate"] else 0):
        boards.append(with_board_turned(boards[-1]))
    shown = {label for piece in problem["pieces"] for label in piece}
    pairs = [pair for pair in problem["pairs"] if shown & set(pair)]
    names = [{label: at for at, label in enumerate(order)} for order in permutations(shown.union(*pairs))]
    return min(_written(board, pairs, name) for board in boards for name in names)


def _written(problem, pairs, name):
    pins, pieces = {int(pin["piece"]): pin for pin in problem["fixed"]}, []
    for number, piece in enumerate(problem["pieces"], 1):
        pin = pins.get(number, {"row": 0, "col": 0})
        turns = _turns(problem, pin)
        least = min(tuple(name[label] for label in turn(piece, each)) for each in turns)
        pieces.append((pin["row"], pin["col"], len(turns), least))
    return (
        (problem["rows"], problem["cols"], problem["rotate"], problem["border"] is None),
        (name.get(problem["border"], -1), name.get(problem["wild"], -1)),
        tuple(sorted(tuple(sorted(name[label] for label in pair)) for pair in pairs)),
        tuple(sorted(pieces)),
    )


def _turns(problem, pin):
    return range(4 if problem["rotate"] else 1) if pin.get("turns") is None else [pin["turns"]]


def difficulty_by_trying(problem):
    """Lays every piece in every turn, with no thought for twins."""
    problem = DEFAULTS | problem
    rows, cols, outer = problem["rows"], problem["cols"], {problem["border"], problem["wild"]}
    pins = {int(pin["piece"]) - 1: pin for pin in problem["fixed"]}
    owner = {(pin["row"] - 1, pin["col"] - 1): piece for piece, pin in pins.items()}
    tiles = [
        [turn(edges, turns) for turns in _turns(problem, pins.get(piece, {}))]
        for piece, edges in enumerate(problem["pieces"])
    ]
    counts = [0] * (rows * cols + 1)

    def extend(laid, left):
        counts[len(laid)] += 1
        row, col = divmod(len(laid), cols)
        on_rim = row == 0, col == cols - 1, row == rows - 1, col == 0
        for piece in [owner[row, col]] if (row, col) in owner else left:
            for edges in tiles[piece]:
                if (
                    (col == 0 or fits(problem, edges[3], laid[-1][1]))
                    and (row == 0 or fits(problem, edges[0], laid[-cols][2]))
                    and (problem["border"] is None or set(compress(edges, on_rim)) <= outer)
                ):
                    extend([*laid, edges], left - {piece})

    extend([], set(range(rows * cols)) - set(pins))
    return sum(counts[1:]) / counts[-1] if counts[-1] else None
