# make bench            time whoever does a like job beside whyoom, and print the tables of
#                       docs/performance.md; needs about 3 GB under $(BUILD)/bench
# make bench ONLY=...   only some of: logs gzip styles real trace snapshot paste batch fleet
#                       source scaling
# After `make static`, the paste is also timed with that file.

BENCH_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard tests/bench/*.c)))

.PHONY: bench
$(BUILD)/bench/generate: $(BENCH_OBJECTS) $(ARCHIVE)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

bench: $(BUILD)/whyoom $(BUILD)/bench/generate
	@WHYOOM=$(abspath $(BUILD)/whyoom) STATIC=$(abspath $(BUILD)/static/whyoom) \
		bash tests/bench/bench.sh $(BUILD)/bench $(ONLY)

-include $(BENCH_OBJECTS:.o=.d)
