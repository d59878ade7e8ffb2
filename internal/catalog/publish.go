package catalog

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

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
	d := &Draft{Folder: folder, id: id, lock: flock.New(filepath.Join(folder, ".lock"))}
	if locked, err := d.lock.TryLock(); err != nil || !locked {
		return nil, errors.Join(fmt.Errorf("another build is writing to %s. Wait for it to end", folder), err)
	}
	if text, err := os.ReadFile(filepath.Join(folder, ItemName)); err == nil {
		d.Published, _ = ParseItem(text) // a damaged manifest is simply replaced
	}
	if err := errors.Join(os.RemoveAll(d.Path("")), os.Mkdir(d.Path(""), 0o755)); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Current reports whether this very build is already published, with all its files.
func (d *Draft) Current() bool {
	if d.Published == nil || d.Published.Properties.Build != d.id {
		return false
	}
	for _, asset := range d.Published.Assets {
		if _, err := os.Stat(filepath.Join(d.Folder, asset.Href)); err != nil {
			return false
		}
	}
	return true
}

// Path is where to write one of the build's files.
func (d *Draft) Path(name string) string { return filepath.Join(d.Folder, ".draft", name) }

// Href is how the manifest refers to one of the build's files.
func (d *Draft) Href(name string) string { return path.Join(d.id, name) }

// Publish moves the files into place, and then replaces the manifest by one rename.
func (d *Draft) Publish(item *Item) error {
	text, err := json.MarshalIndent(item, "", " ")
	if err != nil {
		return err
	}
	final := filepath.Join(d.Folder, d.id)
	if err := errors.Join(os.RemoveAll(final), os.Rename(d.Path(""), final)); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(d.Folder, ItemName), text, 0o644)
}

// Close drops whatever was not published, and lets other builds in.
func (d *Draft) Close() error { return errors.Join(os.RemoveAll(d.Path("")), d.lock.Unlock()) }
