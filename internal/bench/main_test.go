package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// seed gives islands that no default was tuned on.
const seed = "4711"

func binary(b *testing.B) string {
	path := os.Getenv("LANDCAST")
	if path == "" {
		b.Skip("set LANDCAST to the binary, or run make bench")
	}
	return path
}

// eachSize runs a benchmark on an island of each side in $BENCH_SIZES.
func eachSize(b *testing.B, bench func(b *testing.B, folder string, size int)) {
	for field := range strings.FieldsSeq(os.Getenv("BENCH_SIZES")) {
		size, err := strconv.Atoi(field)
		require.NoError(b, err)
		b.Run(field, func(b *testing.B) {
			folder := b.TempDir()
			landcast(b, generate(folder, size)...)
			bench(b, folder, size)
		})
	}
}

func generate(folder string, size int) []string {
	return []string{"demo", "--generate-only", "--seed", seed, "--size", fmt.Sprint(size), "--folder", folder}
}

func landcast(b *testing.B, args ...string) *os.ProcessState {
	command := exec.CommandContext(b.Context(), binary(b), args...)
	output, err := command.CombinedOutput()
	require.NoError(b, err, string(output))
	return command.ProcessState
}

// timeCommand reports the seconds and peak memory of one run of the command that prepare returns.
func timeCommand(b *testing.B, name string, prepare func(b *testing.B) []string) {
	b.Run(name, func(b *testing.B) {
		args := prepare(b)
		b.ResetTimer()
		state := landcast(b, args...)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(b.Elapsed().Seconds(), "s")
		b.ReportMetric((state.UserTime() + state.SystemTime()).Seconds(), "cpu-s")
		reportMemory(b, state)
	})
}

func reportMemory(b *testing.B, state *os.ProcessState) {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	b.ReportMetric(peak, "peak-MB")
}

// variant writes a copy of the island's region file, with each old text replaced by the new one after it.
func variant(b *testing.B, folder string, oldNew ...string) string {
	text, err := os.ReadFile(filepath.Join(folder, "region.toml"))
	require.NoError(b, err)
	path := filepath.Join(folder, "variant.toml")
	require.NoError(b, os.WriteFile(path, []byte(strings.NewReplacer(oldNew...).Replace(string(text))), 0o600))
	return path
}
