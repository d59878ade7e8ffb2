package models

import (
	"encoding/binary"
	"math/bits"
)

// Land is mostly long runs, and most of it does not change, so the loops here take eight cells at a time.

func word(cells []uint8) uint64 { return binary.LittleEndian.Uint64(cells) }

// runLength counts the leading cells that are like the first on both maps.
func runLength(a, b []uint8) (n int) {
	const everyByte = 0x0101010101010101
	for ; n+8 <= len(a); n += 8 {
		if unlike := (word(a[n:]) ^ uint64(a[0])*everyByte) | (word(b[n:]) ^ uint64(b[0])*everyByte); unlike != 0 {
			return n + bits.TrailingZeros64(unlike)/8
		}
	}
	for n < len(a) && a[n] == a[0] && b[n] == b[0] {
		n++
	}
	return n
}

// eachRun visits the runs of cells that are alike on both maps.
func eachRun(before, after []uint8, visit func(from, to uint8, cells int)) {
	for i := 0; i < len(before); {
		cells := runLength(before[i:], after[i:])
		visit(before[i], after[i], cells)
		i += cells
	}
}

// EachDifference visits the cells in which two maps differ, in order. It is quick where they are few.
func EachDifference(a, b []uint8, visit func(cell int)) {
	cell := 0
	for ; cell+8 <= len(a); cell += 8 {
		for unlike := word(a[cell:]) ^ word(b[cell:]); unlike != 0; {
			at := bits.TrailingZeros64(unlike) / 8
			visit(cell + at)
			unlike &^= 0xff << (8 * at)
		}
	}
	for ; cell < len(a); cell++ {
		if a[cell] != b[cell] {
			visit(cell)
		}
	}
}
