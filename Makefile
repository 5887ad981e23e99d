PYTHON ?= python3
BIN := .venv/bin
PLOTLY_JS := 4.2.0
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.15 \
	--upgrade --no-annotate --custom-compile-command "make requirements"
QUICK_TESTS := $(BIN)/python -m pytest --ignore tests/browser --numprocesses auto --dist worksteal

.PHONY: run dev test check lint format benchmark screenshots animation requirements plotly-js

run: .venv/app-installed
	$(BIN)/hazardlab serve $(ARGS)

# The routes and caches are made at start-up, so a change restarts the whole server.
dev: .venv/dev-installed
	STREAMLIT_CLIENT_SHOW_ERROR_DETAILS=full STREAMLIT_SERVER_RUN_ON_SAVE=true \
		$(BIN)/watchfiles "$(BIN)/hazardlab serve --port 8501 $(ARGS)" app.py .streamlit core pages ui

# Browser tests have the cores to themselves, as a server and Chromium already need two.
test: .venv/dev-installed
	$(QUICK_TESTS)
	$(BIN)/python -m pytest tests/browser

check: lint
	$(QUICK_TESTS)

format: .venv/dev-installed node_modules/installed
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .
	npm run --silent format

lint: .venv/dev-installed node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent check

benchmark: .venv/dev-installed
	$(BIN)/python -m hazardlab.benchmarks.live_panel
	$(BIN)/python -m hazardlab.benchmarks.first_chart
	$(BIN)/python -m hazardlab.benchmarks.interfaces
	$(BIN)/python -m hazardlab.benchmarks.classroom
	$(BIN)/python -m hazardlab.benchmarks.fits
	$(BIN)/python -m hazardlab.benchmarks.shared_frailty
	$(BIN)/python -m hazardlab.benchmarks.frailty_coverage
	$(BIN)/python -m hazardlab.benchmarks.simulation
	$(BIN)/python -m hazardlab.benchmarks.your_data --first-results
	$(BIN)/python -m hazardlab.benchmarks.your_data
	$(BIN)/python -m hazardlab.benchmarks.verdicts
	$(BIN)/python -m hazardlab.benchmarks.clustered_curves
	$(BIN)/python -m hazardlab.benchmarks.weighted_tests
	$(BIN)/python -m hazardlab.benchmarks.power
	$(BIN)/python -m hazardlab.benchmarks.adjusted_curves
	$(BIN)/python -m hazardlab.benchmarks.contrasts

screenshots: .venv/dev-installed
	$(BIN)/python -m hazardlab.benchmarks.screenshots

animation: .venv/dev-installed
	$(BIN)/python -m hazardlab.benchmarks.animation

requirements: .venv/dev-installed
	$(COMPILE) --output-file requirements.txt
	$(COMPILE) --extra dev --constraint requirements.txt --output-file requirements-dev.txt
	echo "-e ." >> requirements.txt

plotly-js:
	archive=$$(npm pack --silent plotly.js-basic-dist-min@$(PLOTLY_JS)) \
		&& tar -xzf $$archive -C ui/live/vendor --strip-components 1 package/plotly-basic.min.js package/LICENSE \
		&& rm $$archive

.venv/app-installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("HazardLab needs Python 3.15 or later. Name one: make run PYTHON=python3.15")'
	@echo "Installing into .venv. The first time takes a minute or two."
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	touch $@

.venv/dev-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	mkdir -p .venv/packages && ln -sfn ../.. .venv/packages/hazardlab
	touch $@

node_modules/installed: package.json
	npm install --silent --no-audit --no-fund
	touch $@
