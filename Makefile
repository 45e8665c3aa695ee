PYTHON ?= python3
export PYTHON

BIN := .venv/bin
PYTEST := $(BIN)/pytest
CAMPAIGN := $(PYTEST) -m slow --timeout 0

SYSTEM_PACKAGES := gcc libc6-dev gcc-avr avr-libc libsimavr-dev libelf-dev avrdude python3-venv
DEV_PACKAGES := ccache cppcheck gdb-avr git cmake arduino-builder arduino-core-avr clang \
                libclang-rt-dev $(if $(filter x86_64,$(shell uname -m)),gcc-multilib)

# The tests and the tables take hundreds of builds, which have most of their objects in common.
MANY_BUILDS := test tables bench faults slow
$(MANY_BUILDS): export PATH := /usr/lib/ccache:$(PATH)
$(MANY_BUILDS) compilers: export CCACHE_DIR ?= $(CURDIR)/build/ccache
$(MANY_BUILDS) compilers: export CCACHE_NOHASHDIR := 1
$(MANY_BUILDS) compilers: export CCACHE_SLOPPINESS := include_file_mtime,include_file_ctime

.PHONY: help setup setup-dev system demo test lint format bench tables known-answers flash \
        fuzz faults soak test-dualmodems slow compilers bench-portable clean

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' Makefile | awk -F: '{ printf "make %-16s %s\n", $$1, $$2 }'

demo: setup ## sign and verify a file on the simulated chip
	@$(BIN)/python -m tools.demo

test: setup-dev ## run the tests
	$(PYTEST) -n 2 --dist worksteal

lint: setup-dev ## check style, types, layers and the C sources
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	@# mypy and import-linter name a package after its folder.
	@mkdir -p build/typing && ln -sfn ../../host build/typing/mqavr
	$(BIN)/mypy -p mqavr -p tools
	PYTHONPATH=build/typing $(BIN)/lint-imports --no-cache
	$(BIN)/python -m tools.lint_c

format: setup-dev ## format the Python sources
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format

bench: setup-dev ## update the benchmark's table and plot [SETS="a b"] [FRESH=1]
	$(BIN)/python -m tools.benchmark $(if $(FRESH),--fresh) $(SETS)

bench-portable: setup ## time the verifier for servers [SETS="a b"] [LIBOQS=path/liboqs.so]
	$(BIN)/python -m tools.portable_speed $(addprefix --liboqs ,$(LIBOQS)) $(SETS)

tables: setup-dev ## write the sets' files for make, and the table of what each chip can do
	$(BIN)/python -m tools.tables

known-answers: setup ## pin the reference's answers [SETS="a b"]
	$(BIN)/python -m tools.pin_known_answers $(SETS)

flash: setup ## program a board with SET= BOARD= [KEY=] [PROGRAMMER=] [PORT=] [FLAGS=]
	$(if $(and $(SET),$(BOARD)),,$(error name a set and a board: make flash SET=uov-ip BOARD=xplain))
	$(BIN)/mqavr flash $(SET) --board $(BOARD) $(addprefix --key ,$(KEY)) \
	    $(addprefix --programmer ,$(PROGRAMMER)) $(addprefix --port ,$(PORT)) $(FLAGS)

fuzz: setup-dev ## feed a million inputs to each parser
	$(CAMPAIGN) -n 2 --dist worksteal -k fuzz

faults: setup-dev ## inject faults, and update their table
	$(BIN)/python -m tools.faults

soak: setup-dev ## make 10,000 signatures on one simulated chip
	$(CAMPAIGN) -k soak

test-dualmodems: setup-dev ## run the full-size DualModeMS sets
	$(CAMPAIGN) tests/dualmodems

slow: setup-dev ## run every test that `make test` leaves out
	$(CAMPAIGN) -n 2 --dist worksteal

COMPILERS ?= avr-gcc build/avr-gcc-14/usr/bin/avr-gcc
CACHED_CC := build/cached/avr-gcc
compilers: setup-dev $(filter build/%,$(COMPILERS)) ## check avr-gcc 5.4 and 14 [COMPILERS="a b"]
	@mkdir -p $(dir $(CACHED_CC))
	for compiler in $(COMPILERS); do \
	    path=$$(command -v $$compiler) || { echo "there is no $$compiler" >&2; exit 1; }; \
	    printf '#!/bin/sh\nexec ccache "%s" "$$@"\n' "$$(realpath -s $$path)" > $(CACHED_CC); \
	    chmod +x $(CACHED_CC); \
	    MQAVR_CC="$(CURDIR)/$(CACHED_CC)" $(CAMPAIGN) -n 2 --dist worksteal \
	        tests/sdk/test_compilers.py tests/sdk/test_stack.py tests/sim/test_any_chip.py \
	        tests/builds || exit; \
	done

build/avr-gcc-14/usr/bin/avr-gcc: | setup-dev
	@tools/install-system-packages.sh patchelf
	tools/unpack-avr-gcc.sh trixie build/avr-gcc-14

clean: ## remove what was built, except .venv
	rm -rf build dist *.egg-info .mypy_cache .ruff_cache .pytest_cache

setup: .venv/installed ## install what the tool needs
setup-dev: .venv/installed-dev ## also install what the tests need
	@tools/install-system-packages.sh $(DEV_PACKAGES)

system:
	@tools/install-system-packages.sh $(SYSTEM_PACKAGES)

.venv/installed: pyproject.toml | system
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@# Python would take any folder mqavr/, such as an SDK's, before an editable package.
	ln -sfn "$$PWD/host" "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/mqavr"
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
