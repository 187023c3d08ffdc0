# Installation and packages. The Makefile includes this.

PREFIX ?= /usr/local
# Below the prefix.
LIBDIR ?= lib

.PHONY: install uninstall dist dist-tar dist-deb

# Of the shells, only bash expands the tilde in PREFIX=~/.local.
root = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
lib = $(root)/$(LIBDIR)
MULTIARCH = $(shell $(CC) -print-multiarch)

# $(call fill,TEMPLATE,FILE,MORE SED OPTIONS)
fill = sed -e 's|@VERSION@|$(VERSION)|g; s|@SONAME@|$(SONAME)|g; s|@LIBDIR@|$(LIBDIR)|g' $(3) \
           -e 's|@TO_PREFIX@|$(shell realpath -ms --relative-to=/$(LIBDIR) /)|g' $(1) \
       | install -Dm644 /dev/stdin $(2)

# The loader finds /usr/local/lib only through its cache, which root alone can write.
refresh_loader = $(if $(DESTDIR),,if [ -w /etc/ld.so.cache ]; then /sbin/ldconfig; fi)

# After `make`, `sudo make install` builds nothing: root may have no Rust toolchain.
install: $(if $(and $(wildcard $(COMMAND)),$(SUDO_USER)),,all)
	install -Dm755 $(COMMAND) "$(root)/bin/tileblas"
	install -Dm644 include/tileblas.h "$(root)/include/tileblas.h"
	install -Dm644 include/cblas.h "$(root)/include/tileblas/cblas.h"
	install -Dm644 $(BUILD)/lib/libtileblas.a "$(lib)/libtileblas.a"
	install -Dm755 $(LIBRARY) "$(lib)/libtileblas.so.$(VERSION)"
	ln -sf libtileblas.so.$(VERSION) "$(lib)/$(SONAME)"
	ln -sf $(SONAME) "$(lib)/libtileblas.so"
	$(call fill,packaging/tileblas.pc.in,"$(lib)/pkgconfig/tileblas.pc")
	$(call fill,packaging/tileblas-config.cmake.in,"$(lib)/cmake/tileblas/tileblas-config.cmake")
	$(call fill,packaging/tileblas-config-version.cmake.in,"$(lib)/cmake/tileblas/tileblas-config-version.cmake")
	$(refresh_loader)

uninstall:
	rm -f "$(root)/bin/tileblas" "$(root)/include/tileblas.h" "$(lib)/pkgconfig/tileblas.pc"
	rm -f $(foreach name,libtileblas.a libtileblas.so $(SONAME) libtileblas.so.$(VERSION),"$(lib)/$(name)")
	rm -rf "$(root)/include/tileblas" "$(lib)/cmake/tileblas"
	$(refresh_loader)

DIST := $(BUILD)/dist
STAGE := $(BUILD)/stage
TARBALL := tileblas-$(VERSION)-$(shell uname -m)-linux

# $(call manual,PREFIX) keeps the folders, so that the pages' links hold.
manual = for file in *.md LICENSE docs/* examples/*.* include/* tests/conformance/README.md; do \
             install -Dm644 $$file $(1)/share/doc/tileblas/$$file || exit; \
         done

dist: dist-tar dist-deb

dist-tar: all
	rm -rf $(STAGE) && mkdir -p $(DIST)
	$(MAKE) --old-file=all install DESTDIR=$(STAGE) PREFIX=/$(TARBALL) LIBDIR=lib
	$(call manual,$(STAGE)/$(TARBALL))
	tar -czf $(DIST)/$(TARBALL).tar.gz --owner=0 --group=0 -C $(STAGE) $(TARBALL)

# The newest version of the C library that the binaries ask for.
GLIBC = $(shell objdump -p $(LIBRARY) $(COMMAND) | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1 | cut -d_ -f2)
DEBIAN = -e 's|@MULTIARCH@|$(MULTIARCH)|g; s|@ARCHITECTURE@|$(shell dpkg --print-architecture)|; s|@GLIBC@|$(GLIBC)|'

dist-deb: override LIBDIR = lib/$(MULTIARCH)
dist-deb: all
	rm -rf $(STAGE) && mkdir -p $(DIST)
	$(MAKE) --old-file=all install DESTDIR=$(STAGE) PREFIX=/usr LIBDIR=$(LIBDIR)
	$(call manual,$(STAGE)/usr)
	for name in control postinst prerm triggers; do \
	    $(call fill,packaging/deb/$$name.in,$(STAGE)/DEBIAN/$$name,$(DEBIAN)); \
	done
	chmod 755 $(STAGE)/DEBIAN/postinst $(STAGE)/DEBIAN/prerm
	dpkg-deb --root-owner-group -Zgzip --build $(STAGE) $(DIST)
