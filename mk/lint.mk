# make lint      check layout, clang-tidy's findings, shell scripts and the direction of includes
# make format    rewrite the C files in the project's layout

C_FILES := $(sort $(shell find $(SOURCE_DIRS) mk packaging tests -name '*.[ch]'))
SHELL_FILES := $(sort $(wildcard .ci/run mk/*.sh packaging/*.sh packaging/*/*.sh tests/*.sh tests/*/*.sh))
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

.PHONY: lint format
lint: $(TIDY_STAMPS)
	@clang-format --dry-run --Werror $(C_FILES)
	@shellcheck -x $(SHELL_FILES)
	@sh mk/layers.sh $(SOURCE_DIRS)

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) | libraries
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(CPPFLAGS) -std=c11 >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

format:
	@clang-format -i $(C_FILES)

# make lint-python    ruff and mypy, which must be on the PATH, on the scripts
PYTHON_FILES := $(sort $(wildcard corpus/*/*.py python/*.py python/*/*.py tests/*/*.py))

.PHONY: lint-python
lint-python:
	ruff check --no-cache $(PYTHON_FILES)
	ruff format --no-cache --check $(PYTHON_FILES)
	mypy --cache-dir=$(BUILD)/mypy $(PYTHON_FILES)
