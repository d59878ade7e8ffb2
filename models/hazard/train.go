package hazard

import (
	"cmp"
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/boost"
)

// folds is how many boosters are averaged for each class. Each leaves out a different share of the spatial blocks,
// which tells it when to stop and tests it on land that it has not seen.
const folds = 3

// train fits every classifier, and returns each row's chances of its classifier's outcomes, by the booster that left it out.
func (m *Model) train(set *trainingSet, grid models.Grid) [][]float32 {
	type task struct{ classifier, fold int }
	var tasks []task
	examples, boosters := make([][]boost.Example, len(m.Classifiers)), make([][]*boost.Booster, len(m.Classifiers))
	for i := range m.Classifiers {
		examples[i], boosters[i] = m.Classifiers[i].weigh(set), make([]*boost.Booster, folds)
		for fold := range folds {
			tasks = append(tasks, task{i, fold})
		}
	}
	// The longest tasks go first, so that no core is left waiting for one at the end.
	work := func(t task) int { return len(examples[t.classifier]) * len(m.Classifiers[t.classifier].Outcomes) }
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(work(b), work(a)) })

	chances, foldOf := make([][]float32, len(set.observations)), spatialFolds(grid, set.observations)
	models.Each(len(tasks), func(i int) {
		t, c := tasks[i], &m.Classifiers[tasks[i].classifier]
		var learn, heldOut []boost.Example
		for _, example := range examples[t.classifier] {
			if foldOf(set.observations[example.Row].cell) == t.fold {
				heldOut = append(heldOut, example)
			} else {
				learn = append(learn, example)
			}
		}
		var logOdds [][]float32
		boosters[t.classifier][t.fold], logOdds = boost.Train(set.data, learn, heldOut, len(c.Outcomes), boost.Settings{
			Rounds: 100, Patience: 4, Toll: 7e-6 * float64(len(set.observations)),
			Depth: 4, Rate: 0.25, L2: 20, ColumnShare: 0.35, Rows: 4000, Seed: uint64(t.fold),
		})
		c.correct(logOdds)
		for j, example := range heldOut {
			chances[example.Row] = make([]float32, len(logOdds))
			for k := range logOdds {
				chances[example.Row][k] = logOdds[k][j]
			}
		}
	})
	for i := range m.Classifiers {
		m.Classifiers[i].Booster = boost.Average(boosters[i])
	}
	return chances
}

// weigh returns the classifier's examples, weighted so that change is over-represented, and sets the corrections that undo that.
func (c *Classifier) weigh(set *trainingSet) (examples []boost.Example) {
	population, rows := make([]float64, len(c.Outcomes)), make([]float64, len(c.Outcomes))
	for row, o := range set.observations {
		if int(o.from) == c.from() {
			outcome, weight := slices.Index(c.Outcomes, int(o.to)), o.weight*set.emphasis[row]
			examples = append(examples, boost.Example{Row: int32(row), Outcome: uint8(outcome), Weight: weight})
			population[outcome], rows[outcome] = population[outcome]+float64(weight), rows[outcome]+1
		}
	}
	for outcome := range c.Outcomes {
		c.Corrections = append(c.Corrections, float32((population[outcome]+1)/(rows[outcome]+1)))
	}
	// The stable cells weigh three times their share of the sample, as those near an edge would otherwise count for too little.
	c.Corrections[0] = max(c.Corrections[0]/3, 1)
	for i, example := range examples {
		examples[i].Weight /= c.Corrections[example.Outcome]
	}
	return examples
}

// correct turns log odds by outcome and row, in place, into chances for the land at large rather than for the sample.
func (c *Classifier) correct(logOdds [][]float32) {
	for row := range logOdds[0] {
		logOdds[0][row] = c.Corrections[0]
		total := c.Corrections[0]
		for k := 1; k < len(logOdds); k++ {
			logOdds[k][row] = c.Corrections[k] * float32(math.Exp(float64(min(logOdds[k][row], 40))))
			total += logOdds[k][row]
		}
		for k := range logOdds {
			logOdds[k][row] /= total
		}
	}
}

// spatialFolds deals square blocks out to the folds. The blocks are the largest, up to 128 cells a side,
// of which enough hold change for every fold to get a fair share.
func spatialFolds(grid models.Grid, observations []observation) func(cell int32) int {
	side := 128
	block := func(cell int32) (x, y int) { return int(cell) % grid.Width / side, int(cell) / grid.Width / side }
	for ; side > 8; side /= 2 {
		changed := map[[2]int]bool{}
		for _, o := range observations {
			if o.from != o.to {
				x, y := block(o.cell)
				changed[[2]int{x, y}] = true
			}
		}
		if len(changed) >= 20*folds {
			break
		}
	}
	return func(cell int32) int {
		x, y := block(cell)
		return (x + y) % folds
	}
}
