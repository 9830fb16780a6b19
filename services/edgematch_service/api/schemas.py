"""The JSON of the API, as it is checked and described."""

from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from edgematch._engine import Goal, Outcome
from edgematch_service.store.batches import BatchState
from edgematch_service.store.callbacks import CallbackState
from edgematch_service.store.counts import StoppedBy
from edgematch_service.store.matching import JobState

Item = TypeVar("Item")


def _example(value: object, description: str | None = None) -> Any:
    return Field(examples=[value], description=description)


def _only_if_set(value: object, description: str) -> Any:
    return Field(examples=[value], description=description, exclude_if=lambda given: given is None)


Edges = Annotated[
    list[str],
    Field(min_length=3, max_length=6),
    _example(["CL", "BR", "PL", "PR"], "Clockwise from side 0, which is the top of a square."),
]
Length = Annotated[int | None, _example(3, "Null unless the board is a rectangle.")]
Back = Annotated[bool | None, _only_if_set(True, "Only for the back of a piece.")]
BatchId = Annotated[str, _example("5f0c6d1e9b7a4c38a2d4e6f8091b3c5d")]
_FINGERPRINT = "3e9b70d1a45c8f2e6b1d09c7f4a2e855"
PuzzleId = Annotated[str, _example("c1a7e04b52d98f36710be4a9d3c25f68")]


class Schema(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Page(Schema, Generic[Item]):
    items: list[Item]
    next_cursor: Annotated[
        str | None, _example(None, "Send it as `cursor` for the next page; null on the last.")
    ]


class JobCounts(Schema):
    queued: int
    running: int
    done: int
    failed: int
    cancelled: int


class OutcomeCounts(Schema):
    solved: int
    unsolvable: int
    unknown: int


class CallbackOut(Schema):
    state: CallbackState
    attempts: Annotated[int, _example(1)]
    error: Annotated[str | None, _example(None, "Why the last attempt did not deliver it.")]


class BatchOut(Schema):
    id: BatchId
    name: Annotated[str | None, _example("spring candidates")]
    state: BatchState
    total: Annotated[int, _example(3)]
    created_at: datetime
    finished_at: datetime | None
    counts: JobCounts
    outcomes: OutcomeCounts
    callback: CallbackOut | None
    team: Annotated[
        str | None, Field(description="Only if a team's key submitted it.", exclude_if=lambda team: not team)
    ] = None


class BatchFinishedOut(Schema):
    """The body of a callback."""

    type: Literal["batch.finished"] = "batch.finished"
    timestamp: datetime
    data: BatchOut


class SearchOut(Schema):
    outcome: Annotated[
        Outcome | None, _example("solved", "Null, like the next four, until there is a result.")
    ]
    complete: Annotated[bool | None, _example(True, "If false, the counts are lower bounds.")]
    stopped_by: Annotated[StoppedBy | None, _example(None)]
    solution_count: Annotated[int | None, _example(4, "Exact, and of any size: it can pass 64 bits.")]
    distinct_count: Annotated[int | None, _example(2, "The solutions that look different.")]


class EstimateOut(Schema):
    """Of the distinct solutions, with a 95% interval."""

    distinct_count: Annotated[int, _example(1200)]
    low: Annotated[int, _example(1100)]
    high: Annotated[int, _example(1300)]


class ProgressOut(Schema):
    fraction: Annotated[float, _example(0.25, "From 0 to 1. It never falls.")]
    distinct_count: Annotated[int, _example(3)]
    seconds: Annotated[float, _example(12.5, "All searching so far, over workers and earlier jobs.")]
    seconds_left: Annotated[float | None, _example(37.5, "An estimate for one core.")]
    estimate: Annotated[
        EstimateOut | None, Field(description="Only for a `count` that ran out of time. Null if too unsure.")
    ] = None


class JobOut(SearchOut):
    id: Annotated[str, _example("8d2f41c07be95a36e1c4f7a000000000b65e03c9a17f42d8")]
    batch_id: BatchId
    index: Annotated[int, _example(0, "The problem's place in its batch, from 0.")]
    name: Annotated[str, _example("planes")]
    state: Annotated[JobState, _example("done")]
    error: Annotated[str | None, _example(None, "Why the job failed.")]
    puzzle_id: PuzzleId
    progress: Annotated[
        ProgressOut | None,
        Field(description="Of a search that is running, is paused, or was stopped by a limit."),
    ]
    listed_count: Annotated[
        int | None, _example(2, "Only with `count`: the distinct solutions that it lists.")
    ] = None
    fingerprint: Annotated[
        str | None, _example(_FINGERPRINT, "Only with `analyse`. It is the same for a repainted puzzle.")
    ] = None
    difficulty: Annotated[
        float | None, _example(267.75, "Only with `analyse`. Null without a solution, or if time ran out.")
    ] = None


class PieceOut(Schema):
    id: str
    edges: Edges


class FixedOut(Schema):
    piece: Annotated[str, _example("7")]
    row: Annotated[int, _example(2, "From 1, like `col`.")]
    col: Annotated[int, _example(3)]
    turns: Annotated[int | None, _only_if_set(0, "Absent if the piece may lie in any turn.")] = None


class CellsOut(Schema):
    cells: list[list[int | None]]


class ProblemOut(Schema):
    """It can be submitted again as it is."""

    name: Annotated[str, _example("planes")]
    rows: Length
    cols: Length
    pairs: Annotated[
        list[list[str]], _example([["BL", "BR"], ["CL", "CR"]], "A label in no pair fits itself.")
    ]
    rotate: bool
    border: Annotated[str | None, _example(None)]
    fixed: Annotated[
        list[FixedOut] | None, _only_if_set([{"piece": "7", "row": 2, "col": 3}], "Absent if no piece is.")
    ] = None
    wild: Annotated[str | None, _only_if_set("?", "The label that fits every label, if there is one.")] = None
    board: Annotated[str | CellsOut | None, _only_if_set("triangle:4", "Absent for a rectangle.")] = None
    frame: Annotated[list[str] | None, _only_if_set(["CL", "BR"], "What a frame shows to the rim.")] = None
    spare: Annotated[bool | None, _only_if_set(True, "If there may be more pieces than cells.")] = None
    pieces: list[Edges | PieceOut]
    backs: Annotated[list[Edges] | None, _only_if_set([["a", "b", "c"]], "If pieces have two faces.")] = None


class ProblemsOut(Schema):
    problems: list[ProblemOut]


class PuzzleOut(SearchOut):
    id: PuzzleId
    rows: Length
    cols: Length
    fingerprint: Annotated[str | None, _only_if_set(_FINGERPRINT, "Once a job has analysed it.")] = None
    puzzle: ProblemOut


class PlacementOut(Schema):
    piece: Annotated[str, _example("6")]
    turns: Annotated[int, Field(ge=0, le=5), _example(3, "Clockwise steps of one side.")]
    edges: Edges
    back: Back = None


class SolutionOut(Schema):
    grid: Annotated[list[list[PlacementOut | None]], Field(description="A cell that a hint hides is null.")]


class ResultOut(JobOut):
    puzzle: ProblemOut
    solutions: list[SolutionOut]


class ResultsOut(Schema):
    batch: BatchOut
    results: list[ResultOut]


class EdgeOut(Schema):
    piece: Annotated[str, _example("4")]
    side: Literal["top", "right", "bottom", "left"] | int


class CardOut(Schema):
    piece: Annotated[str, _example("1")]
    corners: Annotated[
        list[list[int]],
        _example(
            [[45, 87], [469, 12], [564, 419], [147, 500]],
            "Pixels as a viewer shows the image, clockwise. The first label lies between the first two.",
        ),
    ]


class ProposalOut(Schema):
    """The full board that is likeliest to fit, given all that was told."""

    grid: list[list[PlacementOut]]


class ReadingOut(Schema):
    problem: ProblemOut
    cards: list[CardOut]
    doubtful: Annotated[list[EdgeOut], Field(description="The edges that a person should look at.")]
    sure: Annotated[bool, _example(True, "Only then may `problem` be trusted as it is.")]
    proposal: ProposalOut
    as_they_lie: Annotated[
        bool, _example(False, "The cards in the photograph already lie as proposed, and fit.")
    ]


class FixOut(EdgeOut):
    old: Annotated[str, Field(alias="from", examples=["KL"])]
    new: Annotated[str, Field(alias="to", examples=["KR"])]
    back: Back = None


class FixesOut(Schema):
    items: list[FixOut]
    complete: Annotated[bool, _example(True, "False if time ran out before every change was tried.")]
    sides: Annotated[
        list[str], _example(["TLRB"], "Other orders of the labels that give a solution, or may give one.")
    ]


class BestOut(Schema):
    name: PuzzleId
    goal: Goal
    placed: Annotated[int, _example(8, "The pieces on the board.")]
    matched: Annotated[int, _example(10, "The seams that fit.")]
    seams: Annotated[int, _example(12, "The board's inner seams.")]
    complete: Annotated[bool, _example(True, "True if it is proved that no board is better.")]
    grid: Annotated[list[list[PlacementOut | None]], Field(description="An empty cell is null.")]


class VerdictOut(Schema):
    name: Annotated[str, _example("1")]
    accepted: bool
    reason: Annotated[str | None, _example(None)]


class CheckOut(Schema):
    accepted: bool
    problems: list[VerdictOut]


class HealthOut(Schema):
    status: Literal["ok"] = "ok"


class ReadyOut(HealthOut):
    database: Literal["ok"] = "ok"
    broker: Literal["ok", "embedded"]
    solver: Annotated[str, _example("compiled", "`compiled`, or `python` for the slow fallback.")]


class ChoiceOut(Schema):
    meaning: Annotated[str, _example("the labels run top, left, right, bottom")]
    options: Annotated[dict[str, str], _example({"sides": "TLRB"}, "Query parameters to add to the request.")]


class FaultOut(Schema):
    line: Annotated[int | None, _example(14)]
    problem: Annotated[str | None, _example("2")]
    message: Annotated[str, _example("piece 3 needs 4 labels, but has 3")]
    choices: Annotated[
        list[ChoiceOut],
        Field(description="For a doubt, the ways to settle it.", exclude_if=lambda given: not given),
    ] = []


class ErrorOut(Schema):
    type: str = "about:blank"
    title: Annotated[str, _example("Unprocessable Entity")]
    status: Annotated[int, _example(422)]
    detail: Annotated[str, _example("line 14, problem 2: piece 3 needs 4 labels, but has 3")]
    errors: Annotated[list[FaultOut], Field(description="For bad input, the first 20 faults.")] = []
    cards: Annotated[
        list[CardOut], Field(description="Those found in a photograph, if they fill no board.")
    ] = []
