"""What users install: built through the sdist, and run far from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import closing
from pathlib import Path

import pytest

from edgematch._solver.solve import SOLVER
from tests.harness.puzzles import CASES, ROOT, SAMPLE_IN, SAMPLE_OUT, cases
from tests.harness.servers import eventually, missing
from tests.harness.service import EDGEMATCH, Service

PACKAGES = {
    "core/edgematch": "edgematch",
    "services/edgematch_service": "edgematch_service",
    "migrations": "edgematch_service/migrations",
}
NOT_SOURCE = shutil.ignore_patterns(".*", "__pycache__", "*.c", "*.pyd", "*.so")


def run(*command, cwd, **variables):
    done = subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True, timeout=600)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done


class Installation:
    """A virtual environment with its own edgematch, which borrows the dependencies of this one."""

    def __init__(self, folder, sdist, **variables):
        self.folder = folder
        venv.create(folder, symlinks=True)
        self.python, self.edgematch = folder / "bin/python", folder / "bin/edgematch"
        self.site = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
        # pip builds a wheel from the sdist and installs that.
        pip = [sys.executable, "-m", "pip", "--python", self.python]
        run(*pip, "install", "--no-deps", "--no-cache-dir", sdist, cwd=folder, **variables)
        # Python reads no .pth files in a folder that is added this way, so the editable install stays out.
        (self.site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    def run(self, *arguments):
        return run(self.edgematch, *arguments, cwd=self.folder)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy without the leavings of earlier builds, which could hide a file that the sdist lacks."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("README.md", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / name, folder)
    for root in PACKAGES:
        shutil.copytree(ROOT / root, folder / root, ignore=NOT_SOURCE)
    return folder


@pytest.fixture(scope="module")
def sdist(source):
    run(sys.executable, "-m", "build", "--sdist", cwd=source)
    (archive,) = (source / "dist").iterdir()
    return archive


@pytest.fixture(scope="module")
def compiled(sdist, tmp_path_factory):
    if SOLVER != "compiled":
        missing("needs a C compiler")
    # Optimising takes most of the time of a build, and shows nothing about what is shipped.
    return Installation(tmp_path_factory.mktemp("compiled"), sdist, CFLAGS="-O0")


@pytest.fixture(scope="module")
def without_compiler(sdist, tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("without-compiler"), sdist, CC="false")


def test_every_source_file_is_shipped_and_none_is_taken_from_the_checkout(source, without_compiler):
    for root, package in PACKAGES.items():
        files = [path for path in (source / root).rglob("*") if path.is_file() and path.suffix != ".c"]
        installed = without_compiler.site / package
        assert [path for path in files if not (installed / path.relative_to(source / root)).exists()] == []

        show_place = f"import {package.replace('/', '.')} as package; print(*package.__path__)"
        place = run(without_compiler.python, "-c", show_place, cwd=without_compiler.folder).stdout
        assert installed.samefile(place.decode().strip())


def test_the_wheel_serves_the_sample_and_the_page_with_the_compiled_kernel(compiled, source, tmp_path):
    assert b"compiled solver" in compiled.run("--version").stdout
    with closing(Service(tmp_path)) as service:
        service.api = service.spawn(compiled.edgematch, "serve", "--port", str(service.port))
        eventually(lambda: service.url in service.api.log or service.api.popen.poll() is not None)
        assert service.get("/readyz")["solver"] == "compiled"
        assert service.client.post("/v1/solve", content=SAMPLE_IN).content == SAMPLE_OUT
        page = source / "services/edgematch_service/web/index.html"
        assert service.client.get("/").content == page.read_bytes()


def test_without_a_compiler_it_says_that_it_is_slow_and_gives_the_same_answers(without_compiler, tmp_path):
    assert b"python solver" in without_compiler.run("--version").stdout
    solved = without_compiler.run("solve", CASES / "judge-sample.in")
    assert solved.stdout == SAMPLE_OUT
    assert b"slow Python solver" in solved.stderr

    problems = tmp_path / "problems.json"
    problems.write_text(json.dumps([case["problem"] for case in cases("corner-cases")]))
    arguments = ["solve", "--format", "json", problems]
    assert without_compiler.run(*arguments).stdout == run(*EDGEMATCH, *arguments, cwd=tmp_path).stdout


def test_without_the_photo_extra_the_command_and_the_route_say_what_to_install(tmp_path):
    hide = "import sys; sys.modules['cv2'] = None; from edgematch_service.cli import main; main()"
    with closing(Service(tmp_path, (sys.executable, "-c", hide))) as service:
        ran = service.run("photo", ROOT / "examples/cards.jpg")
        reply = service.start().client.post("/v1/photos", content=(ROOT / "examples/cards.jpg").read_bytes())
    assert (ran.returncode, reply.status_code) == (1, 501)
    assert "pip install 'edgematch[photo]'" in ran.stderr
    assert "pip install 'edgematch[photo]'" in reply.json()["detail"]
