PYTHON ?= python3
TORCH ?= torch
OTHER_PYTHON ?= python3.13
BIN := .venv/bin
EXTRAS := dev,dask,notebooks,sb3,torchrl,train
STRICT := --no-skips --ignore tests/integrations/test_rllib.py

.PHONY: demo test test-all test-traces lint bench peers soak fuzz baselines pictures notebooks

demo: .venv/.installed  ## a 3 v 3 battle between bots, as demo.mp4
	$(BIN)/tankarena run Teams --red veteran --map islands-1 --seed 0 --video demo.mp4

test: .venv/.installed-dev  ## the quick tests; one whose extra is missing is skipped
	$(BIN)/pytest -n 2

test-all: .venv/.installed-extras .venv-rllib/.installed  ## every test and notebook, with no skips
	PYTEST_ADDOPTS="$(STRICT)" $(MAKE) test
	$(BIN)/pytest -n 2 -m slow $(STRICT)
	$(BIN)/pytest -n 2 --nbmake notebooks
	NUMBA_BOUNDSCHECK=1 .venv-rllib/bin/pytest -n 2 --no-skips

test-traces:  ## the stored traces, maps and replay, on another version of Python
	$(OTHER_PYTHON) -m venv .venv-other
	.venv-other/bin/pip install --quiet --editable . hypothesis pytest
	.venv-other/bin/pytest tests/envs/test_traces.py tests/maps/test_generators.py tests/replay/test_files.py

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed  ## the tables and the plot of docs/performance.md
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/tankarena bench --plot docs/pictures/scaling.png

peers:  ## other envs beside ours; they take 2 GB, in a venv of their own
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --editable ".[peers]"
	.venv-peers/bin/python benchmarks/peers.py

soak: .venv/.installed-dev  ## a billion agent-steps with invariants checked, then more with bounds checks
	$(BIN)/python -m tests.soak --steps 1_000_000_000
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m tests.soak --steps 100_000_000 --seed 1

fuzz: .venv/.installed-dev  ## damaged files and requests, for every reader
	$(BIN)/python -m tests.fuzz maps stages streams replays networks snapshots --cases 20000
	$(BIN)/python -m tests.fuzz http --cases 10000
	$(BIN)/python -m tests.fuzz orders --cases 500

baselines: .venv/.installed  ## the tables of docs/baselines.md
	$(BIN)/python benchmarks/baselines.py

pictures: .venv/.installed-dev  ## every picture in the docs
	$(BIN)/python docs/make_pictures.py
	$(BIN)/python docs/make_screenshots.py

notebooks: .venv/.installed-extras  ## run them, and save their outputs
	$(BIN)/jupyter execute --inplace notebooks/*.ipynb

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

# Gymnasium's RecordVideo needs moviepy.
.venv/.installed-extras: .venv/.installed-dev
	$(BIN)/pip install --quiet --editable ".[$(EXTRAS)]" "$(TORCH)" moviepy
	touch $@

# RLlib pins Gymnasium at the oldest that we support, so this tests that too.
.venv-rllib/.installed: pyproject.toml
	$(PYTHON) -m venv .venv-rllib
	.venv-rllib/bin/pip install --quiet --editable ".[$(EXTRAS),rllib]" "$(TORCH)" moviepy gymnasium==1.2.2
	touch $@
