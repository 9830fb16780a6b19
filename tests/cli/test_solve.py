import json
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from edgematch._solver.solve import SLOW_SOLVER_WARNING, SOLVER
from tests.harness.puzzles import ROOT, SAMPLE_OUT, cases, endless, named

SAMPLE, PLANES = "examples/judge-sample.in", "examples/planes.txt"
NINE_ALIKE = json.dumps({"pairs": [], "pieces": [list("aaaa")] * 9})


def results(ran):
    assert ran.status == 0, ran.err
    return json.loads(ran.out)["results"]


def test_the_sample_is_answered_byte_for_byte_from_a_file_or_standard_input(edgematch):
    assert edgematch("solve", SAMPLE)[:2] == (0, SAMPLE_OUT.decode())
    assert edgematch("solve", input=(ROOT / SAMPLE).read_bytes())[:2] == (0, SAMPLE_OUT.decode())


def test_json_has_counts_and_the_first_solutions(edgematch):
    found = results(edgematch("solve", SAMPLE, "--format", "json", "--solutions", 3))
    assert [(each["name"], each["solution_count"], len(each["solutions"])) for each in found] == [
        ("1", 2, 2),
        ("2", 0, 0),
        ("3", 8, 3),
    ]


def test_a_worked_out_pairing_is_noted_on_standard_error(edgematch):
    ran = edgematch("solve", PLANES, "--format", "json")
    [result] = results(ran)
    assert (result["solution_count"], result["distinct_count"]) == (4, 2)
    assert "case" in ran.err


@pytest.mark.parametrize(("flags", "count"), [([], 4), (["--distinct"], 2)])
def test_all_prints_each_solution_once(edgematch, flags, count):
    boards = edgematch("solve", PLANES, "--all", *flags).out.split("1:\n")[1:]
    assert len(boards) == len(set(boards)) == count
    [result] = results(edgematch("solve", PLANES, "--all", "--solutions", 1, "--format", "json", *flags))
    assert len(result["solutions"]) == count


@pytest.mark.parametrize("format", ["judge", "json"])
def test_billions_of_solutions_are_streamed_and_a_closed_pipe_ends_them_quietly(edgematch, format):
    process = edgematch.start("solve", "--all", "--format", format)
    process.stdin.write(NINE_ALIKE.encode())
    process.stdin.close()
    assert len(process.stdout.read(100_000)) == 100_000
    process.stdout.close()
    assert process.wait(60) == 1
    assert process.stderr.read().decode() in ("", f"edgematch: {SLOW_SOLVER_WARNING}\n")


def test_all_says_when_a_limit_left_solutions_out(edgematch):
    ran = edgematch("solve", SAMPLE, "--all", "--problem", 3, env={"EDGEMATCH_MAX_SOLUTIONS": "5"})
    assert (ran.status, ran.out.count("3:\n")) == (1, 5)
    assert "problem 3: these are not all solutions" in ran.err


def test_a_hint_hides_the_other_pieces_in_text_and_json(edgematch):
    assert edgematch("solve", PLANES, "--hint", 2).out.count("?") == 7 * 5
    [result] = results(edgematch("solve", PLANES, "--hint", 2, "--format", "json"))
    shown = [[cell is not None for cell in row] for row in result["solutions"][0]["grid"]]
    assert shown == [[False, True, False], [False, True, False], [False, False, False]]


def test_a_picture_is_of_one_solved_problem(edgematch):
    picture = edgematch("solve", SAMPLE, "--format", "svg", "--problem", 3).out
    assert ElementTree.fromstring(picture).findtext("{*}title") == "3"
    unchosen = edgematch("solve", SAMPLE, "--format", "svg")
    assert unchosen[:2] == (2, "")
    assert "--problem" in unchosen.err
    assert edgematch("solve", SAMPLE, "--format", "svg", "--problem", 2)[:2] == (1, "")


def test_reading_flags_reach_the_puzzle(edgematch):
    flags = ["--rows", 1, "--pairs", "1:9", "--border", 0, "--no-rotate", "--format", "json"]
    [result] = results(edgematch("solve", *flags, input="0 0 0 9\n0 1 0 0\n"))
    rules = {key: result["puzzle"][key] for key in ("rows", "cols", "pairs", "border", "rotate")}
    assert rules == {"rows": 1, "cols": 2, "pairs": [["1", "9"]], "border": "0", "rotate": False}
    assert result["solution_count"] == 1


def test_a_problems_own_limit_beats_the_flag_which_beats_the_variable(edgematch):
    problem = json.loads((ROOT / "tests/cases/typed/planes-minimal.json").read_text())
    data = json.dumps([problem | {"max_solutions": 1}, problem])
    ran = edgematch(
        "solve", "--format", "json", "--max-solutions", 2, input=data, env={"EDGEMATCH_MAX_SOLUTIONS": "1"}
    )
    assert [each["stopped_by"] for each in results(ran)] == ["max_solutions", None]


@pytest.mark.parametrize("flags", [[], ["--all"]])
def test_an_unknown_problem_is_named_and_the_rest_are_printed(edgematch, flags):
    data = json.dumps([endless(), {"name": "easy", "pairs": [], "pieces": [list("abcd")]}])
    ran = edgematch("solve", *flags, input=data, env={"EDGEMATCH_TIME_LIMIT": "0.05"})
    assert (ran.status, ran.out.split()) == (1, ["easy:", "a", "d", "1", "b", "c"])
    assert "problem endless 0: unknown" in ran.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tests/cases/refused/unknown-label-line-14.txt"], "line 14"),
        (["no-such-file"], "cannot read no-such-file"),
        ([SAMPLE, "--time-limit", "nan"], "--time-limit"),
        ([SAMPLE, "--problem", "4"], "no problem named '4'"),
        ([SAMPLE, "\x1b]0;title"], r"\x1b]0;title"),
        (["[bold]\x1b[2J"], r"[bold]\x1b[2J"),
    ],
)
def test_bad_input_exits_2_with_its_cause(edgematch, arguments, cause):
    ran = edgematch("solve", *arguments)
    assert ran[:2] == (2, "")
    assert cause in ran.err


def test_output_is_utf8_in_any_locale(edgematch):
    data = json.dumps({"name": "鳥", "pairs": [], "pieces": [list("äbcd")]})
    ran = edgematch("solve", input=data, env={"LC_ALL": "C", "PYTHONIOENCODING": "ascii"})
    assert ran.out.split()[:2] == ["鳥:", "ä"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_an_error_and_not_a_short_answer(edgematch):
    with Path("/dev/full").open("wb") as full:
        ran = edgematch("solve", SAMPLE, stdout=full)
    assert ran.status == 1
    assert "No space left" in ran.err


def test_ctrl_c_ends_a_search_cleanly(edgematch, tmp_path):
    # The note on the skipped title shows that the command is past its start-up.
    (tmp_path / "puzzle").write_text(f"A title\n{json.dumps(endless())}")
    process = edgematch.start("solve", tmp_path / "puzzle")
    assert process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert edgematch.finish(process)[:2] == (130, "")


def test_the_version_names_the_solver(edgematch):
    assert edgematch("--version").out.endswith(f"({SOLVER} solver)\n")


def test_the_slow_solver_warns_and_gives_the_same_answers():
    script = (
        "import sys; sys.modules['edgematch._solver.kernel'] = None\n"
        "from edgematch_service.cli import main; main()"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script, "solve", SAMPLE], cwd=ROOT, capture_output=True, text=True
    )
    assert (ran.stdout, ran.stderr) == (SAMPLE_OUT.decode(), f"edgematch: {SLOW_SOLVER_WARNING}\n")


def test_solve_loads_none_of_the_services_libraries(edgematch):
    log = edgematch("solve", SAMPLE, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"celery", "fastapi", "httpx2", "pydantic", "rich", "sqlalchemy"}


@pytest.mark.parametrize(("flags", "mentions"), [([], 1), (["--all"], 1), (["--problem", "1"], 0)])
def test_on_a_terminal_no_solution_leads_to_fix_and_best(edgematch, flags, mentions):
    shown = edgematch.on_terminal("solve", SAMPLE, *flags).err
    assert shown.count("edgematch fix") == shown.count("edgematch best") == mentions


def test_a_script_is_not_told_about_fix(edgematch):
    assert "edgematch fix" not in edgematch("solve", SAMPLE).err


def test_fixed_and_wild_give_the_known_counts_and_answers_that_check_accepts(edgematch, tmp_path):
    known, path = cases("fixed-and-wild"), tmp_path / "problems.json"
    path.write_text(json.dumps([case["problem"] | {"name": str(at)} for at, case in enumerate(known, 1)]))
    for case, result in zip(known, results(edgematch("solve", path, "--format", "json")), strict=True):
        assert {key: result[key] for key in case["expect"]} == case["expect"]
        assert all(result["puzzle"].get(key) == case["problem"].get(key) for key in ("fixed", "wild"))
    assert edgematch("check", path, "-", input=edgematch("solve", path).out).status == 0


@pytest.mark.parametrize(
    ("flags", "last_card", "counts"),
    [(["--fixed", "2@2:2:0"], "w y B G", (2, 1)), (["--wild", "?"], "? ? ? ?", (656, 82))],
)
def test_fixed_and_wild_are_flags_too(edgematch, flags, last_card, counts):
    cards = [*map(" ".join, cases("fixed-and-wild")[0]["problem"]["pieces"][:8]), last_card]
    [result] = results(edgematch("solve", "--format", "json", *flags, input="\n".join(cards)))
    assert (result["solution_count"], result["distinct_count"]) == counts


def test_a_fixed_piece_off_the_board_is_refused(edgematch):
    ran = edgematch("solve", PLANES, "--fixed", "2@4:1")
    assert (ran.status, ran.out) == (2, "")
    assert "off the 3×3 board" in ran.err


def test_ndjson_is_the_json_a_result_a_line_and_a_problems_own_analyse_wins(edgematch):
    problems = json.dumps([named("Planes"), named("Planes") | {"analyse": False}])
    whole, lines = (
        edgematch("solve", "--analyse", "--format", each, input=problems).out for each in ("json", "ndjson")
    )
    results = list(map(json.loads, lines.splitlines()))
    assert results == json.loads(whole)["results"]
    assert [result.get("difficulty", "absent") for result in results] == [267.75, "absent"]


def test_a_filter_on_difficulty_analyses_and_applies_to_judge_text(edgematch):
    ran = edgematch("solve", "examples/judge-sample.in", "--max-difficulty", 200)
    assert (ran.status, ran.err) == (0, "")
    assert ran.out == edgematch("solve", "examples/judge-sample.in", "--problem", 3).out


def test_it_says_so_when_a_filter_leaves_out_a_search_that_was_cut_short(edgematch):
    ran = edgematch(
        "solve", "--format=csv", "--max-distinct=1", "--time-limit=0.05", input=json.dumps(endless(1))
    )
    assert ran.out.splitlines() == ["name,outcome,complete,stopped_by,solution_count,distinct_count"]
    assert "time ran out for 1 of the problems that were left out" in ran.err


@pytest.mark.parametrize(
    ("flags", "problem", "message"),
    [
        (["--min-difficulty=nan"], {}, "--min-difficulty"),
        (["--unique", "--format=svg"], {}, "leave out the filters"),
        ([], {"analyse": "yes"}, "analyse must be true or false"),
    ],
)
def test_a_bad_way_to_screen_is_named(edgematch, flags, problem, message):
    ran = edgematch("solve", *flags, input=json.dumps(named("Planes") | problem))
    assert (ran.status, message in ran.err) == (2, True)
