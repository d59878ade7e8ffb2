package sprawl

import (
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/gp"
)

// lattice holds the field at every few cells. The field is smooth, so the cells between are interpolated.
type lattice struct {
	step, columns int
	nodes         []gp.Marginal
}

// latticeAt returns the model's field in a year.
func (m *Model) latticeAt(grid models.Grid, year float64) (lattice, error) {
	const nodesPerLength, maxNodesPerSide = 8, 192
	side := max(grid.Width, grid.Height)
	if m.Field == nil {
		return lattice{side, 2, make([]gp.Marginal, 4)}, nil
	}
	if m.Kind == Spatial {
		year = m.Field.Time
	}
	length := min(m.Field.Kernel.LengthX/grid.CellWidth(), m.Field.Kernel.LengthY/grid.CellHeight)
	l := lattice{step: max(int(length/nodesPerLength), 1+side/maxNodesPerSide)}
	l.columns = grid.Width/l.step + 2
	points := make([]gp.Point, l.columns*(grid.Height/l.step+2))
	for i := range points {
		points[i] = pointAt(grid, i%l.columns*l.step, i/l.columns*l.step)
	}
	var err error
	l.nodes, err = m.Field.At(year, points)
	return l, err
}

// row fills out with the field along row y, from column x.
func (l lattice) row(x, y int, out []gp.Marginal) {
	above, down := l.nodes[y/l.step*l.columns:], float64(y%l.step)/float64(l.step)
	for i := 0; i < len(out); {
		node, first := (x+i)/l.step, (x+i)%l.step
		west, east := between(above[node], above[node+l.columns], down), between(above[node+1], above[node+1+l.columns], down)
		for across, part := first, 1/float64(l.step); across < l.step && i < len(out); across, i = across+1, i+1 {
			out[i] = between(west, east, float64(across)*part)
		}
	}
}

func between(a, b gp.Marginal, part float64) gp.Marginal {
	return gp.Marginal{Mean: a.Mean + part*(b.Mean-a.Mean), Variance: a.Variance + part*(b.Variance-a.Variance)}
}
