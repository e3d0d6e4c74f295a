# Every target sets up what it needs. `make help` lists them.

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
CRDS := ray.io_rayclusters ray.io_rayjobs ray.io_raycronjobs ray.io_rayservices raytide.io_gpupools

.DEFAULT_GOAL := help
.PHONY: help demo test bench chaos fuzz check format generate dist hooks pins up down

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 12

demo: $(READY) ## Run the whole chain on a throwaway cluster (KEEP=1 stays up, with Prometheus)
	@$(BIN)/python -m e2e.demo $(if $(filter-out 0,$(KEEP)),--keep)

test: $(READY) ## Run the unit, API and e2e tests (ARGS= passes options to pytest)
	$(BIN)/pytest $(ARGS)

bench: $(READY) ## Measure Raytide beside KubeRay (BENCH=name runs one row, BENCH_OUT=file saves JSON)
	@$(BIN)/python -m benchmarks $(BENCH) $(if $(BENCH_OUT),--out="$(BENCH_OUT)") $(ARGS)

chaos: $(READY) ## Run a bad tenant for 5 minutes, then Ray work for 15 while things around it break
	@$(BIN)/python -m e2e.chaos $(ARGS)

fuzz: $(READY) ## Fuzz each parser for a minute (FUZZ=name runs one, FUZZ_SECONDS=600 for longer)
	@$(BIN)/uv pip install --quiet --python .venv --constraint constraints.txt --editable '.[fuzz]'
	@$(BIN)/python -m fuzz $(if $(FUZZ),--target=$(FUZZ)) $(if $(FUZZ_SECONDS),--seconds=$(FUZZ_SECONDS)) $(ARGS)

check: $(READY) ## Check format, lint, types, import layers, generated files and the stability contract
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports
	@for crd in $(CRDS); do \
		$(BIN)/raytide crd $${crd#*_} | diff -u crds/$$crd.yaml - \
			|| { echo "crds/$$crd.yaml is out of date: run make generate"; exit 1; }; \
	done
	@diff -ru crds charts/raytide/crds \
		|| { echo "charts/raytide/crds is out of date: run make generate"; exit 1; }
	$(BIN)/python -m devtools.contract
	$(BIN)/python -m devtools.references

format: $(READY) ## Format the code and apply safe lint fixes
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format

generate: $(READY) ## Write the CRDs, the plain manifests, the contract's baseline and the references
	for crd in $(CRDS); do $(BIN)/raytide crd $${crd#*_} > crds/$$crd.yaml || exit 1; done
	cp crds/*.yaml charts/raytide/crds
	$(BIN)/python -m devtools.contract --update
	$(BIN)/python -m devtools.references --update
	$(BIN)/python -m devtools.plain_manifests

dist: $(READY) ## Build the wheel and the packaged chart into dist/
	$(BIN)/uv build --quiet --wheel
	"$$($(BIN)/python -m e2e tools)/helm" package charts/raytide --destination dist

hooks: $(READY) ## Have git run the pre-commit hooks
	$(BIN)/pre-commit install

# It installs nothing first, since the old pins may not fit a changed pyproject.toml.
pins: ## Bring constraints.txt and the test image's pins in line with pyproject.toml
	@test -x $(BIN)/uv || $(MAKE) --silent $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev \
		--no-header --no-annotate pyproject.toml --output-file constraints.txt
	echo 'ray[data,train,tune,serve]' | $(BIN)/uv pip compile --quiet --universal \
		--python-version 3.11 --no-header --no-annotate --constraint constraints.txt - \
		--output-file e2e/images/ray-libraries.txt

up: $(READY) ## Start a cluster with fake GPUs, and keep it
	@$(BIN)/python -m e2e up

down: $(READY) ## Remove that cluster
	@$(BIN)/python -m e2e down

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
		|| { echo "Python 3.11 or later is needed: install it, or name it with PYTHON=..."; exit 1; }
	@echo "[setup] installing Python packages into .venv ..."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv \
		|| { echo "Python's venv module is needed: run sudo apt-get install python3-venv"; exit 1; }
	@$(BIN)/pip install --quiet --constraint constraints.txt uv
	@$(BIN)/uv pip install --quiet --python .venv --compile-bytecode \
		--constraint constraints.txt --editable '.[dev]'
	@touch $@
