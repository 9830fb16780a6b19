"""Finds the packages and builds the compiled modules; everything else is in pyproject.toml."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

CORE = Path("core")

extensions = cythonize(
    [
        Extension(".".join(source.relative_to(CORE).with_suffix("").parts), [source.as_posix()])
        for source in sorted(CORE.rglob("*.pyx"))
    ]
)
# Without a C compiler or Python's headers the install goes on, and plain Python takes their place.
for extension in extensions:
    extension.optional = True

# The migrations lie outside both folders, where a search for packages would not give them their names.
migrations = [f"edgematch_service.{name}" for name in find_packages(include=["migrations*"])]

setup(
    packages=[*find_packages("core"), *find_packages("services"), *migrations],
    ext_modules=extensions,
    options={"build_ext": {"parallel": True}},
)
