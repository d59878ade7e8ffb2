// Package bench holds only benchmarks, which time the landcast binary from outside, as users call it. Run make bench.
package bench
