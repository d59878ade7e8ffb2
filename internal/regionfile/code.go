package regionfile

import (
	"strconv"

	"github.com/landcast-maps/landcast/internal/legends"
)

// Code is a value in a map: a number, written plainly, or a text.
type Code string

// NumberCode returns the code of a raster's value.
func NumberCode(value float64) Code { return Code(strconv.FormatFloat(value, 'f', -1, 64)) }

// Key returns what all spellings of the code share.
func (c Code) Key() string { return legends.Key(string(c)) }

// Literal writes a code as a region file does.
func (c Code) Literal() string {
	if _, err := strconv.Atoi(string(c)); err == nil {
		return string(c)
	}
	return strconv.Quote(string(c))
}
