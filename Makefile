PYTHON ?= python3
BIN := .venv/bin
# The version that the published figures were measured with.
TORCH ?= torch==2.13.0
# Installing copies the notebooks and the sample corpus, so a change to them needs another install.
INSTALLED := pyproject.toml $(wildcard notebooks/*.ipynb sample_corpus/*)

.PHONY: demo test test-python test-jupyter check format programs

demo: .venv/.product
	$(BIN)/annotator-widget demo --folder .demo $(LAB_OPTIONS)

test: .venv/.dev node_modules/.package-lock.json programs
	npm test
	$(MAKE) --jobs 2 --output-sync test-python test-jupyter

# Side by side, so each keeps to one thread.
test-python:
	OMP_NUM_THREADS=1 $(BIN)/pytest --ignore tests/browser --ignore tests/test_demo.py

test-jupyter:
	OMP_NUM_THREADS=1 $(BIN)/pytest tests/browser tests/test_demo.py

check: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run lint
	npm run types

format: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	npm run format

programs: .venv/.dev
	sh .ci/get-programs $(BIN)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: $(INSTALLED) | $(BIN)/python
	$(BIN)/python -m pip install --quiet $(TORCH) --editable ".[neural]"
	touch $@

.venv/.dev: $(INSTALLED) | $(BIN)/python
	$(BIN)/python -m pip install --quiet $(TORCH) --editable ".[dev]"
	touch $@ .venv/.product

node_modules/.package-lock.json: package-lock.json | programs
	npm ci --no-audit --no-fund
