# Each target does its own set-up, in .venv. All that is needed beforehand is Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check messages

demo: .venv/.installed
	$(BIN)/estante demo

test: .venv/.developing
	$(BIN)/estante fetch pt en
	$(BIN)/python -m pytest -n auto --dist loadfile

check: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

messages: .venv/.developing
	$(BIN)/python -m tools.compile_messages

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/.developing: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@ .venv/.installed
