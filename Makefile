PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-all lint bench vscode clean

run: .venv/installed
	@$(BIN)/ruleset run specs/pompeii.yaml

# Both run every test. `test` samples the large sweeps, as tests/sweeps.py explains.
# `worksteal` keeps neighbouring tests in one process, where they share compiled games.
test-all: export RULESET_TEST_ALL = 1
test test-all: .venv/installed-dev
	$(BIN)/python tests/browser.py
	$(BIN)/python -m pytest -q -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

# This packages the extension for VS Code as dist/ruleset.vsix. It needs Node.js.
vscode:
	rm -rf build/vscode && mkdir -p build dist && cp -R editors/vscode build/ && cp LICENSE build/vscode/
	cd build/vscode && npm install --silent --no-package-lock --ignore-scripts
	cd build/vscode && npx vsce package --allow-missing-repository --out ../../dist/ruleset.vsix

clean:
	rm -rf .venv build dist

$(BIN)/python:
	$(PYTHON) -m venv .venv

# pip compiles what it copies, but not an editable install.
.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[print]'
	$(BIN)/python -m compileall -q ruleset interpreter
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q ruleset interpreter
	@touch $@ .venv/installed
