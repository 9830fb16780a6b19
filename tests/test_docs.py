"""The manual's examples, run as they are written."""

import os
import re
import shutil
import subprocess
import sys
from ast import literal_eval
from pathlib import Path

import pytest

from edgematch._solver.solve import SLOW_SOLVER_WARNING
from edgematch_service.settings import Settings
from tests.harness.puzzles import ROOT, SAMPLE_IN
from tests.harness.servers import missing
from tests.harness.service import environment

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


# What each example without a shown output prints, by a line of it. The files that it writes come last.
PRINTS = {
    "edgematch fix examples/mistyped.txt  ": [
        *("?  ? ?  b  6 G  ?  ? ?", "piece 3, left: y -> Y", "8 of 9 pieces fit", "1 KL CR KL PR"),
        "solved.png: \x89PNG",
    ],
    "edgematch.analyse(problem.puzzle)": [],
    'board="triangle:2", spare=True': [],
    'client.wait(batch["id"])': ["{'solved': 2, 'unsolvable': 1, 'unknown': 0}\n1 2 505.375\n"],
    "except RefusedError": ["422 owls piece 2 needs 4 labels"],
    "--all --distinct": [
        *("PR 6 BR BL 2 CL CR 7 BL", "2:\nNo Solution", "?  ? ?  W  2 g", "?  ? ?  W  2 g", "1:", "1:"),
        *('"name": "framed", "outcome": "solved"', "three.svg: <svg"),
    ],
    "| edgematch solve --hint 1": [
        "1:\n",
        '{"problem": {"name": "photo"',
        '"corners"',
        "solved.png: \x89PNG",
    ],
    "| edgematch check": ["accepted: 3 problems\n"],
    "> contest.in": ["1:\n", " 20 ", "contest.in: 1\n1 KL CR KL PR"],
    "--text --answer": [
        "for a heading",
        "answer.svg: <svg",
        "the answer",
        ">56<",
        "pupils.svg: <svg",
        ">56<",
    ],
    "--problem 1 > cards.svg": ["cards.svg: <svg", "Problem 1"],
    "edgematch.find_fixes(strip)": ["Fix(piece=", "1\n1 ", "\n3\n1 ", "\n0\n"],
    "v1/solve?fixed=": [
        '"solution_count":4,"distinct_count":2',
        "W  2 g",
        '"cards":[',
        '"index":2,"name":"3"',
    ],
    "> chosen.csv": ["cards.svg: <svg", "chosen.csv: id,batch_id,", ",solved,true,,1,1,"],
    "format=csv&unique=true": ["fingerprint,difficulty\n", ",solved,true,,2,2,", ",505.375\n"],
}


def blocks(*languages):
    return [
        pytest.param(language, code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, (language, code) in enumerate(
            re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text("utf-8"))
        )
        if language in languages
    ]


@pytest.mark.parametrize(("language", "code"), blocks("sh", "console", "python"))
def test_an_example_runs_and_prints_what_it_shows(embedded, tmp_path, language, code):
    if "curl" in code and not shutil.which("curl"):
        missing("needs curl")
    shown = ""
    if language == "console":
        code, _, shown = code.removeprefix("$ ").partition("\n")
    code = code.replace("http://127.0.0.1:8000", embedded.url).replace("curl ", "curl --fail --silent ")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    run = subprocess.run(
        [sys.executable, "-c", code] if language == "python" else ["bash", "-eo", "pipefail", "-c", code],
        cwd=tmp_path,
        env=environment() | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stdout
    if language != "console":
        (fragments,) = [fragments for line, fragments in PRINTS.items() if line in code]
        assert fragments or "assert " in code
        files = sorted(path for path in tmp_path.iterdir() if path.is_file())
        rest = run.stdout + "".join(f"{path.name}: {path.read_text('latin-1')}" for path in files)
        for fragment in fragments:
            assert fragment in rest, (fragment, rest[:3000])
            rest = rest.partition(fragment)[2]
    pattern = ".*".join(map(re.escape, re.split(r"(?m)^ *\.\.\.\n", shown)))
    printed = run.stdout.replace(f"edgematch: {SLOW_SOLVER_WARNING}\n", "")
    assert re.match(pattern, re.sub(r"(?m) +$", "", printed), re.DOTALL), run.stdout


@pytest.mark.parametrize(("language", "query"), blocks("sql"))
def test_a_query_gives_the_rows_that_it_shows(stores, start_service, language, query):
    service = start_service(**stores)
    service.solve(SAMPLE_IN)
    query, _, shown = query.partition("-- ")
    assert service.sql(query) == literal_eval(f"[{shown}]")


def test_every_setting_is_documented():
    page = (ROOT / "docs/deployment.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
            assert anchor in [heading.lower().replace(" ", "-").replace(",", "") for heading in headings]
