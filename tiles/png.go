package tiles

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/color"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// encoder writes paletted PNGs. image/png spends several times as long, on its slower deflate.
type encoder struct {
	rows     []byte
	deflated bytes.Buffer
	deflater *zlib.Writer
}

var encoders = sync.Pool{New: func() any {
	deflater, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails only for an invalid level
	return &encoder{deflater: deflater}
}}

func encode(pixels []uint8, size int, palette []color.NRGBA) ([]byte, error) {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	const unfiltered, paletted = 0, 3
	e.rows = e.rows[:0]
	for y := range size {
		e.rows = append(append(e.rows, unfiltered), pixels[y*size:][:size]...)
	}
	e.deflated.Reset()
	e.deflater.Reset(&e.deflated)
	if _, err := e.deflater.Write(e.rows); err != nil {
		return nil, err
	}
	if err := e.deflater.Close(); err != nil {
		return nil, err
	}
	var colors, alphas []byte
	for _, c := range palette {
		colors, alphas = append(colors, c.R, c.G, c.B), append(alphas, c.A)
	}
	side := binary.BigEndian.AppendUint32(nil, uint32(size))
	png := append(make([]byte, 0, e.deflated.Len()+4*len(palette)+96), "\x89PNG\r\n\x1a\n"...)
	png = appendChunk(png, "IHDR", append(append(side, side...), 8, paletted, 0, 0, 0))
	png = appendChunk(png, "PLTE", colors)
	png = appendChunk(png, "tRNS", bytes.TrimRight(alphas, "\xff"))
	png = appendChunk(png, "IDAT", e.deflated.Bytes())
	return appendChunk(png, "IEND", nil), nil
}

func appendChunk(png []byte, name string, data []byte) []byte {
	png = binary.BigEndian.AppendUint32(png, uint32(len(data)))
	start := len(png)
	png = append(append(png, name...), data...)
	return binary.BigEndian.AppendUint32(png, crc32.ChecksumIEEE(png[start:]))
}
