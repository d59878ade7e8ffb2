package ingest

import (
	"image"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

// terrainOf derives slope and aspect from an elevation, a row of windows at a time.
func (r *Region) terrainOf(name string, elevation spooled) ([]models.Driver, error) {
	planes, err := r.newPlanes(3)
	if err != nil {
		return nil, err
	}
	grid, buffer := r.History.Grid, new([models.Side * models.Side]float32)
	var parts [3][]float32
	for i := range parts {
		parts[i] = make([]float32, (models.Side+2)*grid.Width)
	}
	for y := 0; y < grid.Height; y += models.Side {
		piece := image.Rect(0, y, grid.Width, min(y+models.Side, grid.Height))
		first, end := max(y-1, 0), min(piece.Max.Y+1, grid.Height)
		metres, err := elevation.readRows(first, end)
		if err != nil {
			return nil, err
		}
		strip := models.Grid{Width: grid.Width, Height: end - first, CellWidths: grid.CellWidths[first:end], CellHeight: grid.CellHeight}
		features.Terrain(strip, metres, func(cell int, g features.Gradient) {
			parts[0][cell], parts[1][cell], parts[2][cell] = g.Degrees(), g.DownhillEast(), g.DownhillNorth()
		})
		for i, plane := range planes {
			if err := plane.write(piece, parts[i][(y-first)*grid.Width:], buffer); err != nil {
				return nil, err
			}
		}
	}
	return []models.Driver{
		{Name: name + " slope", Kind: models.Slope, Plane: planes[0]},
		{Name: name + " aspect east", Kind: models.Aspect, Plane: planes[1]},
		{Name: name + " aspect north", Kind: models.Aspect, Plane: planes[2]},
	}, nil
}
