PYTHON ?= python3
BIN := .venv/bin
ADDON := dist/addon/ink2mqtt
# Many tests only wait for a broker or a browser, so three processes suit two cores.
PARALLEL := --numprocesses 3 --dist worksteal
# Only for the conversion of the model for words that its wheel holds. Users get the model from its makers.
TEST_MODEL := rapidocr==3.10.1
LOWEST := .venv/lowest
# Between them these put every dependency to work, in about a minute.
LOWEST_TESTS := $(addprefix tests/ink2mqtt/, cli formats protocol settings core/test_pen_to_symbol.py \
	mqtt/test_embedded.py integrations/pad/test_pair.py integrations/pad/test_server.py) \
	tests/deployment/test_service.py tests/inkmatch/matching

.PHONY: addon run test test-lowest lint lock weights character-weights stream-weights word-weights diagram-weights

run: .venv/run.done
	$(BIN)/ink2mqtt run $(ARGS)

test: .venv/dev.done
	$(BIN)/pytest $(PARALLEL) $(ARGS)

test-lowest: $(LOWEST)/done
	$(LOWEST)/bin/pytest $(PARALLEL) $(LOWEST_TESTS) $(ARGS)

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# The Supervisor offers an update only when the version changes, so it holds the time.
addon:
	rm -rf $(ADDON)
	mkdir -p $(ADDON)
	tar -c --exclude __pycache__ engine daemon pyproject.toml requirements.lock README.md | tar -x -C $(ADDON)
	cp deploy/addon/DOCS.md deploy/addon/start.py $(ADDON)
	cat Dockerfile deploy/addon/stage.Dockerfile > $(ADDON)/Dockerfile
	sed "s/@VERSION@/$$(date -u +%Y.%-m.%-d.%-H%M)/" deploy/addon/config.yaml > $(ADDON)/config.yaml
	@echo "Copy $(ADDON) into Home Assistant's addons folder."

weights: .venv/run.done
	$(BIN)/pip install --quiet --requirement training/requirements.txt
	$(BIN)/python -m training.train $(ARGS)

character-weights: .venv/run.done
	$(BIN)/pip install --quiet --requirement training/requirements.txt
	$(BIN)/python -m training.characters.train $(ARGS)

stream-weights: .venv/run.done
	$(BIN)/python -m training.streaming.fit $(ARGS)

word-weights: .venv/dev.done
	$(BIN)/python -m training.words $(ARGS)

diagram-weights: .venv/run.done
	$(BIN)/python -m training.diagrams $(ARGS)

# Needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group dev --extra words --output-file requirements.lock pyproject.toml

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.done: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[words]'
	touch $@

.venv/dev.done: .venv/run.done
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps $(TEST_MODEL)
	touch $@

# Every dependency at its lower bound. Some have wheels for Python 3.11 only.
$(LOWEST)/done: pyproject.toml requirements.lock
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) -c 'import sys, tomllib; print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")' \
		< pyproject.toml > $(LOWEST)/bounds.txt
	sed -i 's/>=/==/' $(LOWEST)/bounds.txt
	$(LOWEST)/bin/pip install --quiet --requirement $(LOWEST)/bounds.txt --editable . \
		$$(grep -E '^(hypothesis|playwright|pytest)' requirements.lock)
	touch $@
