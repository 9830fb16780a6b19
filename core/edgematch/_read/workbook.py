"""An Excel workbook as CSV, with a line for each row of its sheet."""

import csv
import io
import warnings
from zipfile import ZipFile

from openpyxl import load_workbook

from edgematch._model.errors import InputError, TooLargeError, quoted

# Some 50,000 pieces, which take a few seconds.
_MAX_UNPACKED_BYTES = 16 << 20
_MAX_CELLS = 2_000_000
_TOO_LARGE = (
    f"a workbook may unpack to {_MAX_UNPACKED_BYTES >> 20} MiB, and span {_MAX_CELLS:,} cells: save it as CSV"
)

# It warns of styles and extensions that it drops, and we read only values.
warnings.filterwarnings("ignore", module="openpyxl")


def workbook_text(data: bytes) -> str:
    """Of the one sheet that may hold pieces."""
    try:
        if sum(member.file_size for member in ZipFile(io.BytesIO(data)).infolist()) > _MAX_UNPACKED_BYTES:
            raise TooLargeError(_TOO_LARGE)
        sheets = _sheets(data)
    except TooLargeError:
        raise
    except Exception as error:
        # The library lets out whatever its parsers raise.
        cause = "the input is a ZIP archive, but no sound .xlsx workbook: unpack it, or save it as CSV"
        raise InputError(cause) from error
    tables = [title for title, rows in sheets.items() if any(len(row) - row.count("") >= 4 for row in rows)]
    titles = tables or [title for title, rows in sheets.items() if any(map(any, rows))]
    if len(titles) > 1:
        cause = f"the sheets {quoted(titles[0])} and {quoted(titles[1])} may both hold pieces"
        raise InputError(f"{cause}: keep one, with a puzzle column if there are several puzzles")
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(sheets[titles[0]] if titles else ())
    return text.getvalue()


def _sheets(data: bytes) -> dict[str, list[list[str]]]:
    sheets, cells = dict[str, list[list[str]]](), 0
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        # The size that a sheet declares is often wrong.
        sheet.reset_dimensions()
        rows = sheets[sheet.title] = []
        for values in sheet.values:
            if (cells := cells + 1 + len(values)) > _MAX_CELLS:
                raise TooLargeError(_TOO_LARGE)
            rows.append(["" if value is None else " ".join(str(value).split()) for value in values])
    return sheets
