package build

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/landcast-maps/landcast/internal/catalog"
)

// once publishes what work returns as a JSON asset. If the published build did the same work on the same inputs,
// it is not done again: that build's result is taken over, along with the assets that work wrote then.
// So work must leave the job's metrics and notes to its caller.
func once[T any](j *job, id, title, inputs string, work func() (T, error)) (result T, err error) {
	label := id + "@" + inputs
	if j.canTakeOver(id, label) {
		if err := j.takeOver(label); err != nil {
			return result, err
		}
		err := j.readPublished(id, &result)
		return result, err
	}
	earlier := maps.Clone(j.item.Assets)
	if result, err = work(); err != nil {
		return result, err
	}
	err = j.writeJSON(id, title, result)
	for name, asset := range j.item.Assets {
		if _, ok := earlier[name]; !ok {
			asset.MadeWith = label
			j.item.Assets[name] = asset
		}
	}
	return result, err
}

func (j *job) canTakeOver(id, label string) bool {
	published := j.draft.Published
	if published == nil || published.Assets[id].MadeWith != label {
		return false
	}
	return j.draft.Intact(slices.DeleteFunc(slices.Collect(maps.Values(published.Assets)), func(a catalog.Asset) bool { return a.MadeWith != label }))
}

// takeOver copies the published assets of one piece of work into this build.
func (j *job) takeOver(label string) error {
	for name, asset := range j.draft.Published.Assets {
		if asset.MadeWith != label {
			continue
		}
		content, err := os.ReadFile(filepath.Join(j.draft.Folder, asset.Href))
		if err != nil {
			return err
		}
		file := path.Base(asset.Href)
		if err := os.WriteFile(j.draft.Path(file), content, 0o644); err != nil {
			return err
		}
		asset.Href = j.draft.Href(file)
		j.item.Assets[name] = asset
	}
	return nil
}

// readPublished decodes a JSON asset of the build that is published now.
func (j *job) readPublished(id string, into any) error {
	return readJSON(filepath.Join(j.draft.Folder, j.draft.Published.Assets[id].Href), into)
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s cannot be used: %w", path, err)
	}
	return nil
}
