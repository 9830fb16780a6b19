"""The keys of a JSON problem besides its name and its pieces: rules, limits, `analyse` and `count`."""

from dataclasses import fields, replace
from typing import Any

from edgematch._model.batch import OwnOptions
from edgematch._model.checks import checked_count, checked_time_limit
from edgematch._model.errors import InputError, quoted
from edgematch._read.collector import Collector
from edgematch._read.json.values import Whole
from edgematch._read.options import CheckedOptions, Options, checked_options

_RULE_KEYS = tuple(option.name for option in fields(Options))
SETTING_KEYS = (*_RULE_KEYS, "time_limit", "max_solutions", "analyse", "count")

Settings = tuple[CheckedOptions, OwnOptions]

_LISTS = {
    "pairs": '[["b", "B"]]',
    "fixed": '[{"piece": "7", "row": 2, "col": 3}]',
    "frame": '["a", "b", "c"]',
}


def read_settings(problem: dict[str, Any], options: CheckedOptions, found: Collector) -> Settings:
    time_limit, max_solutions = problem.get("time_limit"), problem.get("max_solutions")
    for key in ("analyse", "count"):
        if not isinstance(problem.get(key), bool | None):
            raise InputError(f"{key} must be true or false, not {quoted(problem[key])}")
    return _own_rules({key: problem[key] for key in _RULE_KEYS if key in problem}, options, found), (
        None if time_limit is None else checked_time_limit(_number(time_limit)),
        None if max_solutions is None else checked_count(_number(max_solutions), "max_solutions"),
        problem.get("analyse"),
        problem.get("count"),
    )


def _own_rules(given: dict[str, Any], options: CheckedOptions, found: Collector) -> CheckedOptions:
    """Board, rows and cols settle one thing between them, as do pairs and match, so they win together."""
    for key, example in _LISTS.items():
        if isinstance(given.get(key), str):
            raise InputError(f"{key} must be a list such as {example}, not {quoted(given[key])}")
    with_numbers = given | {key: _number(given.get(key)) for key in ("rows", "cols")}
    if isinstance(given.get("fixed"), list):
        with_numbers["fixed"] = list(map(_fixed_with_numbers, given["fixed"]))
    own = checked_options(Options(**with_numbers), found.max_label_length)
    # For these, null says that there is none.
    wins: dict[str, Any] = {
        key: getattr(own, key) for key in ("border", "fixed", "wild", "frame") if key in given
    }
    if own.rows or own.cols or own.board:
        wins |= {"rows": own.rows, "cols": own.cols, "board": own.board}
    if own.pairs is not None or own.halves:
        wins |= {"pairs": own.pairs and found.pairs(own.pairs), "paired": own.paired, "halves": own.halves}
    wins |= {key: getattr(own, key) for key in ("rotate", "spare", "flip") if given.get(key) is not None}
    if own.order is not None:
        wins["order"] = own.order
    return replace(options, **wins)


def _fixed_with_numbers(fixed: object) -> object:
    if not isinstance(fixed, dict):
        return fixed
    return {key: value if key == "piece" else _number(value) for key, value in fixed.items()}


def _number(value: Any) -> Any:
    if isinstance(value, Whole) and len(value) > 40:
        raise InputError(f"the number {quoted(value)} is too large")
    return int(value) if isinstance(value, Whole) else value
