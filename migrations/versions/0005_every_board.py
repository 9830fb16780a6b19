"""Add the boards that are no plain rectangles to `puzzles` and to the view `placements`.

No row is rewritten. Both new columns are null for all that is stored.
"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

PLACEMENTS = """
CREATE VIEW placements AS
SELECT
    puzzle_id,
    solution,
    1 + CASE board_turns WHEN 0 THEN r WHEN 1 THEN c WHEN 2 THEN cols - 1 - r ELSE cols - 1 - c END
        AS board_row,
    1 + CASE board_turns WHEN 0 THEN c WHEN 1 THEN cols - 1 - r WHEN 2 THEN cols - 1 - c ELSE r END
        AS board_col,
    {piece} AS piece,
    (tile + board_turns) % span AS turns,
    tile % stride >= span AS back
FROM ({first} UNION ALL {further}) AS cells
"""

# An odd square is shown turned so that its centre piece is not, unless it has a fixed piece or a frame.
CELLS = """
SELECT
    {puzzle_id} AS puzzle_id,
    puzzles.cols,
    puzzles.pieces,
    1 + {start} + tiles.key / {size} AS solution,
    CASE puzzles.rows WHEN 0 THEN {row} ELSE tiles.key % {size} / puzzles.cols END AS r,
    CASE puzzles.rows WHEN 0 THEN {col} ELSE tiles.key % puzzles.cols END AS c,
    {tile} AS tile,
    coalesce({span}, 4) AS span,
    coalesce({stride}, 4) AS stride,
    coalesce({fields}, 5) AS fields,
    CASE WHEN puzzles.rows = puzzles.cols AND puzzles.rows % 2 = 1 AND puzzles.fixed IS NULL
        AND coalesce({is_upright}, 1) = 1 THEN (4 - {centre} % 4) % 4 ELSE 0 END AS board_turns
FROM {tables} CROSS JOIN {keys}
WHERE {start} + tiles.key / {size} BETWEEN {least} AND puzzles.distinct_count - 1
"""
SIZE = "(CASE puzzles.rows WHEN 0 THEN 1 ELSE puzzles.rows END * puzzles.cols)"

POSTGRESQL = {
    "puzzle_id": "replace(CAST(puzzles.id AS text), '-', '')",
    "keys": "generate_series(0, length({}) / 2 - 1) AS tiles (key)",
    "byte": "get_byte({}, {})",
    "piece": "split_part(split_part(pieces, chr(10), tile / stride + 2), chr(9), 1)",
}
SQLITE = {
    "puzzle_id": "puzzles.id",
    # SQLite has no series, no bytes and no splitting. A JSON list of zeros counts, a byte is its place among
    # all 256, and the pieces become a JSON list of their fields.
    "keys": "json_each('[0' || replace(hex(zeroblob(length({}) / 2 - 1)), '00', ',0') || ']') AS tiles",
    "byte": f"(instr(x'{bytes(range(256)).hex()}', substr({{}}, {{}} + 1, 1)) - 1)",
    "piece": r"""json_extract(
        '["' || replace(replace(replace(replace(pieces, '\', '\\'), '"', '\"'), char(9), '","'),
            char(10), '","') || '"]',
        '$[' || (tile / stride * fields + 1) || ']')""",
}


def upgrade() -> None:
    op.add_column("puzzles", sa.Column("board", sa.Text))
    op.add_column("puzzles", sa.Column("layout", sa.LargeBinary))
    if op.get_bind().dialect.name == "postgresql":
        # Replacing it keeps the grants on it, and the views that users have built on it.
        op.execute(placements(POSTGRESQL).replace("CREATE", "CREATE OR REPLACE"))
    else:
        op.execute("DROP VIEW placements")
        op.execute(placements(SQLITE))


def placements(words: dict[str, str]) -> str:
    byte = words["byte"].format
    head = ("span", "stride", "fields", "is_upright")
    layout = {name: byte("puzzles.layout", at) for at, name in enumerate(head)}
    layout |= {
        name: byte("puzzles.layout", f"{at} + 2 * (tiles.key % {SIZE})")
        for at, name in ((4, "row"), (5, "col"))
    }

    def cells(tables: str, boards: str, start: str, least: str) -> str:
        return CELLS.format(
            **layout,
            puzzle_id=words["puzzle_id"],
            size=SIZE,
            tile=f"{byte(boards, '2 * tiles.key')} + 256 * {byte(boards, '2 * tiles.key + 1')}",
            centre=byte(boards, f"2 * (tiles.key - tiles.key % {SIZE} + {SIZE} / 2)"),
            keys=words["keys"].format(boards),
            tables=tables,
            start=start,
            least=least,
        )

    first = cells("puzzles", "puzzles.boards", "0", "0")
    joined = "puzzles JOIN solutions ON solutions.puzzle_id = puzzles.id"
    further = cells(joined, "solutions.boards", "solutions.start", f"length(puzzles.boards) / 2 / {SIZE}")
    return PLACEMENTS.format(piece=words["piece"], first=first, further=further)
