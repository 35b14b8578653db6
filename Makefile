PYTHON ?= python3
TORCH ?= torch
BIN := .venv/bin

.PHONY: demo test test-all extras lint bench baselines pictures notebooks

demo: .venv/.installed  ## a 3 v 3 battle between bots, as demo.mp4
	$(BIN)/tankarena run Teams --red veteran --map islands-1 --seed 0 --video demo.mp4

test: .venv/.installed-dev  ## the quick tests
	$(BIN)/pytest -n 2

test-all: extras test  ## also the cold-start, install, cluster and learning tests, the notebooks, and the quick ones with bounds checks on
	$(BIN)/pytest -n 2 -m slow
	$(BIN)/pytest -n 2 --nbmake notebooks
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -n 2

extras: .venv/.installed-extras  ## all that a test can need, torch included

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/tankarena bench

baselines: .venv/.installed  ## the tables of docs/baselines.md
	$(BIN)/python benchmarks/baselines.py

pictures: .venv/.installed  ## every picture in the docs
	$(BIN)/python docs/make_pictures.py

notebooks: extras  ## run them, and save their outputs
	$(BIN)/jupyter execute --inplace notebooks/*.ipynb

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

.venv/.installed-extras: .venv/.installed-dev
	$(BIN)/pip install --quiet --editable ".[dask,notebooks,train]" "$(TORCH)" moviepy
	touch $@
