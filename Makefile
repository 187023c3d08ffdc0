# The front door. Whatever a target needs and the machine lacks is fetched into build/, without root.

CARGO ?= cargo
PYTHON ?= python3
JOBS ?= $(shell nproc)

BUILD := $(CURDIR)/build
TOOLS := $(BUILD)/tools
RELEASE := $(or $(CARGO_TARGET_DIR),target)/release
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
SONAME := libtileblas.so.$(firstword $(subst ., ,$(VERSION)))
LIBRARY := $(BUILD)/lib/libtileblas.so

.PHONY: all demo test test-rust test-library bench header lint clean
.NOTPARALLEL:
.DEFAULT_GOAL := all

# Tools: each is a directory under build/tools, filled from PyPI.

packages.cuda := 'cuda-toolkit[nvcc,cccl,cudart,crt,nvvm]==13.0.*'
packages.cmake := cmake
packages.numpy := 'numpy>=2'
packages.lint := ruff mypy 'numpy>=2'

$(addprefix $(TOOLS)/,cuda cmake numpy lint): $(TOOLS)/%:
	rm -rf $@.part
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --target $@.part $(packages.$*)
	mv $@.part $@

# `make NVCC=` builds for the CPU only.
ifeq ($(origin NVCC),undefined)
  NVCC := $(or $(shell command -v nvcc),$(TOOLS)/cuda/nvidia/cu13/bin/nvcc)
endif
export NVCC
CMAKE := $(or $(shell command -v cmake),$(TOOLS)/cmake/cmake/data/bin/cmake)
CTEST := $(dir $(CMAKE))ctest --output-on-failure --no-tests=error --parallel $(JOBS)

# The tool directory that holds a program, if it is one that we fetch.
fetched = $(if $(filter $(TOOLS)/$(1)/%,$(2)),$(TOOLS)/$(1))

# Building.

# A program's own error handlers replace ours. In an archive that takes weak symbols, which stable Rust cannot define.
REPLACEABLE := xerbla_ xerbla_64_ xerbla_array_ xerbla_array_64_ cblas_xerbla cblas_xerbla_64 lsame_ lsame_64_ \
               RowMajorStrg CBLAS_CallFromC

all: $(call fetched,cuda,$(NVCC))
	$(CARGO) build --release --package tileblas-capi
	install -CD $(RELEASE)/libtileblas.so $(BUILD)/lib/$(SONAME)
	ln -sf $(SONAME) $(LIBRARY)
	objcopy $(REPLACEABLE:%=--weaken-symbol=%) --remove-section=.llvmbc --remove-section=.llvmcmd \
	    $(RELEASE)/libtileblas.a $(BUILD)/lib/libtileblas.a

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

CONDA ?= $(firstword $(foreach name,micromamba mamba conda,$(shell command -v $(name))))
PEERS ?= $(TOOLS)/peers

$(TOOLS)/peers:
	$(if $(CONDA),,$(error The peers come from conda-forge: install micromamba, or set PEERS to a prefix that has them))
	$(CONDA) create --yes --quiet --prefix $@ --override-channels --channel conda-forge \
	    mkl 'libopenblas=*=*pthreads*' blis

bench: all $(PEERS)
	$(CARGO) build --release --package tileblas-bench
	$(RELEASE)/tileblas-bench --library $(LIBRARY) --peers $(PEERS)/lib $(ARGS)

# Testing.

test: test-rust test-library

test-rust: all
	$(CARGO) test --release --package tileblas --package tileblas-bench
	$(CARGO) test --package tileblas-check

test-library: all $(call fetched,cmake,$(CMAKE))
	$(CMAKE) -S tests -B $(BUILD)/tests --log-level=WARNING
	$(CMAKE) --build $(BUILD)/tests --parallel $(JOBS)
	$(CTEST) --test-dir $(BUILD)/tests $(ARGS)

lint: $(TOOLS)/lint $(call fetched,cuda,$(NVCC))
	$(CARGO) fmt --all --check
	$(CARGO) clippy --workspace --all-targets -- --deny warnings
	$(TOOLS)/lint/bin/ruff check .
	$(TOOLS)/lint/bin/ruff format --check .
	PYTHONPATH=$(TOOLS)/lint $(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy $$(git ls-files '*.py')
