package models

import (
	"slices"
	"sync"
	"unsafe"
	"weak"

	"github.com/klauspost/compress/s2"
)

// Packed returns a plane that is whole only while someone holds it, and takes little memory otherwise.
// Its callers share the plane, and must not write to it. A call may take as long as a pass over the grid.
type Packed func() []uint8

// Pack compresses a plane, and keeps no hold on it.
func Pack(cells []uint8) Packed {
	const blockLength = 1 << 20
	length, blocks := len(cells), slices.Collect(slices.Chunk(cells, blockLength))
	Each(len(blocks), func(i int) { blocks[i] = slices.Clone(s2.EncodeSnappy(nil, blocks[i])) })
	return derive(func() []uint8 {
		whole := make([]uint8, length)
		Each(len(blocks), func(i int) { _, _ = s2.Decode(whole[i*blockLength:], blocks[i]) }) // what was encoded decodes
		return whole
	})
}

// derive packs a plane by forgetting it, and working it out again.
func derive(workOut func() []uint8) Packed {
	var mu sync.Mutex
	var first weak.Pointer[uint8]
	var length int
	return func() []uint8 {
		mu.Lock()
		defer mu.Unlock()
		if held := first.Value(); held != nil {
			return unsafe.Slice(held, length)
		}
		cells := workOut()
		first, length = weak.Make(unsafe.SliceData(cells)), len(cells)
		return cells
	}
}
