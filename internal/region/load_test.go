package region

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/internal/raster/rastertest"
)

func BenchmarkLoad(b *testing.B) {
	for _, name := range []string{"jari-mapbiomas", "guadeloupe-forest"} {
		b.Run(name, func(b *testing.B) {
			spec, err := Read(rastertest.RealData(b, name, "region.toml"))
			require.NoError(b, err)
			for b.Loop() {
				r, err := spec.Load()
				require.NoError(b, err)
				require.NoError(b, r.Close())
			}
		})
	}
}
