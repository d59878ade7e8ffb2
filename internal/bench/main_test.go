package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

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

// transcript keeps a command's output, and times the stage of a build that writes the report.
type transcript struct {
	text        strings.Builder
	reportBegan time.Time
	report      time.Duration
}

func (t *transcript) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("Writing the report")) {
		t.reportBegan = time.Now()
	} else if t.report == 0 && !t.reportBegan.IsZero() {
		t.report = time.Since(t.reportBegan)
	}
	return t.text.Write(line)
}

// cost is what one run of a command took.
type cost struct {
	cpu, report time.Duration
	peakMB      float64
}

// landcast runs a command to its end.
func landcast(b *testing.B, args ...string) (c cost) {
	var output transcript
	command := exec.CommandContext(b.Context(), binary(b), args...)
	command.Stdout, command.Stderr = &output, &output
	require.NoError(b, command.Start())
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case err := <-ended:
			require.NoError(b, err, output.text.String())
			c.cpu, c.report = command.ProcessState.UserTime()+command.ProcessState.SystemTime(), output.report
			return c
		case <-time.After(20 * time.Millisecond):
			c.peakMB = max(c.peakMB, peakMB(command.Process))
		}
	}
}

// timeCommand reports the seconds and peak memory of one run of the command that prepare returns.
func timeCommand(b *testing.B, name string, prepare func(b *testing.B) []string) {
	b.Run(name, func(b *testing.B) {
		args := prepare(b)
		b.ResetTimer()
		c := landcast(b, args...)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(b.Elapsed().Seconds(), "s")
		b.ReportMetric(c.cpu.Seconds(), "cpu-s")
		b.ReportMetric(c.peakMB, "peak-MB")
		if c.report > 0 {
			b.ReportMetric(c.report.Seconds(), "report-s")
		}
	})
}

// peakMB asks Linux for a running process's peak memory. Its rusage would count this process's too.
func peakMB(process *os.Process) float64 {
	var kibibytes float64
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid)) // gone once the process ends
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6
}

// variant writes a copy of the island's region file, with each old text replaced by the new one after it.
func variant(b *testing.B, folder string, oldNew ...string) string {
	text, err := os.ReadFile(filepath.Join(folder, "region.toml"))
	require.NoError(b, err)
	path := filepath.Join(folder, "variant.toml")
	require.NoError(b, os.WriteFile(path, []byte(strings.NewReplacer(oldNew...).Replace(string(text))), 0o600))
	return path
}
