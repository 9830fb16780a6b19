"""Results as CSV, for spreadsheets and for programs."""

import csv
from collections.abc import Iterable, Iterator, Sequence

from edgematch._write.json import Json

COUNT_KEYS = ("outcome", "complete", "stopped_by", "solution_count", "distinct_count")
ANALYSIS_KEYS = ("fingerprint", "difficulty")

# A spreadsheet takes a cell that starts with one of these for a formula, in quotes too.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


class _Echo:
    """A file that gives each line back, so that `csv` can stream."""

    def write(self, line: str) -> str:
        return line


def csv_lines(keys: Sequence[str], results: Iterable[Json]) -> Iterator[str]:
    line = csv.writer(_Echo()).writerow
    yield line(keys)
    for result in results:
        yield line([_cell(result.get(key)) for key in keys])


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
