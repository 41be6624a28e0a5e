PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: install serve test bench model

install: $(VENV)/.serving

serve: install
	$(BIN)/faultgas serve

test: $(VENV)/.everything node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy
	PATH="$(abspath $(BIN)):$$PATH" npm run --silent check
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Needs Linux, two idle cores, wrk, and what .ci/run installs.
# ONLY="singles files" runs some of the parts.
bench: $(VENV)/.everything .bench/mlserver/.installed
	$(BIN)/python -m benchmarks $(ONLY)

# Rebuilds the bundled model from its public sources. FROM=DIR reads local copies of them, and
# WEIGHTS=FILE the ImageNet weights.
model: $(VENV)/.everything
	$(BIN)/faultgas-train corpus --out data/cases.csv $(if $(FROM),--from "$(FROM)")
	$(BIN)/faultgas-train fit --data data/cases.csv --out model_store $(if $(WEIGHTS),--weights "$(WEIGHTS)")

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.serving: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[links]'
	touch $@

$(VENV)/.everything: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[links,train,dev]'
	touch $@ $(VENV)/.serving

node_modules/.installed: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

.bench/mlserver/.installed: benchmarks/mlserver-requirements.txt
	$(PYTHON) -m venv .bench/mlserver
	.bench/mlserver/bin/python -m pip install --quiet --upgrade pip
	.bench/mlserver/bin/python -m pip install --quiet -r $<
	touch $@
