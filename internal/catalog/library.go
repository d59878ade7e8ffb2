package catalog

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/landcast-maps/landcast/internal/remote"
)

// Library is the set of regions that a server shows. It follows local files as they change, and remote ones after
// Follow.
type Library struct {
	folders []string
	// named holds the origins that were given by name, rather than found in a folder.
	named []*origin
	byID  atomic.Pointer[map[string]*origin]
	scans pace
	// found and clash belong to the scan that is under way.
	found map[string]*origin
	clash string
}

// OpenLibrary loads build folders, manifests by path or address, and bare GeoTIFFs.
func OpenLibrary(paths []string) (*Library, error) {
	l := &Library{}
	var files []string
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case strings.HasSuffix(remote.Redact(path), ".json"):
			l.named = append(l.named, manifestOrigin(path))
		case remote.Is(path):
			return nil, fmt.Errorf("%s: an address must be that of a region's %s", remote.Redact(path), ItemName)
		case err != nil:
			return nil, err
		case !info.IsDir():
			files = append(files, path)
		case len(manifestsIn(path)) == 0:
			return nil, fmt.Errorf("%s holds no build. Make one with landcast build", path)
		default:
			l.folders = append(l.folders, path)
		}
	}
	if len(files) > 0 {
		l.named = append(l.named, filesOrigin(files))
	}
	return l, l.load()
}

// load reads the regions for the first time. One that was named must load; one within a folder may fail alone.
func (l *Library) load() error {
	var group errgroup.Group
	group.SetLimit(16)
	for _, o := range l.named {
		group.Go(o.update)
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if err := l.scan(); err != nil || len(*l.byID.Load()) > 0 {
		return err
	}
	return fmt.Errorf("no build in %s can be read", strings.Join(l.folders, " or "))
}

// manifestsIn finds the manifest of a region's folder, or those of the regions within a folder.
func manifestsIn(folder string) []string {
	manifests := []string{filepath.Join(folder, ItemName)}
	entries, _ := os.ReadDir(folder) // an unreadable folder holds no build
	for _, entry := range entries {
		manifests = append(manifests, filepath.Join(folder, entry.Name(), ItemName))
	}
	return slices.DeleteFunc(manifests, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// origins lists what is there now.
func (l *Library) origins() []*origin {
	found := map[string]*origin{}
	for _, folder := range l.folders {
		for _, manifest := range manifestsIn(folder) {
			found[manifest] = cmp.Or(l.found[manifest], manifestOrigin(manifest))
		}
	}
	l.found = found
	return append(slices.Clone(l.named), slices.SortedFunc(maps.Values(found), func(a, b *origin) int { return cmp.Compare(a.name, b.name) })...)
}

// scan indexes the regions by id. Of two with one id, the one that was being served stays.
func (l *Library) scan() (clash error) {
	byID, before := map[string]*origin{}, l.byID.Load()
	for _, o := range l.origins() {
		region := o.current()
		if region == nil {
			continue
		}
		id := region.Item.ID
		if rival := byID[id]; rival != nil {
			clash = fmt.Errorf("%s and %s are both the region %q. Leave one out, or build it under another name", rival.name, o.name, id)
			if before == nil || (*before)[id] != o {
				continue
			}
		}
		byID[id] = o
	}
	l.byID.Store(&byID)
	return clash
}

func (l *Library) rescan() {
	l.scans.do(func() { logOnce(&l.clash, l.scan()) })
}

// logOnce logs a fault unless it is the one that was logged last.
func logOnce(last *string, fault error) {
	if fault != nil && fault.Error() != *last {
		slog.Error("cannot load a region", "error", fault)
	}
	*last = fmt.Sprint(fault)
}

// Follow starts to check each remote manifest at an interval, until the context ends.
func (l *Library) Follow(ctx context.Context, interval time.Duration) {
	for _, o := range l.named {
		if o.looks == nil {
			go o.poll(ctx, interval)
		}
	}
}

// Region returns the region with the given id, or nil.
func (l *Library) Region(id string) *Region {
	if region := l.indexed(id); region != nil {
		return region
	}
	l.rescan()
	return l.indexed(id)
}

func (l *Library) indexed(id string) *Region {
	if o := (*l.byID.Load())[id]; o != nil {
		if region := o.current(); region != nil && region.Item.ID == id {
			return region
		}
	}
	return nil
}

// Regions lists the regions by id.
func (l *Library) Regions() (regions []*Region) {
	l.rescan()
	for _, id := range slices.Sorted(maps.Keys(*l.byID.Load())) {
		if region := l.indexed(id); region != nil {
			regions = append(regions, region)
		}
	}
	return regions
}
