# The front door. Whatever a target needs and the machine lacks is fetched into build/, without root.

CARGO ?= cargo
PYTHON ?= python3
JOBS ?= $(shell nproc)

$(if $(word 2,$(CURDIR)),$(error make cannot build under a path with a space: $(CURDIR)))
BUILD := $(CURDIR)/build
TOOLS := $(BUILD)/tools
RELEASE := $(or $(CARGO_TARGET_DIR),target)/release
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
SONAME := libtileblas.so.$(firstword $(subst ., ,$(VERSION)))
LIBRARY := $(BUILD)/lib/libtileblas.so
COMMAND := $(BUILD)/bin/tileblas

.PHONY: all demo test test-rust test-library test-conformance test-quick-programs test-programs test-gpu
.PHONY: bench bench-binary header lint clean
.NOTPARALLEL:
.DEFAULT_GOAL := all

# Tools: each is a directory under build/tools, filled from PyPI or conda-forge.

packages.cuda := 'cuda-toolkit[nvcc,cccl,cudart,crt,nvvm]==13.0.*'
packages.cmake := cmake
packages.numpy := 'numpy>=2'
packages.numpy1 := 'numpy==1.26.*; python_version < "3.13"' pytest
packages.scipy := scipy scikit-learn pytest hypothesis
packages.lint := 'ruff==0.17.*' 'mypy==2.*' 'numpy>=2' pytest

$(addprefix $(TOOLS)/,cuda cmake numpy numpy1 scipy lint): $(TOOLS)/%:
	rm -rf $@.part
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --target $@.part $(packages.$*)
	mv $@.part $@

CONDA ?= $(firstword $(foreach name,micromamba mamba conda,$(shell command -v $(name))))
export PEERS ?= $(TOOLS)/peers
packages.peers := mkl 'libopenblas=*=*pthreads*' blis
packages.reference := numpy scipy scipy-tests pytest hypothesis 'libblas=*=*netlib' 'liblapack=*=*netlib'

$(addprefix $(TOOLS)/,peers reference): $(TOOLS)/%:
	$(if $(CONDA),,$(error $(packages.$*) come from conda-forge, which takes micromamba, mamba or conda))
	$(CONDA) create --yes --quiet --prefix $@ --override-channels --channel conda-forge $(packages.$*)

# `make NVCC=` builds for the CPU only.
ifeq ($(origin NVCC),undefined)
  NVCC := $(or $(shell command -v nvcc),$(TOOLS)/cuda/nvidia/cu13/bin/nvcc)
endif
export NVCC
export CMAKE := $(or $(shell command -v cmake),$(TOOLS)/cmake/cmake/data/bin/cmake)
CTEST := $(dir $(CMAKE))ctest --output-on-failure --no-tests=error --parallel $(JOBS)

# The tool directory that holds a program, if it is one that we fetch.
fetched = $(if $(filter $(TOOLS)/$(1)/%,$(2)),$(TOOLS)/$(1))

# Building.

# A program's own error handlers replace ours. In an archive that takes weak symbols, which stable Rust cannot define.
REPLACEABLE := xerbla_ xerbla_64_ xerbla_array_ xerbla_array_64_ cblas_xerbla cblas_xerbla_64 lsame_ lsame_64_ \
               RowMajorStrg CBLAS_CallFromC

# Cargo settles features over the packages named. Naming the same ones every time compiles the kernels once.
OPTIMISED := --release --workspace --exclude tileblas-check

all: $(call fetched,cuda,$(NVCC))
	$(CARGO) build $(OPTIMISED) --lib --bin tileblas
	install -CD $(RELEASE)/tileblas $(COMMAND)
	install -CD $(RELEASE)/libtileblas.so $(BUILD)/lib/$(SONAME)
	ln -sf $(SONAME) $(LIBRARY)
	@objcopy $(REPLACEABLE:%=--weaken-symbol=%) --remove-section=.llvmbc --remove-section=.llvmcmd \
	    $(RELEASE)/libtileblas.a $(BUILD)/lib/libtileblas.a

include packaging/install.mk

header:
	WRITE_HEADER=1 $(CARGO) test --package tileblas-check --test header

clean:
	$(CARGO) clean
	rm -rf $(BUILD)

# Showing.

demo: all $(TOOLS)/numpy
	@echo; echo "NumPy as it comes:"
	@PYTHONPATH=$(TOOLS)/numpy $(PYTHON) examples/matmul.py $(ARGS)
	@echo; echo "The same program with LD_PRELOAD=$(LIBRARY):"
	@PYTHONPATH=$(TOOLS)/numpy LD_PRELOAD=$(LIBRARY) TILEBLAS_LOG=summary $(PYTHON) examples/matmul.py $(ARGS)

bench-binary: all
	$(CARGO) build $(OPTIMISED) --bin tileblas-bench
	install -CD $(RELEASE)/tileblas-bench $(BUILD)/bin/tileblas-bench

bench: bench-binary $(PEERS)
	$(BUILD)/bin/tileblas-bench --library $(LIBRARY) --peers $(PEERS)/lib $(ARGS)

# Testing.

test: test-rust test-library test-conformance test-quick-programs

test-rust: all
	$(CARGO) test $(OPTIMISED)
	$(RELEASE)/examples/least_squares
	$(CARGO) test --package tileblas-check

test-library: all $(call fetched,cmake,$(CMAKE))
	$(CMAKE) -S tests -B $(BUILD)/tests --log-level=WARNING
	$(CMAKE) --build $(BUILD)/tests --parallel $(JOBS)
	$(CTEST) --test-dir $(BUILD)/tests $(ARGS)

# The faults that the suite plants in a library of its own have nothing to do with our instruction sets.
test-conformance: all $(call fetched,cmake,$(CMAKE))
	$(CMAKE) -S tests/conformance -B $(BUILD)/conformance --log-level=WARNING -DBLAS_LIBRARY=$(LIBRARY) -DBLAS_COMPLETE=ON
	$(CMAKE) --build $(BUILD)/conformance --parallel $(JOBS)
	$(CTEST) --test-dir $(BUILD)/conformance --progress --label-regex faults
	set -e; for isa in portable avx2 avx512; do \
	    TILEBLAS_ISA=$$isa $(CTEST) --test-dir $(BUILD)/conformance --progress --label-exclude faults $(ARGS); \
	done
	TILEBLAS_ISA=amx $(BUILD)/conformance/conformance --library $(LIBRARY) --complete sbgemm

PYTEST := PYTHONPATH=$(TOOLS)/scipy $(PYTHON) -m pytest tests/programs -ra -p no:cacheprovider -p no:hypothesispytest
PROGRAM_TOOLS := $(addprefix $(TOOLS)/,numpy numpy1 scipy) $(call fetched,cmake,$(CMAKE))

test-quick-programs: bench-binary $(PROGRAM_TOOLS)
	$(PYTEST) -m 'not slow'

test-programs: bench-binary $(PROGRAM_TOOLS) $(PEERS) $(TOOLS)/reference
	PYTHONPATH=$(TOOLS)/scipy $(PYTHON) tests/programs/compare_speed.py
	$(PYTEST) --basetemp $(BUILD)/programs $(ARGS)

# On a GPU, with NumPy 2, PyTorch, CuPy and pytest installed.
test-gpu: test-rust test-conformance
	$(PYTHON) -m pytest tests/gpu -ra -p no:cacheprovider $(ARGS)

lint: $(TOOLS)/lint
	$(CARGO) fmt --all --check
	NVCC= $(CARGO) clippy --workspace --all-targets -- --deny warnings
	$(TOOLS)/lint/bin/ruff check .
	$(TOOLS)/lint/bin/ruff format --check .
	PYTHONPATH=$(TOOLS)/lint $(PYTHON) -m mypy $$(git ls-files '*.py' ':!tests') tests/programs
