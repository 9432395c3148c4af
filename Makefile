PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
COMPILED := $(shell find synth -name '*.pyx' -o -name '*.pxd')

.PHONY: setup demo test lint man motifs clean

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

# A budget in place of a timeout makes the result the same on any machine.
motifs: setup
	cd "$$(mktemp -d)" && { $(abspath $(BIN))/synth learn $(CURDIR)/tasks/graphs --grammar graphs --rounds 4 \
		--budget 5M --timeout 0 -o motifs.synth > /dev/null; test $$? -le 1; } && cp motifs.synth $(CURDIR)/grammars/

clean:
	rm -rf $(VENV) build dist *.egg-info
	find synth -name '*.so' -delete
