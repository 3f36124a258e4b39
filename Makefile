PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
READY := .venv/.installed

.PHONY: run test lint bench bench-scale install reference

run: $(READY)
	$(BIN)/snakemake --cores $(CORES) --quiet rules host reason
	@echo
	@echo "The sample study's tables are in results/sample/tables/, and its report is results/sample/report.html."
	@echo "Its data is generated. To run on real data:"
	@echo "    . $(BIN)/activate && snakemake --cores all --configfile config/quick.yaml"

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# One thread on each side. Peers are options: make bench ARGS="--code2vec JAR --glove DIR --astnn DIR"
BENCH := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONPATH=tests $(BIN)/python -m benchmarks

bench: $(READY)
	$(BENCH) cases $(ARGS)

bench-scale: $(READY)
	$(BENCH) scale

install: $(READY)

$(READY): envs/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement envs/requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

# Copies a finished run of `quick`, with `naming`. No rule does this, or a fresh clone would have nothing to reproduce.
reference:
	rm -rf results/reference/tables results/reference/figures
	mkdir -p results/reference/figures
	cp -r results/quick/*.csv results/quick/report.html results/quick/tables results/reference/
	cp results/quick/figures/*.pdf results/quick/figures/*.png results/reference/figures/
	rm -rf results/reference/naming
	mkdir -p results/reference/naming/figures
	cd results/quick/naming && cp -r scores.csv tables ../../reference/naming/
	cd results/quick/naming && cp figures/*.pdf figures/*.png ../../reference/naming/figures/
	git rev-parse HEAD > results/reference/COMMIT
