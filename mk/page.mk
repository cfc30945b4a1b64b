# make page          build/dist/whyoom.html: the analyzer as one web page
# make check-page    test it in Chromium, against build/whyoom
# make lint-page     ESLint and tsc on its scripts
# micromamba installs Emscripten and those linters under build/. docs/page.md has the details.

PAGE := $(BUILD)/dist/whyoom.html
PAGE_LINTERS := $(abspath $(TOOLS))/page-linters
EMSCRIPTEN_VERSION := 4.0.9
EMSCRIPTEN := $(abspath $(TOOLS))/emscripten
EMSCRIPTEN_HOME := $(EMSCRIPTEN)/lib/emscripten-$(EMSCRIPTEN_VERSION)
WITH_EMSCRIPTEN := PATH="$(EMSCRIPTEN)/bin:$$PATH"

WASM_BUILD := $(BUILD)/wasm
WASM_TOOLS := CC=emcc AR=emar CFLAGS="-O2 -msimd128"
WASM_LICENCES := $(WASM_BUILD)/libraries/LICENSES $(EMSCRIPTEN_HOME)/LICENSE \
	$(EMSCRIPTEN_HOME)/system/lib/libc/musl/COPYRIGHT
WASM_CALLS := _whyoom_new,_whyoom_error,_whyoom_set,_whyoom_add_path,_whyoom_report,_whyoom_why_no_patch
# Linking at -O2 would run wasm-opt, and conda-forge's is too old for this Emscripten.
# The stack is as large as a thread's in the ordinary build, and overflows into nothing.
WASM_LDFLAGS := -O1 -Wl,--strip-debug --no-entry -sMODULARIZE -sEXPORT_NAME=createRuntime \
	-sENVIRONMENT=worker -sINCOMING_MODULE_JS_API=wasmBinary -sDYNAMIC_EXECUTION=0 \
	-sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=8MB -Wl,--stack-first \
	-sEXPORTED_FUNCTIONS=$(WASM_CALLS) -sEXPORTED_RUNTIME_METHODS=ccall,UTF8ToString,FS,ERRNO_CODES

PYTHON_FILES += packaging/page/assemble.py

.PHONY: page wasm check-page lint-page
page: $(PAGE)

$(PAGE): wasm
	@mkdir -p $(@D)
	@cat $(WASM_LICENCES) >$(WASM_BUILD)/LICENSES
	@$(WITH_EMSCRIPTEN) python3 packaging/page/assemble.py $(VERSION) $(WASM_BUILD)/runtime.js \
		$(WASM_BUILD)/LICENSES $(ASSET_FILES) >$@
	@echo "  PAGE $@"

# Threads would need headers that neither file:// nor a plain static host sends.
wasm: $(EMSCRIPTEN)/bin/emcc | $(filter setup,$(MAKECMDGOALS))
	@$(WITH_EMSCRIPTEN) $(MAKE) -s -f packaging/libraries/Makefile $(WASM_TOOLS) JIT= \
		SOURCES=$(BUILD)/libraries/sources PREFIX=$(WASM_BUILD)/libraries
	@$(WITH_EMSCRIPTEN) PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR=$(WASM_BUILD)/libraries/lib/pkgconfig \
		$(MAKE) -s $(WASM_TOOLS) $(NATIVE_TOOLS) WARNINGS="-Wall -Wextra" \
		EXTRA_CFLAGS="$(EXTRA_CFLAGS) -no-pthread" \
		BUILD=$(WASM_BUILD) $(WASM_BUILD)/runtime.js

$(BUILD)/runtime.js: $(OBJECTS) mk/page.mk
	@$(CC) $(CFLAGS) $(WASM_LDFLAGS) -o $@ $(OBJECTS) $(LDLIBS)

$(EMSCRIPTEN)/bin/emcc:
	@sh mk/conda.sh $(EMSCRIPTEN) emscripten=$(EMSCRIPTEN_VERSION)

# Debian's Python, for its Selenium.
check-page: $(PAGE) $(BUILD)/whyoom
	@WHYOOM=$(abspath $(BUILD)/whyoom) PAGE=$(abspath $(PAGE)) \
		/usr/bin/python3 -B -m unittest discover -s tests/page -p '*_test.py'

$(PAGE_LINTERS)/bin/tsc:
	@sh mk/conda.sh $(PAGE_LINTERS) eslint=9.39 typescript=5.9

lint-page: export CONDA_PREFIX := $(PAGE_LINTERS)
lint-page: export PATH := $(PAGE_LINTERS)/bin:$(PATH)
lint-page: export NODE_PATH := $(PAGE_LINTERS)/lib/node_modules/eslint/node_modules
lint-page: $(PAGE_LINTERS)/bin/tsc
	$(PAGE_LINTERS)/bin/eslint --max-warnings 0 packaging/page --config packaging/page/eslint.config.cjs
	$(PAGE_LINTERS)/bin/tsc --checkJs --project packaging/page
	$(PAGE_LINTERS)/bin/tsc --checkJs --project packaging/page/worker
