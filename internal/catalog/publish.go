package catalog

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/landcast-maps/landcast/models"
)

const (
	// markerName marks a folder as a build's, and so as one that may be pruned. Its time is when it was last current.
	markerName = ".landcast-build"
	// grace is how long a replaced build is kept for the servers and downloads that still read it.
	grace = 15 * time.Minute
)

// buildID tells a build's folder from a copy that a user has kept under a name of their own.
var buildID = regexp.MustCompile(`^[0-9a-f]+$`)

// ErrBusy says that a region's folder is locked.
var ErrBusy = errors.New("another build is writing")

// Draft is a build that is being written. No reader sees any of it until Publish.
type Draft struct {
	// Folder is the region's own, which holds the manifest.
	Folder string
	// Published is the build that the draft will replace, or nil.
	Published *Item
	id        string
	lock      *flock.Flock
}

// Begin starts a build in a region's folder, which it keeps other builds out of until Close.
func Begin(folder, id string) (*Draft, error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	d := &Draft{Folder: folder, id: id, lock: flock.New(filepath.Join(folder, ".lock"), flock.SetPermissions(0o666))}
	if locked, err := d.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%w to %s. Wait for it to end", ErrBusy, folder)
	}
	if text, err := os.ReadFile(filepath.Join(folder, ItemName)); err == nil {
		d.Published, _ = ParseItem(text) // a damaged manifest is simply replaced
	}
	if err := errors.Join(os.RemoveAll(d.Path("")), os.Mkdir(d.Path(""), 0o755)); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Current reports whether this very build is already published, with all its files intact.
func (d *Draft) Current() bool {
	return d.Published != nil && d.Published.Properties.Build == d.id && d.Intact(slices.Collect(maps.Values(d.Published.Assets)))
}

// Intact reports whether some assets of the published build are still as they were written.
func (d *Draft) Intact(assets []Asset) bool {
	var damaged atomic.Bool
	models.Each(len(assets), func(i int) {
		if sum, err := checksum(filepath.Join(d.Folder, assets[i].Href)); err != nil || sum != assets[i].Checksum {
			damaged.Store(true)
		}
	})
	return !damaged.Load()
}

// checksum returns a file's SHA-256 as a multihash, which is how STAC writes it.
func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("1220%x", hash.Sum(nil)), err
}

// Path is where to write one of the build's files.
func (d *Draft) Path(name string) string { return filepath.Join(d.Folder, ".draft", name) }

// Href is how the manifest refers to one of the build's files.
func (d *Draft) Href(name string) string { return path.Join(d.id, name) }

// Publish moves the files into place and onto the disk, replaces the manifest by one rename, and prunes old builds.
func (d *Draft) Publish(item *Item) (err error) {
	if err := errors.Join(os.MkdirAll(filepath.Join(d.Folder, d.id), 0o755), d.mark(d.id)); err != nil {
		return err
	}
	if err := d.install("."); err != nil {
		return err
	}
	for id, asset := range item.Assets {
		if asset.Checksum, err = checksum(filepath.Join(d.Folder, asset.Href)); err != nil {
			return err
		}
		item.Assets[id] = asset
	}
	if d.Published != nil {
		_ = d.mark(d.Published.Properties.Build) // fails if that build's folder is gone, and then nothing needs keeping
	}
	if err := d.writeManifest(item); err != nil {
		return err
	}
	if err := d.prune(); err != nil {
		slog.Warn("an old build could not be removed", "error", err)
	}
	return nil
}

func (d *Draft) mark(id string) error {
	return os.WriteFile(filepath.Join(d.Folder, filepath.Base(id), markerName), []byte("A later build removes this folder.\n"), 0o644)
}

// install moves a folder of the draft file by file, since a server may be reading an earlier build with the same id.
func (d *Draft) install(folder string) error {
	final := filepath.Join(d.Folder, d.id, folder)
	entries, err := os.ReadDir(d.Path(folder))
	if err := errors.Join(err, os.MkdirAll(final, 0o755)); err != nil {
		return err
	}
	for _, entry := range entries {
		if name := filepath.Join(folder, entry.Name()); entry.IsDir() {
			err = d.install(name)
		} else if err = flush(d.Path(name)); err == nil {
			err = os.Rename(d.Path(name), filepath.Join(final, entry.Name()))
		}
		if err != nil {
			return err
		}
	}
	return flush(final)
}

func (d *Draft) writeManifest(item *Item) error {
	item.Extensions = item.extensions()
	text, err := json.MarshalIndent(item, "", " ")
	if err != nil {
		return err
	}
	if err := flush(d.Folder); err != nil {
		return err
	}
	if err := renameio.WriteFile(filepath.Join(d.Folder, ItemName), text, 0o644, renameio.WithTempDir(d.Path(""))); err != nil {
		return err
	}
	return flush(d.Folder)
}

// flush waits until a file's content, or a folder's list of names, would survive a power cut.
func flush(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// prune removes the builds that were replaced more than a grace ago.
func (d *Draft) prune() error {
	markers, err := fs.Glob(os.DirFS(d.Folder), "*/"+markerName)
	for _, marker := range markers {
		info, unreadable := os.Stat(filepath.Join(d.Folder, marker))
		if id := path.Dir(marker); unreadable == nil && id != d.id && buildID.MatchString(id) && time.Since(info.ModTime()) > grace {
			// Close clears the draft, or else the next Begin does, so no build is left half removed.
			err = errors.Join(err, os.Rename(filepath.Join(d.Folder, id), d.Path(id)))
		}
	}
	return err
}

// Close drops whatever was not published, and lets other builds in.
func (d *Draft) Close() error { return errors.Join(os.RemoveAll(d.Path("")), d.lock.Unlock()) }
