package gp

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/landcast-maps/landcast/models"
)

// normalEquations returns [XᵀWX + ridge | Xᵀpull]. The rows are summed in a fixed number of parts, whatever the cores.
func (d *Data) normalEquations(t tangent) *mat.Dense {
	var parts [8]*mat.Dense
	models.Each(len(parts), func(i int) { parts[i] = d.sumRows(t, i*len(d.Rows)/len(parts), (i+1)*len(d.Rows)/len(parts)) })
	system := parts[0]
	for _, part := range parts[1:] {
		system.Add(system, part)
	}
	for i, ridge := range d.Ridge {
		for j := range i {
			system.Set(j, i, system.At(i, j))
		}
		system.RawRowView(i)[i] += ridge
	}
	return system
}

// sumRows fills the lower triangle and the last column, for as many rows at a time as stay in the cache.
func (d *Data) sumRows(t tangent, first, end int) *mat.Dense {
	const chunk = 512
	p := len(d.Columns)
	system := mat.NewDense(p, p+1, nil)
	var scratch [chunk]float64
	for ; first < end; first += chunk {
		last := min(first+chunk, end)
		for i, column := range d.Columns {
			sums, weighted := system.RawRowView(i), floats.MulTo(scratch[:last-first], column[first:last], t.precision[first:last])
			sums[p] += floats.Dot(column[first:last], t.pull[first:last])
			for j := range i + 1 {
				sums[j] += floats.Dot(weighted, d.Columns[j][first:last])
			}
		}
	}
	return system
}

// solve returns the x of a system [A | b].
func solve(system *mat.Dense) ([]float64, error) {
	p, _ := system.Dims()
	var x mat.VecDense
	if x.SolveVec(system.Slice(0, p, 0, p), system.ColView(p)) != nil {
		return nil, errUnstable
	}
	return x.RawVector().Data, nil
}
