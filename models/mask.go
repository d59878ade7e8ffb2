package models

import (
	"bytes"
	"slices"
)

// Mask marks some of a grid's cells, in a bit each. A nil Mask marks none.
type Mask []uint64

// NewMask marks the cells that are not zero.
func NewMask(cells []uint8) Mask {
	mask := make(Mask, (len(cells)+63)/64)
	for cell, value := range cells {
		mask[cell/64] |= uint64(min(value, 1)) << (cell % 64)
	}
	return mask
}

// Has reports whether a cell is marked.
func (m Mask) Has(cell int) bool { return cell>>6 < len(m) && m[cell>>6]>>(cell&63)&1 != 0 }

// With returns the cells that either mask marks. The other may be nil.
func (m Mask) With(other Mask) Mask {
	both := slices.Clone(m)
	for i, word := range other {
		both[i] |= word
	}
	return both
}

// clip returns a copy of a plane that is zero where the mask is.
func (m Mask) clip(cells []uint8) []uint8 {
	clipped := bytes.Clone(cells)
	for i, word := range m {
		if part := clipped[64*i : min(64*i+64, len(cells))]; word == 0 {
			clear(part)
		} else if ^word != 0 {
			for bit := range part {
				part[bit] *= uint8(word >> bit & 1)
			}
		}
	}
	return clipped
}
