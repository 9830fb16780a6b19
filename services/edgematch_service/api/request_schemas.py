"""The JSON of requests, as the OpenAPI document describes it. Problems are checked by the core's reader.

No key has a `default`. A generated client would send that, and a problem's own keys win over the query's.
"""

import msgspec

from edgematch._engine import Json, limits

_SIDES = ("top", "right", "bottom", "left")
BOARD = (
    "`triangle:N`, `hexagon:N`, `rectangle:RxC`, `cylinder:RxC`, `torus:RxC`, `cube:N`, `octahedron`, "
    '`dodecahedron` or `{"cells": [...]}`. Unless given, it is the one that the pieces fill.'
)
_PLANES = ("bwBY", "ygBW", "wGBy", "byGW", "gyGW", "bwGY", "BYgw", "gwBY", "wyBG")

EXAMPLES: dict[str, Json] = {
    "planes": {"name": "planes", "pieces": [list(piece) for piece in _PLANES]},
    "two problems with their own rules": {
        "problems": [
            {
                "name": "owls",
                "rows": 1,
                "pairs": [["head", "tail"]],
                "border": "sky",
                "pieces": [
                    ["sky", "head", "sky", "sky"],
                    {"id": "last", "edges": ["sky", "sky", "sky", "tail"]},
                ],
            },
            {
                "name": "lost card",
                "cols": 1,
                "match": "equal",
                "rotate": False,
                "fixed": [{"piece": "7", "row": 1, "col": 1}],
                "wild": "?",
                "pieces": [{"id": "7", "top": 1, "right": 2, "bottom": 3, "left": 4}, ["?", "?", "?", "?"]],
            },
        ]
    },
}


class CheckIn(msgspec.Struct, forbid_unknown_fields=True):
    """`input` holds problems in any format of a batch; `output` holds their answers as judge text."""

    input: str
    output: str


def ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _object(description: str, required: Json, optional: Json | None = None) -> Json:
    return {
        "type": "object",
        "description": description,
        "required": list(required),
        "properties": required | (optional or {}),
        "additionalProperties": False,
    }


def _list(items: Json, least: int = 0, most: int | None = None) -> Json:
    return {"type": "array", "items": items, "minItems": least} | ({"maxItems": most} if most else {})


def _text(max_length: int, least: int = 1) -> Json:
    return {"oneOf": [{"type": "string", "minLength": least, "maxLength": max_length}, {"type": "integer"}]}


def _or_null(description: str, schema: Json) -> Json:
    return {"description": description, "oneOf": [*schema.get("oneOf", [schema]), {"type": "null"}]}


_LABEL = _text(limits.MAX_LABEL_LENGTH)
_EDGES = _list(_LABEL, 3, 6) | {
    "description": "Clockwise. A square starts at its top, unless `sides` says otherwise."
}
_COUNT = {"type": "integer", "minimum": 1}
_FLAG = {"type": "boolean"}

SCHEMAS: dict[str, Json] = {
    "CheckIn": msgspec.json.schema(CheckIn)["$defs"]["CheckIn"],
    "ProblemsIn": _object("Any number of problems.", {"problems": _list(ref("ProblemIn"), 1)}),
    "ProblemIn": _object(
        "A puzzle with its rules and limits. Each key wins over the query parameter of its name.",
        {"pieces": _list({"oneOf": [_EDGES, ref("PieceIn"), ref("SidesIn")]}, 1, limits.MAX_PIECES)},
        {
            "name": _or_null("Its position, from 1, unless given.", _text(limits.MAX_NAME_LENGTH)),
            "rows": _or_null("The board is square unless this or `cols` is given.", _COUNT),
            "cols": _or_null("The board is square unless this or `rows` is given.", _COUNT),
            "pairs": _or_null(
                "The labels that fit each other; any other fits itself. Worked out unless given.",
                _list(_list(_LABEL, 2, 2)),
            ),
            "match": _or_null("How labels fit, without `pairs`.", ref("Match")),
            "border": _or_null(
                "The label that every outer edge must show; null for none.", _text(limits.MAX_LABEL_LENGTH, 0)
            ),
            "rotate": _or_null("Whether pieces may turn; true unless given.", _FLAG),
            "sides": _or_null(
                "The order of a piece's labels, in the letters `TRBL` or `NESW`.",
                {"type": "string", "pattern": "^([TRBLtrbl]{4}|[NESWnesw]{4})$"},
            ),
            "fixed": _or_null("Pieces that must lie in given cells; null for none.", _list(ref("FixedIn"))),
            "wild": _or_null("A label that fits every label, and the border; null for none.", _LABEL),
            "board": _or_null(BOARD, {"oneOf": [{"type": "string", "pattern": ":|hedron"}, ref("CellsIn")]}),
            "frame": _or_null("What a frame shows to each side of the rim, clockwise.", _list(_LABEL)),
            "spare": _or_null("Whether there may be more pieces than cells.", _FLAG),
            "backs": _or_null(
                "The second face of each piece, clockwise as seen from that face.", _list(_EDGES)
            ),
            "flip": _or_null("Whether each piece has its front in reverse on its back.", _FLAG),
            "time_limit": _or_null("Seconds for its search.", {"type": "number", "exclusiveMinimum": 0}),
            "max_solutions": _or_null("Distinct solutions at which its search stops.", _COUNT),
            "analyse": _or_null("Whether its job gets a `fingerprint` and a `difficulty`.", _FLAG),
            "count": _or_null("Whether it goes on counting once `max_solutions` are listed.", _FLAG),
        },
    ),
    "CellsIn": _object(
        "A board of any shape. For each cell its sides, clockwise: the name of a seam, or null on the rim.",
        {"cells": _list(_list(_or_null("Each name occurs twice.", _LABEL), 3, 6), 1, limits.MAX_PIECES)},
    ),
    "Match": {"type": "string", "enum": ["halves", "equal"]},
    "PieceIn": _object(
        "A piece. Its id is its position, from 1, unless given.", {"edges": _EDGES}, {"id": _LABEL}
    ),
    "SidesIn": _object("A piece that names its sides.", dict.fromkeys(_SIDES, _LABEL), {"id": _LABEL}),
    "FixedIn": _object(
        "A piece's id and its cell, counted from 1.",
        {"piece": _LABEL, "row": _COUNT, "col": _COUNT},
        {
            "turns": _or_null(
                "Clockwise steps of one side; any unless given.",
                {"type": "integer", "minimum": 0, "maximum": 5},
            )
        },
    ),
}
