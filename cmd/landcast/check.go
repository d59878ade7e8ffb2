package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/landcast-maps/landcast/internal/build"
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/internal/region"
	"github.com/landcast-maps/landcast/internal/text"
	"github.com/landcast-maps/landcast/models"
)

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check REGION.toml...",
		Short: "Read and audit the inputs, without fitting anything",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			var failures []error
			for _, path := range paths {
				checkup, err := build.Check(command.Context(), path, func(download string) { command.PrintErrln(download) })
				if failures = append(failures, err); err == nil {
					printCheckup(command.OutOrStdout(), checkup)
					command.Printf("\nNo problems. Next: landcast build %s\n", path)
				}
			}
			return errors.Join(failures...)
		},
	}
}

func printCheckup(out io.Writer, c *build.Checkup) {
	r, h := c.Region, c.Region.History
	fmt.Fprintf(out, "%s: %s %s\n", r.Title, text.Sprintf("%d × %d", h.Grid.Width, h.Grid.Height), region.DescribeGrid(r.Raster))
	printList(out, "Also read", otherInputs(r))
	printList(out, "What is done to the inputs", r.Notes)
	printCells(out, h)
	if c.Audit != nil {
		printIntervals(out, h.Legend, c.Audit)
		printList(out, "Change audit", c.Audit.Findings)
	}
	printList(out, "Models", c.Models)
	fmt.Fprintf(out, "\nA full build takes roughly %s on %d cores, and up to %.1f GB of memory.\n", c.Time, c.Cores, r.Memory()/1e9)
}

func otherInputs(r *region.Region) (lines []string) {
	var drivers []string
	for _, driver := range r.History.Drivers {
		name, _, _ := strings.Cut(driver.Name, " band ")
		drivers = append(drivers, name)
	}
	if drivers != nil {
		lines = append(lines, "Drivers: "+strings.Join(slices.Compact(drivers), ", "))
	}
	if zones := len(r.History.Zones.Names); zones > 0 {
		lines = append(lines, text.Sprintf("Zones: %d", zones))
	}
	for _, scenario := range r.Scenarios {
		lines = append(lines, "Scenario: "+scenario.Title)
	}
	return lines
}

func printList(out io.Writer, heading string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(out, "\n%s\n  %s\n", heading, strings.Join(items, "\n  "))
	}
}

// printCells lays the dates out in blocks that fit a terminal.
func printCells(out io.Writer, h models.History) {
	for maps := range slices.Chunk(h.Maps, 6) {
		rows := [][]string{{"Cells", "role"}}
		for _, class := range h.Legend {
			rows = append(rows, []string{"  " + class.Title, string(class.Role)})
		}
		rows = append(rows, []string{"  No data", ""})
		for _, m := range maps {
			rows[0] = append(rows[0], fmt.Sprintf("%11d", m.Year))
			rest := len(m.Cells)
			for i, count := range models.Count(m.Cells, len(h.Legend))[1:] {
				rows[i+1], rest = append(rows[i+1], text.Sprintf("%11d", count)), rest-count
			}
			rows[len(rows)-1] = append(rows[len(rows)-1], text.Sprintf("%11d", rest))
		}
		printTable(out, rows)
	}
}

func printIntervals(out io.Writer, legend models.Legend, audit *metrics.Audit) {
	rows := [][]string{{"Change", "   hectares", "% a year", "pace", "fastest loss", "fastest gain", "which targets"}}
	for _, interval := range audit.Intervals {
		row := []string{"  " + text.Years(interval.From, interval.To), text.Sprintf("%11.0f", interval.Hectares), fmt.Sprintf("%8.2f", interval.Change), "slow", "", "", ""}
		if interval.Change > audit.Uniform {
			row[3] = "fast"
		}
		if interval.Hectares > 0 {
			loser, gainer := slices.Index(interval.Loss, slices.Max(interval.Loss)), slices.Index(interval.Gain, slices.Max(interval.Gain))
			var targets []string
			for from, intensities := range interval.Transition {
				if intensities[gainer] > 0 && intensities[gainer] >= interval.UniformGain[gainer] {
					targets = append(targets, legend[from].Title)
				}
			}
			row[4], row[5], row[6] = legend[loser].Title, legend[gainer].Title, strings.Join(targets, ", ")
		}
		rows = append(rows, row)
	}
	printTable(out, rows)
}

func printTable(out io.Writer, rows [][]string) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // as with any line that is printed
}
