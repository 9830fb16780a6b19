"""`edgematch check`, on its own and under the conventions of two contest systems."""

import sys
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import click

from edgematch import InputError
from edgematch._check import Finding, Grade, findings
from edgematch._read import Options
from edgematch_service.cli import inputs
from edgematch_service.cli.terminal import emit, printable
from edgematch_service.errors import ServiceError

_KATTIS_ACCEPTED, _KATTIS_WRONG = 42, 43


class _Ruling(NamedTuple):
    grade: Grade
    lines: list[str]


class _TestlibVerdict(NamedTuple):
    status: int
    prefix: str
    xml_outcome: str


_TESTLIB: dict[Grade, _TestlibVerdict] = {
    "accepted": _TestlibVerdict(0, "ok", "accepted"),
    "wrong": _TestlibVerdict(1, "wrong answer", "wrong-answer"),
    "malformed": _TestlibVerdict(2, "wrong output format", "presentation-error"),
    "unverified": _TestlibVerdict(3, "FAIL", "fail"),
}

_Judge = Callable[[str, bytes], _Ruling]


# Contest systems pass words such as -appes among the files.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("files", nargs=-1, metavar="INPUT OUTPUT")
@click.option(
    "--style",
    type=click.Choice(["plain", "kattis", "testlib"]),
    default="plain",
    help="Whose arguments and exit statuses to use.",
)
@inputs.reading_options
@inputs.time_limit_option('How long to spend, in all, on verifying "No Solution".')
def check(files: tuple[str, ...], style: str, time_limit: float, **reading: Any) -> None:
    """Judge an output: any valid solution is right.

    INPUT holds the problems, and OUTPUT answers them in judge text. The styles:

    \b
    plain    INPUT OUTPUT                           0 accepted, 1 wrong; - is standard input
    kattis   INPUT ANSWER FEEDBACK_DIR < OUTPUT     42 accepted, 43 wrong
    testlib  INPUT OUTPUT ANSWER [REPORT [-appes]]  0 accepted, 1 wrong, 2 malformed, 3 failed
    """

    def judge(input: str, output: bytes) -> _Ruling:
        problems = inputs.read_problems(input, Options(**reading))
        return _ruling(list(findings(problems, output, time_limit)))

    run = {"plain": _plain, "kattis": _kattis, "testlib": _testlib}[style]
    sys.exit(run(list(files), judge))


def _ruling(found: list[Finding]) -> _Ruling:
    faults = [finding for finding in found if finding.grade != "accepted"]
    if not faults:
        return _Ruling("accepted", [f"accepted: {len(found)} {'problem' if len(found) == 1 else 'problems'}"])
    # One certain fault settles it, whatever could not be verified.
    faults.sort(key=lambda fault: fault.grade == "unverified")
    return _Ruling(faults[0].grade, [printable(f"problem {name}: {reason}") for name, _, reason in faults])


def _plain(files: list[str], judge: _Judge) -> int:
    if len(files) != 2 or files == [inputs.STANDARD_INPUT] * 2:
        raise InputError(_usage("two files, INPUT OUTPUT", files))
    grade, lines = judge(files[0], inputs.read_file(files[1]))
    emit(f"{line}\n" for line in lines)
    return 0 if grade == "accepted" else 1


def _kattis(files: list[str], judge: _Judge) -> int:
    """The jury's answer is not needed, nor are the flags that a problem package may add after the folder."""
    if len(files) < 3:
        raise InputError(_usage("INPUT ANSWER FEEDBACK_DIR", files))
    grade, lines = judge(files[0], inputs.read_file(inputs.STANDARD_INPUT))
    Path(files[2], "judgemessage.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    if grade == "unverified":
        raise ServiceError(lines[0])
    return _KATTIS_ACCEPTED if grade == "accepted" else _KATTIS_WRONG


def _testlib(files: list[str], judge: _Judge) -> int:
    """Exit statuses 1 and 2 blame the contestant here, so every failure of our own must become 3."""
    try:
        grade, lines = _testlib_ruling(files, judge)
    except Exception as error:
        grade, lines = "unverified", [printable(str(error).partition("\n")[0])]
    try:
        if len(files) in (4, 5):
            _write_report(Path(files[3]), _TESTLIB[grade], lines[0], xml=len(files) == 5)
    except OSError as error:
        grade, lines = "unverified", [printable(str(error))]
    print(_TESTLIB[grade].prefix, lines[0], file=sys.stderr)
    return _TESTLIB[grade].status


def _testlib_ruling(files: list[str], judge: _Judge) -> _Ruling:
    if len(files) < 3 or [flag.lower() for flag in files[4:]] not in ([], ["-appes"]):
        raise InputError(_usage("INPUT OUTPUT ANSWER [REPORT [-appes]]", files))
    if (answer := inputs.read_file(files[2])).strip():
        grade, lines = judge(files[0], answer)
        if grade != "accepted":
            raise InputError(f"the jury's answer is not accepted: {lines[0]}")
    return judge(files[0], inputs.read_file(files[1]))


def _write_report(path: Path, verdict: _TestlibVerdict, message: str, *, xml: bool) -> None:
    if xml:
        result = f'<result outcome = "{verdict.xml_outcome}">{escape(message)}</result>'
        message = f'<?xml version="1.0" encoding="utf-8"?>{result}'
    path.write_text(f"{message}\n", encoding="utf-8")


def _usage(wanted: str, files: list[str]) -> str:
    return f"check takes {wanted}, but got {' '.join(files) or 'none'}; see edgematch check --help"
