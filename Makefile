# Each target does its own set-up, in .venv. All that is needed beforehand is Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
LOWEST ?= .venv-lowest

.PHONY: demo test check messages reference site pictures lowest windows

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

reference: .venv/.developing
	$(BIN)/python -m tools.write_reference

site: .venv/.developing
	$(BIN)/python -m tools.build_site

pictures: .venv/.developing
	$(BIN)/python -m tools.take_pictures

# The tests, with each dependency at the lowest version that pyproject.toml allows. TESTS takes pytest's arguments.
lowest: $(LOWEST)/.installed
	$(LOWEST)/bin/estante fetch pt en
	$(LOWEST)/bin/python -m pytest $(TESTS)

# The tests, with Windows's Python under Wine. It needs wine and micromamba. TESTS takes pytest's arguments.
windows:
	tools/wine.sh -m estante fetch pt en
	tools/wine.sh -m pytest $(TESTS)

# Each bound is pinned on its own, so that bounds which cannot hold together fail here and are not quietly raised.
$(LOWEST)/.installed: pyproject.toml
	$(PYTHON) -m venv $(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet uv
	$(LOWEST)/bin/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --no-deps \
		--only-binary :all: --extra cluster pyproject.toml > $(LOWEST)/pins.txt
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/pins.txt -e '.[dev]'
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/.developing: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@ .venv/.installed
