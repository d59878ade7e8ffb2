package metrics

import (
	"cmp"
	"fmt"
	"strings"
)

// What a hazard must reach to be published. These are the same for every region.
const (
	fewestExamples = 100
	lowestAUC      = 0.6
)

// Judge runs the release checks on a hazard whose tests are filled in, and writes its verdict.
// In training, examples of so many cells made the change. HighChance is the model's chance at the High cut.
// A waiver publishes a hazard that fails, unless there is nothing at all to rank it by.
func (h *Hazard) Judge(examples, cells int, highChance float64, waiver string) {
	check := func(name string, required, passed bool, format string, args ...any) {
		h.Checks = append(h.Checks, Check{name, required, passed, fmt.Sprintf(format, args...)})
	}
	check("examples", true, examples >= fewestExamples, "It needs %d changed cells to learn from, and has %d.", fewestExamples, examples)
	if test := cmp.Or(h.InTime, h.InSpace); test != nil {
		check("auc", true, test.AUC >= lowestAUC, "It needs a backtest AUC of %.1f, where 0.5 is chance, and has %.3f.", lowestAUC, test.AUC)
	} else {
		check("auc", true, false, "Too few cells changed lately to test it.")
	}
	if test := h.InTime; test != nil {
		beats := test.AUC > max(test.BlockMarkovAUC, 0.5)
		check("beats-baseline", false, beats, "Its AUC of %.3f %s the best naive rule's %.3f.", test.AUC, either(beats, "beats", "does not beat"), max(test.BlockMarkovAUC, 0.5))
	}
	rate := float64(examples) / float64(max(cells, 1))
	check("high-reaches-rate", false, highChance >= rate, "The score at the High cut, %s, %s the observed rate of %s.",
		percent(highChance), either(highChance >= rate, "reaches", "is below"), percent(rate))

	var failures, remarks []string
	for _, c := range h.Checks {
		if c.Required && !c.Passed {
			failures = append(failures, c.Detail)
		} else if !c.Passed || c.Name == "beats-baseline" {
			remarks = append(remarks, c.Detail)
		}
	}
	if len(failures) > 0 && (waiver == "" || examples == 0) {
		h.Withheld = failures[0]
		return
	}
	if len(failures) > 0 {
		h.Waived = waiver
		remarks = append(remarks, fmt.Sprintf("It failed a release check, which was waived (%s): %s", waiver, strings.Join(failures, " ")))
	}
	h.Verdict = strings.Join(append([]string{h.trackRecord()}, remarks...), " ")
}

func (h *Hazard) trackRecord() string {
	test := cmp.Or(h.InTime, h.InSpace)
	if test == nil {
		return "Not backtested, so its skill is unknown."
	}
	return fmt.Sprintf("%s %d to %d, the 5%% of land ranked High held %s of this change. Of the High cells %s changed, against %s of all: High does not mean “will change”.",
		either(test == h.InTime, "Tested on", "Not backtested in time. On land left out of the fit to"), test.From, test.To,
		percent(test.Levels[0].Caught), percent(test.Levels[0].Changed), percent(test.Changed/test.Cells))
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// percent writes a share to two significant digits.
func percent(share float64) string {
	if share >= 0.1 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	if share < 1e-6 {
		return "0%"
	}
	return fmt.Sprintf("%.2g%%", 100*share)
}
