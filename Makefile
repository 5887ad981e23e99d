PYTHON ?= python3
BIN := .venv/bin
PLOTLY_JS := 4.2.0
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make requirements"

.PHONY: run test lint benchmark screenshots animation requirements plotly-js

run: .venv/app-installed
	$(BIN)/hazardlab serve $(ARGS)

test: .venv/dev-installed
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

benchmark: .venv/dev-installed
	$(BIN)/python -m benchmarks.live_panel
	$(BIN)/python -m benchmarks.first_chart
	$(BIN)/python -m benchmarks.interfaces
	$(BIN)/python -m benchmarks.classroom
	$(BIN)/python -m benchmarks.fits
	$(BIN)/python -m benchmarks.simulation
	$(BIN)/python -m benchmarks.your_data
	$(BIN)/python -m benchmarks.verdicts

screenshots: .venv/dev-installed
	$(BIN)/python -m benchmarks.screenshots

animation: .venv/dev-installed
	$(BIN)/python -m benchmarks.animation

requirements: .venv/dev-installed
	$(COMPILE) --output-file requirements.txt
	$(COMPILE) --extra dev --constraint requirements.txt --output-file requirements-dev.txt

plotly-js:
	archive=$$(npm pack --silent plotly.js-basic-dist-min@$(PLOTLY_JS)) \
		&& tar -xzf $$archive -C ui/live/vendor --strip-components 1 package/plotly-basic.min.js package/LICENSE \
		&& rm $$archive

.venv/app-installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("HazardLab needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	@echo "Installing into .venv. The first time takes a minute or two."
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@

.venv/dev-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	touch $@
