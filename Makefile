# Each target first installs what it needs, under .venv.
PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0

.PHONY: all test lint check-install

all: .venv/train
	$(BIN)/python -m spacy project run all

test: .venv/dev
	$(BIN)/python -m pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Without the extras and their limits, pip can choose newer versions than the tests have seen.
check-install:
	$(PYTHON) -m venv --clear .venv/base
	.venv/base/bin/pip install --quiet .
	.venv/base/bin/skillspan extract examples/postings.csv -o .venv/base/skills.html
	grep -q "Python</mark>" .venv/base/skills.html

# PyPI's torch for Linux is a CUDA build of several GB. Without a GPU, take the CPU build:
# from pip's own find-links if it is there, else from PyTorch.
.venv/torch:
	$(PYTHON) -m venv .venv
	[ "$$(uname)" != Linux ] || nvidia-smi >/dev/null 2>&1 \
		|| $(BIN)/pip install --quiet --no-deps --no-index $(TORCH) 2>/dev/null \
		|| $(BIN)/pip install --no-deps --index-url https://download.pytorch.org/whl/cpu $(TORCH)
	$(BIN)/pip install --quiet "setuptools>=77"
	touch $@

.venv/train: .venv/torch pyproject.toml
	$(BIN)/pip install --editable ".[train]"
	touch $@

.venv/dev: .venv/torch pyproject.toml
	$(BIN)/pip install --editable ".[all,dev]"
	touch $@
