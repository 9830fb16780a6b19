PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml setup.py constraints.txt $(wildcard core/edgematch/_solver/*.pyx core/edgematch/_solver/*.pxi)

.PHONY: run test test-faults test-compose lint bench

run: .venv/with-nothing
	$(BIN)/edgematch serve $(if $(PORT),--port $(PORT))

test: .venv/with-test
	$(BIN)/pytest

test-faults: .venv/with-test
	$(BIN)/pytest -m faults tests/faults

test-compose: .venv/with-test
	$(BIN)/pytest -m compose tests/compose

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/with-test .venv/with-bench
	$(BIN)/python -m compileall -q core services  # as pip does, except for an editable install
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# One stamp for each extra in pyproject.toml.
.venv/with-%: $(SOURCES) | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(if $(filter nothing,$*),,[$*])'
	touch $@
