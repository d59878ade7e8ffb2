package build

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
)

// once publishes what fit returns as a JSON asset. If the published build fitted the same thing to the same inputs,
// fit does not run: that build's result is taken over, along with the assets that fit wrote then.
// So fit must leave the job's metrics and notes to its caller.
func once[T any](j *job, id, title string, fit func() (T, error)) (result T, err error) {
	if j.canReuse(id) {
		if err := j.takeOver(id); err != nil {
			return result, err
		}
		err := j.readPublished(id, &result)
		return result, err
	}
	earlier := maps.Clone(j.item.Assets)
	if result, err = fit(); err != nil {
		return result, err
	}
	err = j.writeJSON(id, title, result)
	for name, asset := range j.item.Assets {
		if _, ok := earlier[name]; !ok {
			asset.MadeWith = id
			j.list(name, asset)
		}
	}
	return result, err
}

func (j *job) canReuse(id string) bool {
	published := j.draft.Published
	if published == nil || published.Properties.Fit != j.item.Properties.Fit || published.Assets[id].MadeWith != id {
		return false
	}
	for _, asset := range published.Assets {
		if asset.MadeWith == id && !j.draft.Intact(asset) {
			return false
		}
	}
	return true
}

// takeOver copies the published assets that were made with a fitted model into this build.
func (j *job) takeOver(id string) error {
	for name, asset := range j.draft.Published.Assets {
		if asset.MadeWith != id {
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
		j.list(name, asset)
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
