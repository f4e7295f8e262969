# Each target sets up what it needs in .venv. Choose another Python with `make PYTHON=python3.15`.
PYTHON ?= python3
# `make test CONSTRAINTS=` fills a new .venv with the latest releases that pyproject.toml allows.
CONSTRAINTS ?= constraints.txt
export PATH := $(CURDIR)/.venv/bin:$(PATH)
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet $(addprefix --constraint=,$(CONSTRAINTS))

.PHONY: book serve lab test lint bench constraints clean

book: .venv/has-book
	$(BIN)/jupyter-book build .

serve: .venv/has-book
	$(BIN)/nnbook serve .

lab: .venv/has-book
	$(BIN)/jupyter lab chapters

# The browser tests read the built book. A notebook's cells must stay together on one worker.
test: .venv/has-dev book
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# One benchmark alone: `make bench BENCHMARKS=training`.
BENCHMARKS ?= training defaults tabular waiting mars own_data racing sliders playground
bench: .venv/has-dev .venv/has-bench
	for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py || exit; done

# Pin the latest releases, in one resolution for every supported Python and operating system.
constraints: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --upgrade --group resolver
	$(BIN)/uv pip compile pyproject.toml --quiet --upgrade --universal --python-version 3.14 \
		--python $(BIN)/python --all-extras --group build --no-annotate \
		--custom-compile-command "make constraints" --output-file constraints.txt

clean:
	rm -rf _build

$(BIN)/python:
	$(PYTHON) -m venv .venv

# The extra `dev` includes `book`. pip goes first: the bundled one may lack --build-constraint.
.venv/has-%: pyproject.toml $(CONSTRAINTS) | $(BIN)/python
	$(PIP_INSTALL) --upgrade pip
	$(PIP_INSTALL) $(addprefix --build-constraint=,$(CONSTRAINTS)) --editable ".[$*]"
	touch $@ $(if $(filter dev,$*),.venv/has-book)
