"""Checks of the single values that users give: text, counts, seconds and lists."""

import re
from collections.abc import Iterable, Mapping

from edgematch._model.errors import InputError, quoted
from edgematch._model.limits import MAX_LABEL_LENGTH

# Besides the control characters proper: line separators, the overrides that reorder text on a screen,
# and code points that UTF-8 or XML cannot carry.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def checked_text(value: object, what: str, max_length: int = MAX_LABEL_LENGTH) -> str:
    """A label, id or name as the string that we keep: 1 and "1" are the same."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{what} must be text or a whole number, not {quoted(value)}")
    # Python refuses to print an integer of thousands of digits, so its size is looked at first.
    if (isinstance(value, int) and value.bit_length() > 4 * max_length) or len(str(value)) > max_length:
        raise InputError(f"{what} is longer than {max_length} characters: {quoted(value)}")
    text = str(value)
    if not text.strip():
        raise InputError(f"{what} is empty")
    if _CONTROL.search(text):
        raise InputError(f"{what} holds a control character: {quoted(text)}")
    return text


def checked_count(value: object, what: str) -> int:
    if not isinstance(value, int) or value is True or value < 1:
        raise InputError(f"{what} must be a whole number, 1 or more, not {quoted(value)}")
    return value


def checked_time_limit(time_limit: object) -> float:
    if not isinstance(time_limit, (float, int)) or time_limit is True or not time_limit > 0:
        raise InputError(f"time_limit must be a number of seconds above 0, not {quoted(time_limit)}")
    return time_limit if time_limit < 1e300 else float("inf")


def allowed_seconds(time_limit: float | None) -> float:
    """None lifts the limit."""
    return float("inf") if time_limit is None else checked_time_limit(time_limit)


def checked_list(value: object, what: str) -> Iterable[object]:
    # These iterate too, but over characters, keys or in no order: a silent misread.
    if isinstance(value, str | bytes | Mapping | set | frozenset) or not isinstance(value, Iterable):
        raise InputError(f"{what} must be a list, not {quoted(value)}")
    return value


def checked_flag(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{what} must be true or false, not {quoted(value)}")
    return value
