PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIOME := npx --yes @biomejs/biome@2.6.12

.PHONY: run test lint format bench

run: .venv/.app
	$(BIN)/dagplay $(ARGS)

test: .venv/.test
	$(BIN)/pytest $(ARGS)

# The JavaScript linter is the one thing that needs Node.
lint: .venv/.lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) ci --error-on-warnings --config-path=.biome.json

format: .venv/.lint
	$(BIN)/ruff check --fix --exit-zero --silent
	$(BIN)/ruff format
	$(BIOME) check --write --config-path=.biome.json

bench: .venv/.test
	$(BIN)/python -m benchmarks $(ARGS)

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Dagplay needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.test .venv/.lint: .venv/.%: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@ .venv/.app
