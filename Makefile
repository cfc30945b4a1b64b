# make            build build/whyoom
# make setup      install the Debian packages that the other goals on the line need
# make demo       diagnose a sample crash
# make check      run the tests; `make check-full` adds those that need a browser and other tools
# make lint       clang-format, clang-tidy and the order of includes
# The files in mk/ add more goals, each described at its top.

VERSION := 0.2.0
BUILD ?= build
TOOLS ?= $(BUILD)/tools
PKG_CONFIG ?= pkg-config
# A program of ours compiles the rules, so a cross build needs tools for this machine too.
IS_CROSS = $(filter-out $(MACHINE)-%,$(shell $(CC) -dumpmachine))
CC_FOR_BUILD ?= $(if $(IS_CROSS),cc,$(CC))
PKG_CONFIG_FOR_BUILD ?= $(if $(IS_CROSS),pkg-config,$(PKG_CONFIG))
NATIVE_TOOLS = CC_FOR_BUILD="$(CC_FOR_BUILD)" \
	PKG_CONFIG_FOR_BUILD="env -u PKG_CONFIG_LIBDIR PKG_CONFIG_PATH=$(PKG_CONFIG_PATH) $(PKG_CONFIG_FOR_BUILD)"
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings

# pkg-config name:Debian package
LIBRARIES := libpcre2-8:libpcre2-dev libcjson:libcjson-dev zlib:zlib1g-dev \
	libarchive:libarchive-dev yaml-0.1:libyaml-dev
# ISA-L inflates gzip faster than zlib. `make ISAL=` builds without it.
ISAL ?= $(shell $(PKG_CONFIG) --exists libisal 2>/dev/null && echo libisal)
MODULES = $(foreach pair,$(LIBRARIES),$(firstword $(subst :, ,$(pair)))) $(ISAL)

FOR_MACOS = $(findstring -apple-,$(shell $(CC) -dumpmachine))
SYSTEM_LIBS = -lm $(if $(FOR_MACOS),-liconv)

# Asked once, but not before first use: `make setup all` installs the libraries on its way.
LIBRARY_CFLAGS = $(eval LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,\
	$(shell $(PKG_CONFIG) --cflags $(MODULES))) $(if $(ISAL),-DWHYOOM_ISAL))$(LIBRARY_CFLAGS)
override CPPFLAGS += -I. -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 \
	-DWHYOOM_VERSION='"$(VERSION)"' $(LIBRARY_CFLAGS)
# A fused multiply-add rounds otherwise, and a report must not depend on the processor.
override CFLAGS += -std=c11 -pthread -ffp-contract=off $(WARNINGS) $(EXTRA_CFLAGS)
override LDLIBS += $(shell $(PKG_CONFIG) --libs $(MODULES)) $(SYSTEM_LIBS)

SOURCE_DIRS := base rules parser analyzers report api cli
SOURCES := $(sort $(shell find $(SOURCE_DIRS) -name '*.c'))
RULE_FILES := $(sort $(wildcard rules/*.json))
RULE_COMPILER_SOURCES := mk/compile_rules.c base/search/regex.c $(filter rules/%,$(SOURCES)) \
	$(addprefix base/,alloc.c arena.c buf.c json.c list.c size.c slab.c str.c text.c)
ASSET_FILES := $(sort $(wildcard report/html/*.css))
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter cli/%,$(SOURCES)))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out cli/%,$(SOURCES))) \
	$(BUILD)/embedded_rules.o $(BUILD)/embedded_assets.o
LIBRARY := $(BUILD)/libwhyoom.a
# The same with every name in view, for the program and the tests.
ARCHIVE := $(BUILD)/internals.a

.PHONY: all demo clean libraries
.DELETE_ON_ERROR:
all: $(BUILD)/whyoom $(LIBRARY)

$(BUILD)/whyoom: $(CLI_OBJECTS) $(ARCHIVE)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# One object that shows only whyoom_*, so that no name of ours clashes with an embedder's.
$(LIBRARY): $(OBJECTS)
	@$(shell $(CC) -print-prog-name=ld) -r $(if $(FOR_MACOS),-exported_symbol '_whyoom_*') \
		-o $(BUILD)/whyoom.o $^
	@$(if $(FOR_MACOS),,$(OBJCOPY) --wildcard --keep-global-symbol='whyoom_*' $(BUILD)/whyoom.o)
	@$(AR) rcs $@ $(BUILD)/whyoom.o

$(ARCHIVE): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c | libraries
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embedded_%.o: $(BUILD)/embedded_%.c | libraries
	@$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/embedded_rules.c: $(BUILD)/compile_rules $(RULE_FILES)
	@$^ >$@

$(BUILD)/compile_rules: $(RULE_COMPILER_SOURCES) $(wildcard base/*.h rules/loader/*.h) \
		rules/loader/facts.def | libraries
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC_FOR_BUILD) -std=c11 -pthread -I. -D_XOPEN_SOURCE=700 $(WARNINGS) -o $@ $(filter %.c,$^) \
		$$($(PKG_CONFIG_FOR_BUILD) --cflags --libs libpcre2-8 libcjson) -lm

$(BUILD)/embedded_assets.c: mk/embed.sh $(ASSET_FILES)
	@mkdir -p $(@D)
	@sh mk/embed.sh $(ASSET_FILES) >$@

libraries: | $(filter setup,$(MAKECMDGOALS))
	@sh mk/require.sh "$(PKG_CONFIG)" $(LIBRARIES)

demo: $(BUILD)/whyoom
	@$(BUILD)/whyoom corpus/demo/train.log

clean:
	rm -rf $(BUILD)

# The processors that programs are shipped for, and this one.
MACHINES := x86_64 aarch64
MACHINE := $(shell uname -m)

include $(sort $(wildcard mk/*.mk))
-include $(SOURCES:%.c=$(BUILD)/%.d)
