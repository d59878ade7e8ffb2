package hazard

import (
	"cmp"
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/boost"
	"github.com/landcast-maps/landcast/models/features"
)

// Fit learns from a history of two maps or more. A horizon of 0 stands for the length of the last interval.
// The trial tests the model on the blocks that were left out.
func Fit(h models.History, horizon int) (*Model, *Trial, error) {
	horizon = cmp.Or(horizon, lastInterval(h))
	periods := trainingPeriods(Spaced(h, horizon))
	m := &Model{Legend: h.Legend, CellMetres: [2]float64{h.Grid.CellWidth(), h.Grid.CellHeight}, Horizon: horizon}
	change := models.NewTable[int](len(h.Legend))
	for _, p := range periods {
		m.Periods = append(m.Periods, [2]int{p.known.Origin(), p.after.Year})
		for from, row := range p.counts {
			for to, cells := range row {
				change[from][to] += cells
			}
		}
	}
	for from, row := range change {
		if change.Lost(from) == 0 {
			continue
		}
		c := Classifier{Outcomes: []int{from}, Cells: []int{row[from]}}
		for to, cells := range row {
			if cells > 0 && to != from {
				c.Outcomes, c.Cells = append(c.Outcomes, to), append(c.Cells, cells)
			}
		}
		m.Classifiers = append(m.Classifiers, c)
	}
	last := periods[len(periods)-1]
	m.Features = landFeatures(h.Legend, change, len(last.known.Maps) > 1)
	trial := &Trial{From: last.known.Origin(), To: last.after.Year, model: m}
	if len(m.Classifiers) == 0 {
		return m, trial, nil
	}
	set, err := m.gather(periods)
	if err != nil {
		return nil, nil, err
	}
	trial.observations, trial.chances = set.observations[set.latest:], m.train(set, h.Grid)[set.latest:]
	return m, trial, nil
}

// trainingSet is the sample of all periods, oldest first. The rows from latest on are the last period's.
type trainingSet struct {
	observations []observation
	// emphasis is how much each row counts beyond its sampling weight.
	emphasis []float32
	latest   int
	data     *boost.Data
}

func (m *Model) startClasses() (classes models.ClassSet) {
	for _, c := range m.Classifiers {
		classes.Add(c.from())
	}
	return classes
}

// gather samples the periods, adds the drivers to the model's features, and reads all features for the sample.
func (m *Model) gather(periods []period) (*trainingSet, error) {
	// Each period counts for half as much as the next. Wide tables get fewer rows, to bound their memory.
	const memory = 0.5
	last := periods[len(periods)-1]
	rows := min(200_000, 30e6/float64(len(m.Features)+len(last.known.CurrentDrivers())))
	rows *= (1 - memory) / (1 - math.Pow(memory, float64(len(periods))))
	set, samples := &trainingSet{}, make([][]observation, len(periods))
	models.Each(len(periods), func(i int) {
		samples[i] = periods[i].draw(m.startClasses(), rows*math.Pow(memory, float64(len(periods)-1-i)), uint32(i+1))
	})
	drivers, err := driverFeatures(features.SceneAt(last.known), cellsOf(samples[len(samples)-1]))
	if err != nil {
		return nil, err
	}
	m.Features = append(m.Features, drivers...)
	wanted := make([]features.Feature, len(m.Features))
	for i, feature := range m.Features {
		wanted[i] = feature.Feature
	}
	columns := make([][]float32, len(wanted))
	for i, p := range periods {
		table, err := features.SceneAt(p.known).Table(cellsOf(samples[i]), wanted)
		if err != nil {
			return nil, err
		}
		for f := range columns {
			if i > 0 {
				table[f] = append(columns[f], table[f]...)
			}
			columns[f], table[f] = table[f], nil
		}
		set.latest, set.observations = len(set.observations), append(set.observations, samples[i]...)
		set.emphasis = append(set.emphasis, slices.Repeat([]float32{float32(math.Pow(memory, float64(len(periods)-1-i)))}, len(samples[i]))...)
	}
	set.data = boost.NewData(columns)
	return set, nil
}
