package web

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/catalog/catalogtest"
	"github.com/landcast-maps/landcast/internal/raster/rastertest"
)

const (
	northCover = "/tiles/north/cover/" + catalogtest.Tile + ".png"
	northOther = "/tiles/north/other/" + catalogtest.Tile + ".png"
)

// rig is a server of the region "north", whose build 1 lies in out.
type rig struct {
	*Server
	out string
}

func newRig(t testing.TB, options Options) rig {
	out := t.TempDir()
	return rigAt(t, out, catalogtest.Publish(t, out, "north", 1), options)
}

func rigAt(t testing.TB, out, path string, options Options) rig {
	library, err := catalog.OpenLibrary([]string{path})
	require.NoError(t, err)
	options.CacheBytes = 1 << 20
	return rig{New(library, options), out}
}

// ask sends a GET with headers given as names and values in turn.
func (r rig) ask(ctx context.Context, path string, headers ...string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequestWithContext(ctx, http.MethodGet, path, http.NoBody), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	r.ServeHTTP(answer, request)
	return answer
}

func (r rig) shown(ctx context.Context, path string) uint8 {
	return catalogtest.Shown(r.ask(ctx, path).Body.Bytes())
}

func captureLog(t testing.TB) *bytes.Buffer {
	var log bytes.Buffer
	before := slog.Default()
	t.Cleanup(func() { slog.SetDefault(before) })
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	return &log
}

func TestRebuildGoesLiveWithNoFailureAndNoMix(t *testing.T) {
	captureLog(t)
	r := newRig(t, Options{})
	var live atomic.Uint32
	var clients sync.WaitGroup
	for client := range 4 {
		clients.Go(func() {
			for i, last := client, uint8(1); last < 6; i++ {
				oldest := max(last, uint8(live.Load()))
				last = r.shown(t.Context(), fmt.Sprintf("/tiles/north/cover/20/%d/%d.png", 19116*16+i%16, 32590*16+i/16%16))
				if !assert.GreaterOrEqual(t, last, oldest) {
					return
				}
			}
		})
	}
	for class := uint8(2); class <= 6; class++ {
		catalogtest.Publish(t, r.out, "north", class)
		time.Sleep(2 * time.Millisecond)
		live.Store(uint32(class))
	}
	clients.Wait()
}

func TestReplacedGeoTIFFGivesNewTilesAndTags(t *testing.T) {
	captureLog(t)
	path, tile := catalogtest.Layer(t, filepath.Join(t.TempDir(), "a.tif"), 1), "/tiles/files/a/"+catalogtest.Tile+".png"
	r := rigAt(t, "", path, Options{})
	old := r.ask(t.Context(), tile)
	require.NoError(t, os.Rename(catalogtest.Layer(t, path+".tif", 0), path))
	time.Sleep(2 * time.Millisecond)
	fresh := r.ask(t.Context(), tile, "If-None-Match", old.Header().Get("ETag"))
	assert.Equal(t, http.StatusOK, fresh.Code)
	assert.NotEqual(t, old.Body.Bytes(), fresh.Body.Bytes())
}

func TestDamagedLayerFailsAloneUntilItIsMended(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"empty":        func([]byte) []byte { return nil },
		"cut short":    func(file []byte) []byte { return file[:len(file)-200] },
		"zeroed cells": func(file []byte) []byte { return append(file[:len(file)-200], make([]byte, 200)...) },
	} {
		t.Run(name, func(t *testing.T) {
			log, r := captureLog(t), newRig(t, Options{})
			path := filepath.Join(r.out, "north", "1", "cover.tif")
			file, err := os.ReadFile(path)
			require.NoError(t, err)
			rastertest.Text(t, path, string(damage(file)))
			for range 2 {
				answer := r.ask(t.Context(), northCover)
				assert.Equal(t, http.StatusInternalServerError, answer.Code)
				assert.Equal(t, "no-store", answer.Header().Get("Cache-Control"))
				assert.NotContains(t, answer.Body.String(), r.out)
			}
			assert.Contains(t, log.String(), path)
			assert.EqualValues(t, 1, r.shown(t.Context(), northOther))

			catalogtest.Publish(t, r.out, "north", 1)
			assert.EqualValues(t, 1, r.shown(t.Context(), northCover))
		})
	}
}

// stalledRig reads from storage that answers nothing of the layer "cover" until it is released.
func stalledRig(t *testing.T) (_ rig, release func()) {
	out, released := t.TempDir(), make(chan struct{})
	catalogtest.Publish(t, out, "north", 1)
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if filepath.Base(r.URL.Path) == "cover.tif" {
			<-released
		}
		http.FileServer(http.Dir(out)).ServeHTTP(w, r)
	}))
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(storage.Close)
	t.Cleanup(release)
	return rigAt(t, out, storage.URL+"/north/item.json", Options{}), release
}

func TestOverloadGives503AndSparesCachedTiles(t *testing.T) {
	r, release := stalledRig(t)
	require.EqualValues(t, 1, r.shown(t.Context(), northOther))
	const excess = 20
	room := readingSlots() + maxWaiting
	answers := make(chan *httptest.ResponseRecorder, room+excess)
	for i := range room + excess {
		go func() { answers <- r.ask(t.Context(), fmt.Sprintf("/tiles/north/cover/20/%d/0.png", i)) }()
	}
	for range excess {
		answer := <-answers
		assert.Equal(t, http.StatusServiceUnavailable, answer.Code)
		assert.Equal(t, "1", answer.Header().Get("Retry-After"))
	}
	assert.EqualValues(t, 1, r.shown(t.Context(), northOther))
	assert.Equal(t, http.StatusOK, r.ask(t.Context(), "/readyz").Code)
	release()
	for range room {
		assert.Equal(t, http.StatusOK, (<-answers).Code)
	}
}

func TestCancelledRequestHurtsNobodyElse(t *testing.T) {
	r, release := stalledRig(t)
	first, cancel := context.WithCancel(t.Context())
	go r.ask(first, northCover)
	require.Eventually(t, func() bool { return len(r.drawing.slots) == 1 }, time.Minute, time.Millisecond)
	second := make(chan uint8)
	go func() { second <- r.shown(t.Context(), northCover) }()
	cancel()
	release()
	assert.EqualValues(t, 1, <-second)
}

func TestNoRequestReadsOutsideTheBuildsOrLearnsAPath(t *testing.T) {
	captureLog(t)
	r := newRig(t, Options{})
	secret := rastertest.Text(t, filepath.Join(r.out, "secret.txt"), "top secret")
	catalogtest.Layer(t, filepath.Join(r.out, "secret.tif"), 1)
	linked := filepath.Join(r.out, "north", "1", "other.tif")
	require.NoError(t, os.Remove(linked))
	require.NoError(t, os.Symlink(secret, linked))
	for _, path := range []string{
		"/../secret.txt", "/static/../../secret.txt", "/static/..%2f..%2fsecret.txt", "/north/item.json",
		"/api/regions/north/assets/..%2f..%2fsecret.txt", "/api/regions/north/assets/../../secret.txt", "/api/regions/..",
		"/api/regions/north/assets/other.tif", "/api/regions/north/assets/.lock", northOther,
		"/tiles/../secret/" + catalogtest.Tile + ".png", "/tiles/north/..%2f..%2fsecret/" + catalogtest.Tile + ".png",
	} {
		answer := r.ask(t.Context(), path)
		assert.GreaterOrEqual(t, answer.Code, http.StatusBadRequest, path)
		assert.NotContains(t, answer.Body.String(), "top secret", path)
		assert.NotContains(t, answer.Body.String(), r.out, path)
	}
}
