package raster

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	extensions = []string{".tif", ".tiff", ".img", ".rst", ".asc", ".shp", ".gpkg", ".geojson", ".kml", ".kmz", ".zip"}
	// sidecars lists what follows a file's name, or its stem, in the names of the files that complete it.
	sidecars = []string{
		".aux.xml", ".aux", ".msk", ".prj", ".tfw", ".tifw", ".tiffw", ".wld", ".igw", ".ige", ".rdc", ".ref", ".smp",
		".dbf", ".shx", ".cpg", ".vat.dbf", ".vat.cpg", ".qml", "-wal",
	}
	inArchive = regexp.MustCompile(`(?i)^(.*\.zip)/(.+)$`)
)

// IsGeodata reports whether a name ends as those of the files that can be read usually do.
func IsGeodata(name string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

// Files lists what on disk holds a path's data: the file and its sidecars, or the archive that it lies in.
func Files(path string) ([]string, error) {
	path, _ = splitArchive(path)
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	folder, name := filepath.Split(path)
	entries, err := os.ReadDir(filepath.Clean(folder))
	files, stem := []string{path}, strings.TrimSuffix(name, filepath.Ext(name))
	for _, entry := range entries {
		for _, start := range []string{name, stem} {
			if rest, ok := strings.CutPrefix(entry.Name(), start); ok && slices.Contains(sidecars, strings.ToLower(rest)) {
				files = append(files, folder+entry.Name())
			}
		}
	}
	return files, err
}

// splitArchive splits a path such as data.zip/roads.shp. Any other is returned whole.
func splitArchive(path string) (file, member string) {
	if parts := inArchive.FindStringSubmatch(path); parts != nil {
		if info, err := os.Stat(parts[1]); err == nil && !info.IsDir() {
			return parts[1], parts[2]
		}
	}
	return path, ""
}

// localName returns the name by which GDAL opens a local path, which may be that of a zip archive of one dataset.
func localName(path string) (string, error) {
	file, member := splitArchive(path)
	if !strings.EqualFold(filepath.Ext(file), ".zip") {
		return path, nil
	}
	if member != "" {
		return "/vsizip/{" + file + "}/" + member, nil
	}
	archive, err := zip.OpenReader(file)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, err)
	}
	defer archive.Close()
	var members []string
	for _, entry := range archive.File {
		// macOS adds a twin of every file, whose name begins with a dot.
		if name := filepath.Base(entry.Name); IsGeodata(name) && name[0] != '.' {
			members = append(members, entry.Name)
		}
	}
	if len(members) == 0 {
		return "", fmt.Errorf("%s holds no raster and no shapes", path)
	}
	if len(members) > 1 {
		return "", fmt.Errorf("%s holds %s. Name one, as in %s/%s", path, strings.Join(members, ", "), filepath.Base(path), members[0])
	}
	return localName(file + "/" + members[0])
}
