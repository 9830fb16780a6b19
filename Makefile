PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml setup.py constraints.txt $(shell find core -name '*.pyx' -o -name '*.px[di]' -o -name '*.h')
LOWEST := .venv/lowest
QUICK := tests/core tests/smoke
# Tests of the service mostly wait, so there are more processes than a small machine has cores.
PARALLEL := --numprocesses 3 --dist worksteal
SITE := lib/python*/site-packages

.PHONY: run test test-quick test-lowest test-faults test-compose lint bench

run: .venv/with-photo
	$(BIN)/edgematch serve $(if $(PORT),--port $(PORT)) $(if $(filter-out 0,$(SHARE)),--share)

test: .venv/with-test
	$(BIN)/pytest $(PARALLEL)

test-quick: .venv/with-test
	$(BIN)/pytest $(QUICK) -m 'not servers' $(PARALLEL)

test-lowest: $(LOWEST)/ready
	$(LOWEST)/bin/pytest $(QUICK) tests/photo/test_files.py $(PARALLEL)

test-faults: .venv/with-test
	$(BIN)/pytest -m faults tests/faults $(PARALLEL)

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

.venv/built: $(SOURCES) | $(BIN)/pip
	@$(BIN)/python tools/check_python.py
	@echo 'Installing edgematch into .venv, and compiling the solver. This can take a minute or two.'
	@$(BIN)/pip install --quiet --no-deps --editable .
	@$(BIN)/python tools/check_kernel.py
	@touch $@

# One stamp for each extra in pyproject.toml. Pip finds edgematch installed, and adds only what it needs.
.venv/with-%: pyproject.toml constraints.txt | .venv/built
	@echo 'Installing the $* dependencies into .venv.'
	@$(BIN)/pip install --quiet --constraint constraints.txt 'edgematch[$*]'
	@touch $@

# The tests' own tools keep their usual versions. Then each dependency goes down to its bound in pyproject.toml.
# Edgematch itself is the editable install of .venv, so it is not compiled again.
$(LOWEST)/ready: .venv/built .venv/with-lowest
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --compile-bytecode --quiet --python $(LOWEST) --constraint constraints.txt --requirement pyproject.toml --extra test
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --extra photo pyproject.toml >$(LOWEST)/versions.txt
	$(BIN)/uv pip install --compile-bytecode --python $(LOWEST) --requirement $(LOWEST)/versions.txt
	cp -R .venv/$(SITE)/*edgematch* $(LOWEST)/$(SITE)
	touch $@
