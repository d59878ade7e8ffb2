package region

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// Digest hashes the settings and the contents of every file that they name.
func (s *Spec) Digest() (string, error) {
	hash := sha256.New()
	order := [][]string{inOrder(s, "classes", s.Classes), inOrder(s, "drivers", s.Drivers), inOrder(s, "hazards", s.Hazards), inOrder(s, "scenarios", s.Scenarios)}
	if err := json.NewEncoder(hash).Encode([]any{s, order}); err != nil {
		return "", err
	}
	paths := map[string]bool{}
	eachSource(reflect.ValueOf(s), func(source Source) { paths[source.Path] = true })
	delete(paths, "")
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if err := hashWithSidecars(hash, s.locate(path)); err != nil {
			return "", fmt.Errorf("%s: %w", s.Path, err)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// WithoutScenarios returns the part of the file that fitted models depend on.
func (s *Spec) WithoutScenarios() *Spec {
	trend := *s
	trend.Scenarios = nil
	return &trend
}

// eachSource finds every Source within a value, so that a new key cannot be left out of the digest.
func eachSource(value reflect.Value, visit func(Source)) {
	switch value.Kind() {
	case reflect.Pointer:
		eachSource(value.Elem(), visit)
	case reflect.Slice, reflect.Map:
		for _, element := range value.Seq2() {
			eachSource(element, visit)
		}
	case reflect.Struct:
		if source, ok := reflect.TypeAssert[Source](value); ok {
			visit(source)
		}
		for field, element := range value.Fields() {
			if field.IsExported() {
				eachSource(element, visit)
			}
		}
	default:
	}
}

// hashWithSidecars also reads the files of the same stem, which hold a shapefile's attributes or a raster's CRS.
func hashWithSidecars(hash io.Writer, path string) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	if err != nil {
		return err
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	for _, entry := range entries {
		if entry.IsDir() || !strings.HasPrefix(entry.Name()+".", stem+".") || filepath.Ext(entry.Name()) == ".toml" {
			continue
		}
		file, err := os.Open(filepath.Join(filepath.Dir(path), entry.Name()))
		if err != nil {
			return err
		}
		_, err = io.Copy(hash, file)
		_ = file.Close()
		if err != nil {
			return err
		}
	}
	return nil
}
