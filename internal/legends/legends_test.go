package legends

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/internal/raster/rastertest"
	"github.com/landcast-maps/landcast/models"
)

// The expected codes are those of each product's own documentation.
func TestKnownLegends(t *testing.T) {
	products := map[string]struct{ file, built, tree, noData string }{
		"corine":             {"U2018_CLC2012_V2020_20u1.tif", "112", "23", "999"},
		"ideam":              {"cobertura_tierra_clc_2018.shp", "11", "314", "99"},
		"nlcd":               {"Annual_NLCD_LndCov_2023_CU_C1V0.tif", "24", "42", "250"},
		"mapbiomas":          {"brazil_coverage_2020.tif", "24", "3", "27"},
		"impact-observatory": {"32N_20170101-20180101.tif", "7", "2", "10"},
		"worldcover":         {"ESA_WorldCover_10m_2021_v200_N03E009_Map.tif", "50", "95", "0"},
		"copernicus":         {"W080N20_PROBAV_LC100_global_v3.0.1_2015-base.tif", "50", "126", "255"},
		"glad":               {"GLCLU_2020.tif", "250", "37", "255"},
	}
	for _, name := range Names() {
		legend, err := Open(name)
		require.NoError(t, err)
		want := products[name]
		assert.Equal(t, name, Recognise(want.file))
		assert.Equal(t, []any{models.Built, models.Tree, true}, []any{legend[want.built].Role, legend[want.tree].Role, legend[want.noData].NoData}, name)
	}
	assert.Empty(t, Recognise("lu_pie_1985.tif"))
}

func open(t *testing.T, name, content string) (Legend, error) {
	return Open(rastertest.Text(t, filepath.Join(t.TempDir(), name), content))
}

func TestTablesAsSpreadsheetsSaveThem(t *testing.T) {
	want := Legend{"1": {Title: "Río, lago", Color: "#0000ff"}, "2": {Title: "Town", Color: "#ff0000"}}
	for _, content := range []string{
		"code,name,color\n1,\"Río, lago\",#0000ff\n2,Town,#ff0000",
		"\ufeffsep=;\r\nCódigo;Nombre;Color\r\n1;Río, lago;0000FF\r\n2;Town;#F00\r\n;;\r\n",
		"My legend\n\nColour\tValue\tClass name\n#0000ff\t1.0\t Río, lago \n#ff0000\t02\tTown\n",
		"ID, Class, R, G, B\n1, \"Río, lago\", 0, 0, 255\n2, Town, 255, 0, 0",
		"value;label;rgb\n1;Río, lago;000-000-255\n2;Town;rgb(255, 0, 0)",
	} {
		legend, err := open(t, "legend.CSV", content)
		require.NoError(t, err, content)
		assert.Equal(t, want, legend, content)
	}
}

func TestDoubtfulTablesAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		"1,Forest\n2,Town":               "no row names the columns",
		"code,name\n":                    "lists no class",
		"code,name\n1,Forest\n1,Town":    "code 1 is listed twice",
		"code,name,role\n1,Forest,trees": `Did you mean "tree"?`,
		"code,name,color\n1,Wood,green":  `code 1: "green" is not a colour`,
		"code,name\n1,Caquet\xe1":        "legend.csv:2: this is not UTF-8",
	} {
		_, err := open(t, "legend.csv", content)
		assert.ErrorContains(t, err, want)
	}
}

func TestStyleOfPolygons(t *testing.T) {
	legend, err := open(t, "cover.qml", `<qgis><renderer-v2><categories><category value="WD" label="Woodland" symbol="0"/></categories>
		<symbols><symbol name="0"><layer><Option type="Map"><Option name="color" value="0,128,0,255,rgb:0,0.5,0,1"/></Option></layer></symbol></symbols></renderer-v2></qgis>`)
	require.NoError(t, err)
	assert.Equal(t, Legend{"wd": {Title: "Woodland", Color: "#008000"}}, legend)
}
