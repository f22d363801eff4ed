# docs/running.md explains these targets. ARGS goes to Snakemake, or to pytest for the test targets.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/installed
WORKFLOW := Snakefile workflow/Snakefile rules
EXTRAS := .[cluster,dev]
CHECKS := conda slurm default-study faults install reuse paper-dag
# Recipes read DATA from the environment, so that no character in the path needs quoting.
export DATA
NEED_DATA = @test -d "$$DATA" || { echo "Error: DATA is not a folder; run make $@ DATA=DIR." >&2; exit 1; }

.PHONY: demo real bench test lint setup lock $(CHECKS:%=check-%)
.DELETE_ON_ERROR:

demo: $(READY)
	@$(BIN)/oncoprior demo $(ARGS)

real: $(READY)
	$(NEED_DATA)
	@$(BIN)/oncoprior run $(ARGS) --configfile resources/studies/real.yaml --config "data_dir=$$DATA" $(SEED:%=seed=%)

bench: $(READY)
	$(NEED_DATA)
	@$(BIN)/python -m benchmarks "$$DATA" $(ARGS)

test: lint
	OMP_NUM_THREADS=1 NUMBA_NUM_THREADS=1 $(BIN)/pytest -q -n 2 $(ARGS)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/snakefmt --check $(WORKFLOW)
	$(BIN)/snakemake --lint
	$(BIN)/mypy

$(CHECKS:%=check-%): check-%: $(READY)
	$(BIN)/pytest -s -m slow tests/workflow/test_$(subst -,_,$*).py $(ARGS)

setup: $(READY)

$(READY): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Error: oncoprior needs Python 3.11 or later; run make PYTHON=python3.11.")'
	@echo "Installing into $(VENV). This takes a few minutes, once."
	@test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	@$(BIN)/python -m pip install -qq --constraint requirements.lock --editable '$(EXTRAS)'
	@touch $@

# Takes the newest release of everything but torch, whose CUDA libraries torch pins itself. Bring envs/ into line after it.
lock:
	rm -rf $(VENV)-lock && $(PYTHON) -m venv $(VENV)-lock
	$(VENV)-lock/bin/python -m pip install --quiet $$(grep '^torch==' requirements.lock) --editable '$(EXTRAS)'
	$(VENV)-lock/bin/python -m pip freeze --exclude-editable | grep -Ev '^(nvidia|cuda|triton)' | sed 's/+.*//' > requirements.lock
	rm -rf $(VENV)-lock
