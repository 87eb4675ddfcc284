PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint lock weights

run: .venv/run.done
	$(BIN)/ink2mqtt run $(ARGS)

test: .venv/dev.done
	$(BIN)/pytest $(ARGS)

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

weights: .venv/run.done
	$(BIN)/pip install --quiet --requirement training/requirements.txt
	$(BIN)/python -m training.train $(ARGS)

# Needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group dev --output-file requirements.lock pyproject.toml

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.done: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	touch $@

.venv/dev.done: .venv/run.done
	$(BIN)/pip install --quiet --requirement requirements.lock
	touch $@
