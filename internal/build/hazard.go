package build

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gosimple/slug"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/hazard"
	"github.com/landcast-maps/landcast/styles"
)

// hazard fits the boosted trees, or applies those that it is given, ranks the land, and forecasts.
func (j *job) hazard() error {
	var outlook *hazard.Outlook
	file, err := once(j, "hazard-model", "The fitted hazard model", j.id.fit, func() (file *hazardFile, err error) {
		if j.HazardModel == "" {
			file, outlook, err = j.fitHazards()
		} else {
			file, outlook, err = j.applyHazards()
		}
		if err != nil {
			return nil, err
		}
		return file, j.writeRanks(file, outlook)
	})
	if err == nil && outlook == nil {
		outlook, err = file.Outlook(j.history)
	}
	if err != nil {
		return err
	}
	j.metrics.Hazards = j.hazardResults(file)
	if j.trial != nil && j.HazardModel == "" {
		j.metrics.Backtest.Models[metrics.Boosted] = *file.Backtest
	}
	if len(file.Classifiers) == 0 || !j.canForecast {
		j.note("There is no boosted-tree forecast: the latest maps show no change to learn from.")
		return nil
	}
	return j.forecast(metrics.Boosted, hazard.Forecaster{Outlook: outlook, Trend: j.trend, Local: file.Results.Demand == localDemand})
}

// fitHazards backtests the model, refits it with the newest map, and decides which hazards are fit to publish.
func (j *job) fitHazards() (*hazardFile, *hazard.Outlook, error) {
	file, err := j.newHazardFile()
	if err != nil {
		return nil, nil, err
	}
	inTime, err := j.backtestHazards(file)
	if err != nil {
		return nil, nil, err
	}
	model, inSpace, err := hazard.Fit(j.history, j.spec.Horizon)
	if err != nil {
		return nil, nil, err
	}
	outlook, err := model.Outlook(j.history)
	if err != nil {
		return nil, nil, err
	}
	scales, err := outlook.Scales(j.hazardGroups)
	if err != nil {
		return nil, nil, err
	}
	file.Model, file.Results.Horizon, file.Results.Importance = model, model.Horizon, importanceOf(model)
	for _, scale := range scales {
		record := newRecord(model, scale.Group)
		record.InTime, record.InSpace = inTime[scale.Name], rankTest(inSpace, scale.Group)
		record.Judge(evidenceOf(model, scale), j.spec.Hazards[scale.Name].Waive)
		if file.Results.Groups = append(file.Results.Groups, record); record.Withheld == "" {
			file.Scales = append(file.Scales, scale)
		}
	}
	return file, outlook, nil
}

func newRecord(model *hazard.Model, group hazard.Group) metrics.Hazard {
	names := func(classes models.ClassSet) (list []string) {
		for _, number := range classes.Numbers() {
			list = append(list, model.Legend.Class(number).Name)
		}
		return list
	}
	return metrics.Hazard{Name: group.Name, Title: group.Title, From: names(group.From), To: names(group.To)}
}

func evidenceOf(model *hazard.Model, scale hazard.Scale) metrics.Evidence {
	examples, cells := model.Examples(scale.Group)
	cut := func(level int) float64 {
		return float64(scale.Quantiles[int(styles.Levels[level].Cut*hazard.StepsPerPercentile)])
	}
	return metrics.Evidence{
		Examples: examples, Cells: cells, Ranked: scale.Cells,
		HighChance: cut(0), Tied: cut(0) == cut(1) || cut(1) == cut(2), Horizon: model.Horizon,
	}
}

func importanceOf(model *hazard.Model) (list []metrics.Importance) {
	themes, _ := model.Themes()
	for i, share := range model.Importance() {
		list = append(list, metrics.Importance{Feature: themes[i], Share: share})
	}
	slices.SortStableFunc(list, func(a, b metrics.Importance) int { return cmp.Compare(b.Share, a.Share) })
	return list
}

// hazardResults returns a model's results, which say so if they were measured on other maps than this build's.
func (j *job) hazardResults(file *hazardFile) *metrics.Hazards {
	results := file.Results
	results.Groups = metrics.ByConcern(results.Groups)
	if j.HazardModel != "" {
		results.FittedTo = file.Region
	}
	for i, group := range results.Groups {
		if group.Verdict != "" {
			results.Groups[i].Verdict = results.Qualify(group.Verdict)
		}
	}
	return &results
}

// writeRanks publishes each released hazard's percentiles, and the reasons for its highest ranks.
func (j *job) writeRanks(file *hazardFile, outlook *hazard.Outlook) error {
	records, origin := j.hazardResults(file).Groups, j.history.Origin()
	themes, _ := file.Themes()
	var unwritten error
	err := outlook.Rank(file.Scales, styles.Levels[len(styles.Levels)-1].Cut, func(i int, ranks hazard.Ranks) {
		scale := file.Scales[i]
		asset := catalog.Asset{
			Title: scale.Title + " risk", Kind: styles.Percentile, Topic: catalog.Risk, Model: metrics.Boosted, Since: origin, Year: origin + file.Horizon,
			Description: fmt.Sprintf("Land that could make this change, ranked by how likely that is between %d and %d.", origin, origin+file.Horizon),
		}
		if at := slices.IndexFunc(records, func(r metrics.Hazard) bool { return r.Name == scale.Name }); at >= 0 {
			asset.Verdict = records[at].Verdict
		}
		writeNumbers(j, "hazard-"+scale.Name, asset, ranks.Percentiles, 1.0/hazard.StepsPerPercentile, 0)
		unwritten = errors.Join(unwritten, j.writeRanksByZone("hazard-"+scale.Name, asset.Title, ranks.Percentiles))
		asset.Title, asset.Description = scale.Title+": main reason", "What raised the score of a High, Elevated or Moderate cell most. It is a correlate, not a proven cause."
		j.writeClasses("reason-"+scale.Name, asset, reasonLegend(themes, ranks.Reasons), ranks.Reasons)
	})
	return errors.Join(err, unwritten)
}

// reasonLegend lists the themes that occur, most frequent first, and renumbers the cells to match.
func reasonLegend(themes []string, cells []uint8) (legend models.Legend) {
	counts := models.Count(cells, len(themes))
	var order []int
	for number, count := range counts {
		if count > 0 {
			order = append(order, number)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	var renumbered [256]uint8
	for i, number := range order {
		title := themes[number-1]
		renumbered[number] = uint8(i + 1)
		legend = append(legend, models.Class{Name: slug.Make(title), Title: title, Code: i + 1, Color: styles.Hex(styles.Distinct(i))})
	}
	for i, number := range cells {
		cells[i] = renumbered[number]
	}
	return legend
}
