package main

import (
	"github.com/spf13/cobra"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/landcast-maps/landcast/internal/build"
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
)

// summarise says what was forecast, and how far it can be trusted.
func summarise(command *cobra.Command, result *build.Result) {
	m, state := result.Metrics, "is published in"
	if result.Unchanged {
		state = "is up to date in"
	}
	command.Printf("\n%s %s %s\n", result.Item.Properties.Title, state, result.Folder)
	numbers := message.NewPrinter(language.English)
	for _, t := range m.Transitions {
		if t.Model != "" && t.Model == m.Chosen && t.Scenario == "" {
			changed := models.Table[float64](t.Hectares)
			command.Printf("  By %d, %s ha are forecast to change (%.1f%% of the land).\n",
				t.To, numbers.Sprintf("%.0f", changed.Changed()), 100*changed.Changed()/changed.Total())
		}
	}
	if m.Chosen != "" {
		command.Printf("  The forecast is by %s. %s\n", metrics.Titles[m.Chosen], m.Verdict(m.Chosen))
	}
	for _, note := range m.Notes {
		command.Println("  Note:", note)
	}
}
