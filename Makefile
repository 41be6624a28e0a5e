PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: install serve test bench model

install: $(VENV)/.serving

serve: install
	$(BIN)/faultgas serve

test: $(VENV)/.everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest

# Needs Linux, two idle cores and wrk. ONLY="singles files" runs some of the parts.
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

.bench/mlserver/.installed: benchmarks/mlserver-requirements.txt
	$(PYTHON) -m venv .bench/mlserver
	.bench/mlserver/bin/python -m pip install --quiet --upgrade pip
	.bench/mlserver/bin/python -m pip install --quiet -r $<
	touch $@
