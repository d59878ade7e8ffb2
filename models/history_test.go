package models_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/landcast-maps/landcast/models"
)

func cloudyHistory(fill models.GapFill) models.History {
	h := models.History{Fill: fill}
	for i, cells := range [][]uint8{{1, 1, 0, 0}, {2, 0, 0, 0}, {0, 3, 3, 0}} {
		h.Add(2000+5*i, cells)
	}
	return h
}

func TestGapsAreFilledWithoutTouchingWhatWasObserved(t *testing.T) {
	for fill, want := range map[models.GapFill][2][]uint8{
		models.FillPrevious: {{2, 1, 0, 0}, {2, 3, 3, 0}},
		models.FillLatest:   {{2, 3, 3, 0}, {2, 3, 3, 0}},
		models.FillNone:     {{2, 0, 0, 0}, {0, 3, 3, 0}},
	} {
		h := cloudyHistory(fill)
		assert.Equal(t, want, [2][]uint8{h.Filled(1), h.Start().Cells}, fill)
		assert.Equal(t, [2][]uint8{{2, 0, 0, 0}, {0, 3, 3, 0}}, [2][]uint8{h.Previous().Cells(), h.Newest().Cells()}, fill)
	}
}

func TestHoldOutKnowsNothingOfLaterYears(t *testing.T) {
	h := cloudyHistory(models.FillLatest)
	h.Drivers = []models.Driver{{Name: "soil"}, {Name: "people", Year: 2005}, {Name: "people", Year: 2006}, {Name: "people", Year: 2000}}
	blind, truth := h.HoldOut()
	assert.Equal(t, 2010, truth.Year)
	assert.Equal(t, 2005, blind.Origin())
	assert.Equal(t, []uint8{2, 1, 0, 0}, blind.Start().Cells)
	assert.Equal(t, []models.Driver{{Name: "soil"}, {Name: "people", Year: 2005}}, blind.CurrentDrivers())
	assert.Equal(t, []models.Driver{{Name: "soil"}, {Name: "people", Year: 2006}}, h.CurrentDrivers())
}

func TestALaterRevisionOfASkippedMapFillsNoGapInABacktest(t *testing.T) {
	h := models.History{Fill: models.FillPrevious}
	h.Add(2000, []uint8{2})
	h.Add(2005, []uint8{1}, models.Revision{Year: 2020, Was: 2})
	h.Add(2010, []uint8{0})
	h.Add(2020, []uint8{1})
	h.Maps = slices.Delete(h.Maps, 1, 2)
	blind, _ := h.Blind()
	assert.Equal(t, []uint8{2}, blind.Start().Cells)
}
