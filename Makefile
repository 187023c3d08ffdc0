CARGO ?= cargo
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)/release

.PHONY: all
all:
	$(CARGO) build --release -p tileblas-capi
	install -D $(TARGET_DIR)/libtileblas.so build/lib/libtileblas.so.0
	ln -sf libtileblas.so.0 build/lib/libtileblas.so
