"""JSON: `{"problems": [...]}`, a list of problems, problems one after another, or a list of pieces."""

from typing import Any

from edgematch._model.checks import checked_text
from edgematch._model.errors import InputError, quoted
from edgematch._read.collector import Collector
from edgematch._read.json.pieces import names_sides, read_pieces
from edgematch._read.json.quick import QuickProblems
from edgematch._read.json.settings import SETTING_KEYS, read_settings
from edgematch._read.json.values import Walker
from edgematch._read.options import CheckedOptions
from edgematch._read.text import Cursor

_KEYS = ("name", "pieces", "backs", *SETTING_KEYS)
_KNOWN_KEYS = frozenset(_KEYS)


def read_json(cursor: Cursor, options: CheckedOptions, found: Collector) -> None:
    walker = Walker(cursor, found, QuickProblems(cursor, options, found).take)
    # Problems mostly repeat the settings of the one before, and checking them costs more than comparing.
    last_given, (rules, own) = "{}", read_settings({}, options, found)
    for line, problem in walker.values():
        found.check_problem_count(walker.count)
        name = str(walker.count)
        try:
            if not isinstance(problem, dict):
                raise InputError(f'a problem must be an object with "pieces", not {quoted(problem)}')
            if problem.get("name") is not None:
                name = checked_text(problem["name"], "the name", found.max_name_length)
            _check_keys(problem)
            given = repr({key: problem[key] for key in SETTING_KEYS if key in problem})
            if given != last_given:
                last_given, (rules, own) = given, read_settings(problem, options, found)
            backs = problem.get("backs")
            listing, sides = read_pieces(problem["pieces"], backs, rules.order, line, found)
            found.add(name, listing, rules, own, sides, backs is not None)
        except InputError as error:
            found.fault_from(error, line, name)


def _check_keys(problem: dict[str, Any]) -> None:
    if not _KNOWN_KEYS.issuperset(problem):
        key = next(key for key in problem if key not in _KNOWN_KEYS)
        if "edges" in problem or names_sides(problem):
            raise InputError(f'unknown key {quoted(key)}: pieces go in a list, as in {{"pieces": [...]}}')
        if "problems" in problem:
            other = next((key for key in problem if key != "problems"), None)
            cause = "" if other is None else f"unknown key {quoted(other)}: "
            raise InputError(f'{cause}"problems" must be a list, and the only key of the outermost object')
        raise InputError(f"unknown key {quoted(key)}; the keys are {', '.join(_KEYS)}")
    if "pieces" not in problem:
        raise InputError('"pieces" is missing')
