package allocate

import (
	"math"
	"math/rand/v2"
)

// sower picks the cells at which one transition's patches start.
type sower struct {
	*Land
	random *rand.Rand
	drift  *drift
	focus  float64
	// likely holds the seeds to draw from, and spare those to take in order when draws fail.
	likely, spare []int32
	// draws holds those that were made ahead, of which the first left are unused.
	draws  [64]int32
	left   int
	around [8]int
}

// failed stands for a draw that gave no seed.
const failed = -1

// sow returns a seed, if one is left. It looks for one clear of other patches, which would merge and overstate sizes.
func (s *sower) sow() (seed int, ok bool) {
	const tries = 40
	for range min(tries, len(s.likely), len(s.spare)) {
		if s.left == 0 {
			s.drawAhead()
		}
		s.left--
		if seed = int(s.draws[s.left]); seed != failed && s.Free(seed) && s.clear(seed) {
			return seed, true
		}
	}
	for ; len(s.spare) > 0; s.spare = s.spare[1:] {
		if seed = int(s.spare[0]); s.Free(seed) {
			return seed, true
		}
	}
	return 0, false
}

// drawAhead takes each step for many draws at once. In a large region every step misses the cache, and so the misses overlap.
func (s *sower) drawAhead() {
	for i := range s.draws {
		s.draws[i] = int32(min(int(float64(len(s.likely))*math.Exp(-s.random.ExpFloat64()/s.focus)), len(s.likely)-1))
	}
	for i, rank := range &s.draws {
		s.draws[i] = s.likely[rank]
	}
	var changed [len(s.draws)]uint8
	for i, seed := range &s.draws {
		changed[i] = s.Cover[seed] ^ s.Origin[seed]
	}
	for i, seed := range &s.draws {
		if changed[i] != 0 || s.random.Float64() >= s.drift.favour(int(seed)) {
			s.draws[i] = failed
		}
	}
	s.left = len(s.draws)
}

func (s *sower) clear(seed int) bool {
	for _, cell := range s.neighbours(seed) {
		if s.Cover[cell] != s.Origin[cell] {
			return false
		}
	}
	return true
}

// neighbours lists the cells that touch a cell. The list holds until the next call.
func (s *sower) neighbours(cell int) []int {
	width, cells := s.Grid.Width, s.around[:0]
	x, y := cell%width, cell/width
	if x > 0 && x < width-1 && y > 0 && y < s.Grid.Height-1 {
		above, below := cell-width, cell+width
		return append(cells, above-1, above, above+1, cell-1, cell+1, below-1, below, below+1)
	}
	for row := max(y-1, 0); row <= min(y+1, s.Grid.Height-1); row++ {
		for column := max(x-1, 0); column <= min(x+1, width-1); column++ {
			if row != y || column != x {
				cells = append(cells, row*width+column)
			}
		}
	}
	return cells
}
