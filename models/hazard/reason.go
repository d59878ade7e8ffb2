package hazard

import (
	"github.com/landcast-maps/landcast/models"
)

// question asks why a site ranks high on a scale. The answer is what most raised the odds of its likeliest outcome there.
type question struct {
	site, scale int32
	outcome     uint8
}

func (p *part) likeliest(site int, outcomes []int) int {
	best := outcomes[0]
	for _, k := range outcomes[1:] {
		if p.grades[k][site] > p.grades[best][site] {
			best = k
		}
	}
	return best
}

// explain writes the answers to each part's questions into the planes.
func (r *ranker) explain(w models.Window, parts []part, questions [][]question, planes []windowRanks) error {
	lists, rowOf := make([][]models.Spot, len(parts)), make([][]int32, len(parts))
	for i, p := range parts {
		rowOf[i] = make([]int32, len(p.sites))
		for _, q := range questions[i] {
			if rowOf[i][q.site] == 0 {
				lists[i] = append(lists[i], p.sites[q.site])
				rowOf[i][q.site] = int32(len(lists[i]))
			}
		}
	}
	view, table := r.scene.View(w), tables.Get().(*binTable)
	defer view.Close()
	defer tables.Put(table)
	if err := table.read(r.Outlook, view, lists); err != nil {
		return err
	}
	for i := range parts {
		p := &parts[i]
		// Scales often ask the same of a site, so each row is explained once for each outcome.
		rows, answers := make([][]int32, len(p.Outcomes)), make([][]uint8, len(p.Outcomes))
		positions := make([]int32, len(p.Outcomes)*len(lists[i]))
		position := func(q question) *int32 { return &positions[int(q.outcome)*len(lists[i])+int(rowOf[i][q.site])-1] }
		for _, q := range questions[i] {
			if *position(q) == 0 {
				rows[q.outcome] = append(rows[q.outcome], int32(table.firsts[i])+rowOf[i][q.site]-1)
				*position(q) = int32(len(rows[q.outcome]))
			}
		}
		for outcome := range rows {
			answers[outcome] = r.explainer.Explain(p.index, outcome, table.bins, rows[outcome])
		}
		for _, q := range questions[i] {
			for spot := range p.spots(int(q.site)) {
				planes[q.scale][spotCount+int(spot)] = answers[q.outcome][*position(q)-1] + 1
			}
		}
	}
	return nil
}
