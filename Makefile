PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
BUILT_IN := interview_qa/storage/built_in
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint models reference benchmark fuzz pins

demo: $(VENV)/.base
	$(BIN)/interview-qa summarize examples/guide.docx examples/call.vtt -o summary.html
	$(BIN)/interview-qa classify -i examples/questions.txt
	$(BIN)/interview-qa route "Tell me about a time you missed a deadline." "Do you plan to have children?"
	$(BIN)/interview-qa train examples/helpdesk.csv -o helpdesk

test: $(VENV)/.dev
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

models: $(VENV)/.dev
	$(BIN)/interview-qa train interview -o $(BUILT_IN)/interview.safetensors
	$(BIN)/interview-qa train interview -o $(BUILT_IN)/interview-accurate.safetensors --preset accurate
	$(BIN)/python -m interview_qa.routing.grounds
	$(BIN)/python -m interview_qa.interviews.teaching

reference: $(VENV)/.dev
	$(BIN)/python docs/make_reference.py

benchmark: $(VENV)/.benchmarks
	$(BIN)/python -m benchmarks $(ARGS)

fuzz: $(VENV)/.benchmarks
	$(BIN)/python -m benchmarks.fuzz $(ARGS)

pins: $(VENV)/.dev $(VENV)/.benchmarks
	$(BIN)/python -m pip list --format freeze --exclude interview-qa --exclude pip --exclude setuptools > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/.dev $(VENV)/.benchmarks: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	touch $@
