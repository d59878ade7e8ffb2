package catalog_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/catalog/catalogtest"
	"github.com/landcast-maps/landcast/internal/raster/rastertest"
)

func firstIsCurrent(t *testing.T, folder string) bool {
	draft, err := catalog.Begin(folder, "1")
	require.NoError(t, err)
	defer func() { require.NoError(t, draft.Close()) }()
	return draft.Current()
}

func TestSecondBuildIsKeptOutAndLeavesTheFirstAlone(t *testing.T) {
	folder := t.TempDir()
	first, err := catalog.Begin(folder, "1")
	require.NoError(t, err)
	written := rastertest.Text(t, first.Path("table.csv"), "a")
	_, err = catalog.Begin(folder, "2")
	require.ErrorContains(t, err, "another build is writing")
	assert.FileExists(t, written)
	require.NoError(t, first.Close())
	assert.False(t, firstIsCurrent(t, folder), "a draft that is closed is not published")
}

func TestManifestNeverNamesAMissingFile(t *testing.T) {
	folder := catalogtest.Publish(t, t.TempDir(), "north", 1)
	draft, err := catalog.Begin(folder, "2")
	require.NoError(t, err)
	require.Error(t, draft.Publish(&catalog.Item{Assets: map[string]catalog.Asset{"cover": {Href: draft.Href("cover.tif")}}}))
	require.NoError(t, draft.Close())
	assert.True(t, firstIsCurrent(t, folder))
}

func TestRepublishingMendsDamageWithNoGap(t *testing.T) {
	out := t.TempDir()
	folder := catalogtest.Publish(t, out, "north", 1)
	layer := filepath.Join(folder, "1", "cover.tif")
	info, err := os.Stat(layer)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(layer, make([]byte, info.Size()), 0o600))
	require.False(t, firstIsCurrent(t, folder))

	done, gaps := make(chan struct{}), 0
	go func() {
		defer close(done)
		for range 5 {
			catalogtest.Publish(t, out, "north", 1)
		}
	}()
	for publishing := true; publishing; {
		if _, err := os.Stat(layer); err != nil {
			gaps++
		}
		select {
		case <-done:
			publishing = false
		default:
		}
	}
	assert.Zero(t, gaps)
	assert.True(t, firstIsCurrent(t, folder))
}

func TestPruningTakesOnlyBuildsThatWereReplacedLongAgo(t *testing.T) {
	out := t.TempDir()
	folder := catalogtest.Publish(t, out, "north", 1)
	catalogtest.Publish(t, out, "north", 2)
	catalogtest.Publish(t, out, "north", 3)
	require.NoError(t, os.CopyFS(filepath.Join(folder, "kept"), os.DirFS(filepath.Join(folder, "1"))))
	require.NoError(t, os.Mkdir(filepath.Join(folder, "2020"), 0o750))
	lastYear := time.Now().AddDate(-1, 0, 0)
	for _, name := range []string{"1/.landcast-build", "3/.landcast-build", "kept/.landcast-build", "2020"} {
		require.NoError(t, os.Chtimes(filepath.Join(folder, name), lastYear, lastYear))
	}
	catalogtest.Publish(t, out, "north", 4)

	assert.NoDirExists(t, filepath.Join(folder, "1"))
	for name, why := range map[string]string{
		"2": "replaced a moment ago", "3": "old, but served until now", "4": "current", "kept": "a user's copy", "2020": "a user's folder",
	} {
		assert.DirExists(t, filepath.Join(folder, name), why)
	}
}

func TestClassificationIsClaimedOnlyForNamesThatItAllows(t *testing.T) {
	for name, claimed := range map[string]bool{"wet-forest_2": true, "bosque húmedo": false} {
		draft, err := catalog.Begin(t.TempDir(), "1")
		require.NoError(t, err)
		rastertest.Text(t, draft.Path("cover.tif"), "cells")
		item := &catalog.Item{Assets: map[string]catalog.Asset{"cover": {Href: draft.Href("cover.tif"), Classes: []catalog.Class{{Name: name}}}}}
		require.NoError(t, draft.Publish(item))
		require.NoError(t, draft.Close())
		assert.Equal(t, claimed, slices.Contains(item.Extensions, "https://stac-extensions.github.io/classification/v2.0.0/schema.json"), name)
	}
}
