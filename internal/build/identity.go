package build

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/landcast-maps/landcast/internal/region"
)

// programDigest stands for the program's version. Unlike a version number, it changes with every change of code.
var programDigest = sync.OnceValues(func() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, program)
	return hash.Sum(nil), err
})

// identify hashes everything that the results depend on.
func (j *job) identify(spec *region.Spec) (string, error) {
	inputs, err := spec.Digest()
	if err != nil {
		return "", err
	}
	program, err := programDigest()
	sum := sha256.Sum256(fmt.Append(program, inputs, slices.Sorted(slices.Values(j.Models)), j.NoBacktest))
	return fmt.Sprintf("%x", sum[:8]), err
}

// readPublished decodes a JSON asset of the build that is published now.
func (j *job) readPublished(id string, into any) error {
	path := filepath.Join(j.draft.Folder, j.draft.Published.Assets[id].Href)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s is damaged; delete it and build again: %w", path, err)
	}
	return nil
}
