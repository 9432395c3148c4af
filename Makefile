PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
COMPILED := $(shell find synth -name '*.pyx' -o -name '*.pxd')

.PHONY: setup demo test lint man clean

setup: $(VENV)/installed

$(VENV)/installed: pyproject.toml setup.py $(COMPILED)
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q synth
	touch $@

demo: setup
	$(BIN)/synth solve tasks/ising.yaml

test: setup
	$(BIN)/python -m pytest -q

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

man: setup
	$(BIN)/python man/generate.py

clean:
	rm -rf $(VENV) build dist *.egg-info
	find synth -name '*.so' -delete
