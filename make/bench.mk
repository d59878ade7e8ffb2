BENCH ?= .
BENCH_SIZES ?= 1000 3163

.PHONY: bench
bench: build ## Time every command and endpoint on islands of 1 and 10 million cells
	LANDCAST=$(CURDIR)/bin/landcast BENCH_SIZES="$(BENCH_SIZES)" go test ./internal/bench -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 0
