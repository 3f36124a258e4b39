# The first of these that is a supported version makes the environment. To choose another: make PYTHON=PATH
PYTHON ?= python3 python3.13
CORES ?= all
BIN := .venv/bin
READY := .venv/.installed

.PHONY: run test lint bench bench-scale install settings reference reference-check

run: $(READY)
	$(BIN)/snakemake --cores $(CORES) --quiet rules host reason
	@echo
	@echo "The sample study's tables are in results/sample/tables/, and its report is results/sample/report.html."
	@echo "Its data is generated. To run on real data:"
	@echo "    . $(BIN)/activate && snakemake --cores all --configfile config/quick.yaml"

test: $(READY)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=workflow/scripts $(BIN)/lint-imports --no-cache
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# One thread on each side. Peers are options: make bench ARGS="--code2vec JAR --glove DIR --astnn DIR"
BENCH := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONPATH=tests $(BIN)/python -m benchmarks

bench: $(READY)
	$(BENCH) cases $(ARGS)

bench-scale: $(READY)
	$(BENCH) scale

install: $(READY)

# This is the version of `requires-python` in pyproject.toml.
IS_SUPPORTED := -c 'import sys; sys.exit(sys.version_info[:2] != (3, 13))' 2>/dev/null
FOUND_PYTHON = $(shell for python in $(PYTHON); do $$python $(IS_SUPPORTED) && echo $$python && break; done)
NO_PYTHON = codevecs needs gensim, which has no wheel for Python 3.14 or later. Install Python 3.13, or name one with `make PYTHON=PATH`
# An install that failed may have left an environment that has another Python, or no pip.
HAS_VENV = $(shell test -x $(BIN)/pip && $(BIN)/python $(IS_SUPPORTED) && echo yes)

# TORCH_INDEX is the address of another build of PyTorch, such as the one for CPUs. See docs/install.md.
$(READY): envs/requirements.txt pyproject.toml
	$(if $(HAS_VENV),,$(or $(FOUND_PYTHON),$(error $(NO_PYTHON))) -m venv --clear .venv)
	$(if $(TORCH_INDEX),$(BIN)/pip install --index-url $(TORCH_INDEX) $$(grep '^torch==' envs/requirements.txt))
	$(BIN)/pip install --requirement envs/requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

settings: $(READY)
	$(BIN)/python workflow/scripts/write_settings.py

# Merges the tasks that a run has finished into results/reference/. See docs/results.md.
# No rule does this, or a fresh clone would have nothing to reproduce.
RUN := results/quick
reference: $(READY)
	$(BIN)/python -m codevecs.reference merge "$(RUN)"

reference-check: $(READY)
	$(BIN)/python -m codevecs.reference check
