# make tsan    the tests of batches, archives and streams under ThreadSanitizer

TSAN_BUILD := $(BUILD)/tsan
TSAN_PROGRAMS := $(TSAN_BUILD)/tests/api/whyoom_test $(TSAN_BUILD)/tests/base/slab_test \
	$(TSAN_BUILD)/tests/parser/input/input_test $(TSAN_BUILD)/tests/parser/log/long_log_test
TSAN_SCRIPTS := tests/cli/archive_test.sh tests/cli/batch_test.sh

.PHONY: tsan
tsan: | libraries
	@$(MAKE) BUILD=$(TSAN_BUILD) EXTRA_CFLAGS="$(EXTRA_CFLAGS) -O1 -fsanitize=thread" \
		$(TSAN_BUILD)/whyoom $(TSAN_PROGRAMS)
	@SANITIZED=1 TSAN_OPTIONS=halt_on_error=1 WHYOOM=$(abspath $(TSAN_BUILD)/whyoom) \
		sh tests/run.sh $(TSAN_PROGRAMS) $(TSAN_SCRIPTS)
