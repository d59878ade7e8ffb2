package sprawl

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/landcast-maps/landcast/models/gp"
)

// oddsPerProbit brings log odds to about the scale of probits, in the range of chances that growth has.
const oddsPerProbit = 2

// rating returns the z whose chance is that of a latent value of the given mean and variance: exactly for
// a probit, and by MacKay's approximation for log odds.
func (k Kind) rating(mean, variance float64) float64 {
	if k == Logistic {
		return mean / oddsPerProbit / math.Sqrt(1+variance*math.Pi/8)
	}
	return mean / math.Sqrt(1+variance)
}

func (k Kind) chance(z float64) float64 {
	if k == Logistic {
		return 1 / (1 + math.Exp(-z*oddsPerProbit))
	}
	return gp.Phi(z)
}

// A level is a rating in two bytes. Level 0 is for land that cannot be built on.
const (
	ratingReach   = 8
	levelsPerUnit = 256
	levelCount    = 2 * ratingReach * levelsPerUnit
)

// level returns the level of a rating whose odds are multiplied by a weight.
func (k Kind) level(z, weight float64) uint16 {
	switch {
	case weight == 1:
	case weight == 0:
		return 0
	case k == Logistic:
		z += math.Log(weight) / oddsPerProbit
	default:
		p := gp.Phi(z)
		z = min(max(gp.Probit(weight*p/(weight*p+1-p)), -ratingReach), ratingReach)
	}
	return uint16(min(max(int((z+ratingReach)*levelsPerUnit+0.5), 1), levelCount-1))
}

// byLevel holds a number for each level.
type byLevel [levelCount]float64

// chancesAt returns each level's chance of being built on when every rating is raised by shift.
func (k Kind) chancesAt(shift float64) *byLevel {
	var chances byLevel
	for level := 1; level < levelCount; level++ {
		chances[level] = k.chance(float64(level)/levelsPerUnit - ratingReach + shift)
	}
	return &chances
}

// shiftFor returns the shift at which so many of the open cells, which are counted by level, are expected to be built on.
func (k Kind) shiftFor(open *byLevel, cells float64) float64 {
	low, high := -2.0*ratingReach, 2.0*ratingReach
	for high-low > 1e-6 {
		if shift := (low + high) / 2; floats.Dot(k.chancesAt(shift)[:], open[:]) < cells {
			low = shift
		} else {
			high = shift
		}
	}
	return low
}
