"""`make run` in a new checkout, on Pythons that lack something."""

import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

import pytest

from tests.harness.puzzles import ROOT, SAMPLE_IN, SAMPLE_OUT
from tests.harness.servers import eventually
from tests.harness.service import Service


@pytest.fixture
def checkout(tmp_path):
    built = shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info", "*.c", "*.so")
    return shutil.copytree(ROOT, tmp_path / "checkout", ignore=built)


@pytest.fixture
def python_without_headers(tmp_path):
    """This Python, moved to a folder that has everything but `include`."""
    home, library = tmp_path / "python", Path(sysconfig.get_path("stdlib"))
    moved = home / library.relative_to(sys.base_prefix)
    moved.mkdir(parents=True)
    for entry in library.iterdir():
        if entry.name.startswith("_sysconfigdata"):
            text = entry.read_text().replace(f"{sys.base_prefix}/include", f"{home}/include")
            (moved / entry.name).write_text(text)
        elif entry.name != "__pycache__":
            (moved / entry.name).symlink_to(entry)
    (home / "bin").mkdir()
    return shutil.copy(Path(sys.executable).resolve(), home / "bin/python3")


def test_an_old_python_is_named_before_anything_is_installed(checkout, tmp_path):
    # A machine need not have an old Python, so this one is asked for more than it is.
    check = checkout / "tools/check_python.py"
    check.write_text(check.read_text().replace("(3, 11)", "(3, 99)"))
    command = ["make", "run", "PORT=0", f"PYTHON={sys.executable}"]
    run = subprocess.run(command, cwd=checkout, capture_output=True, text=True, timeout=60)
    assert run.returncode == 2
    assert f"3.99 or later, but {sys.executable} is Python {sys.version.split()[0]}" in run.stderr
    assert not (checkout / ".venv").exists()


def test_without_headers_it_says_so_and_serves_with_the_slow_solver(
    checkout, python_without_headers, tmp_path
):
    with closing(Service(tmp_path)) as service:
        variables = f"PYTHON={python_without_headers}", f"PORT={service.port}"
        make = service.spawn("make", "--directory", checkout, "run", *variables)
        eventually(lambda: service.url in make.log or make.popen.poll() is not None, seconds=600)
        assert "Installing the photo dependencies into .venv" in make.log
        assert "Install Python's headers" in make.log
        assert service.get("/readyz")["solver"] == "python"
        assert service.client.post("/v1/solve", content=SAMPLE_IN).content == SAMPLE_OUT


def test_further_extras_compile_nothing(checkout):
    (checkout / ".venv/bin").mkdir(parents=True)
    for stamp in ("bin/pip", "built", "with-photo"):
        (checkout / ".venv" / stamp).touch()

    def builds():
        command = ["make", "--dry-run", "test-quick", "lint", "test-lowest"]
        return subprocess.check_output(command, cwd=checkout, text=True).count("--editable")

    assert builds() == 0
    later = (checkout / ".venv/built").stat().st_mtime + 1
    os.utime(next(checkout.glob("core/**/*.pyx")), (later, later))
    assert builds() == 1
