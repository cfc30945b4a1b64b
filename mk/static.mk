# make static            build/static/whyoom: one file for any Linux on this kind of processor, and
#                        the LICENSES of what it holds
# make static-aarch64    the same in build/aarch64-linux-musl/; also static-x86_64
# make macos             cross-compile build/aarch64-macos/whyoom and build/x86_64-macos/whyoom
# They need Debian, and zig 0.15: micromamba installs it under build/, unless ZIG names one.

ZIG ?= $(TOOLS)/zig/bin/zig
CROSS_SOURCES := $(BUILD)/libraries/sources
CROSS_TARGETS := $(MACHINES:=-linux-musl) $(MACHINES:=-macos)
CROSS_CFLAGS := -O2 -g0 -ffunction-sections -fdata-sections
# zig's clang, unlike gcc, objects to arithmetic on enums.
CROSS_WARNINGS := -Wno-enum-enum-conversion -Wno-enum-float-conversion

.PHONY: static $(MACHINES:%=static-%) macos cross-sources $(CROSS_TARGETS)
static: static-$(MACHINE)
	@mkdir -p $(BUILD)/static
	cp -f $(addprefix $(BUILD)/$(MACHINE)-linux-musl/,whyoom LICENSES) $(BUILD)/static

$(MACHINES:%=static-%): static-%: %-linux-musl
	@{ cat $(BUILD)/$</libraries/LICENSES && printf '==== musl ====\n\n' && \
		cat "$$($(ZIG) env | sed -n 's/.*lib_dir"* *[=:] "\(.*\)",/\1/p')/libc/musl/COPYRIGHT"; \
		} >$(BUILD)/$</LICENSES

macos: $(MACHINES:=-macos)

$(TOOLS)/zig/bin/zig:
	@sh mk/conda.sh $(TOOLS)/zig zig=0.15

cross-sources: | $(filter setup,$(MAKECMDGOALS))
	@$(MAKE) -s -f packaging/libraries/Makefile SOURCES=$(CROSS_SOURCES) sources

%-macos: CROSS_FLAGS = SYSTEM_LIBS=packaging/libraries/libiconv.tbd LDFLAGS="-s -Wl,-dead_strip"
# With musl's own malloc and searches, a folder of logs takes twice as long.
%-linux-musl: CROSS_FLAGS = MALLOC=mimalloc SYSTEM_LIBS=$(BUILD)/$@/libraries/lib/mimalloc.a \
	LIBC_SOURCES=packaging/libraries/musl_strings.c \
	LDFLAGS="-static -s -Wl,--gc-sections"
%-linux-musl: CROSS_CFLAGS += -include packaging/libraries/musl_strings.h
$(CROSS_TARGETS): CROSS_TOOLS = CC="$(ZIG) cc -target $@" AR="$(ZIG) ar" CFLAGS="$(CROSS_CFLAGS)"
$(CROSS_TARGETS): cross-sources $(filter $(TOOLS)/%,$(ZIG))
	@$(MAKE) -s -f packaging/libraries/Makefile $(CROSS_TOOLS) $(CROSS_FLAGS) \
		SOURCES=$(CROSS_SOURCES) PREFIX=$(BUILD)/$@/libraries
	@$(MAKE) $(CROSS_TOOLS) $(NATIVE_TOOLS) $(CROSS_FLAGS) \
		EXTRA_CFLAGS="$(EXTRA_CFLAGS) $(CROSS_WARNINGS)" \
		PKG_CONFIG="env PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR=$(BUILD)/$@/libraries/lib/pkgconfig pkg-config" \
		BUILD=$(BUILD)/$@ $(BUILD)/$@/whyoom

$(BUILD)/whyoom: $(LIBC_SOURCES:%.c=$(BUILD)/%.o)
$(LIBC_SOURCES:%.c=$(BUILD)/%.o): override CFLAGS += -fno-builtin
