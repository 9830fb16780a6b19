PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml setup.py constraints.txt $(shell find core -name '*.pyx' -o -name '*.px[di]' -o -name '*.h')
LOWEST := .venv/lowest
QUICK := tests/core tests/smoke

.PHONY: run test test-quick test-lowest test-faults test-compose lint bench

run: .venv/with-photo
	$(BIN)/edgematch serve $(if $(PORT),--port $(PORT))

test: .venv/with-test
	$(BIN)/pytest

test-quick: .venv/with-test
	$(BIN)/pytest $(QUICK) -m 'not servers' --numprocesses auto --dist worksteal

test-lowest: $(LOWEST)/ready
	$(LOWEST)/bin/pytest $(QUICK) tests/photo/test_files.py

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
	$(BIN)/python -m benchmarks $(ONLY) $(if $(AGAINST),--against $(AGAINST))

$(BIN)/pip:
	@$(PYTHON) tools/check_python.py
	$(PYTHON) -m venv .venv

# One stamp for each extra in pyproject.toml.
.venv/with-%: $(SOURCES) | $(BIN)/pip
	@$(BIN)/python tools/check_python.py
	@echo 'Installing edgematch and its $* dependencies into .venv, and compiling the solver. This can take a few minutes.'
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$*]'
	@$(BIN)/python tools/check_kernel.py
	@touch $@

# The tests' own tools keep their usual versions. Then each dependency goes down to its bound in pyproject.toml.
$(LOWEST)/ready: .venv/with-lowest
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --compile-bytecode --quiet --python $(LOWEST) --constraint constraints.txt --editable '.[test]'
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --extra photo pyproject.toml >$(LOWEST)/versions.txt
	$(BIN)/uv pip install --compile-bytecode --python $(LOWEST) --requirement $(LOWEST)/versions.txt
	touch $@
