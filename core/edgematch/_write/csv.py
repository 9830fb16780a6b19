"""Results as CSV, for spreadsheets and for programs."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence

from edgematch._write.json import Json

COUNT_KEYS = ("outcome", "complete", "stopped_by", "solution_count", "distinct_count")
ANALYSIS_KEYS = ("fingerprint", "difficulty")

# A spreadsheet takes a cell that starts with one of these signs for a formula, in quotes too. Where its
# separator is a semicolon, a cell also starts after each one, whatever quotes surround our own cell.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@\uff1d\uff0b\uff0d\uff20])')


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
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value
