package build

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/region"
)

// identify hashes everything that the results depend on.
func (j *job) identify(spec *region.Spec) (string, error) {
	inputs, err := spec.Digest()
	if err != nil {
		return "", err
	}
	var applied []byte
	if j.HazardModel != "" {
		if applied, err = os.ReadFile(j.HazardModel); err != nil {
			return "", err
		}
	}
	program, err := catalog.Program()
	sum := sha256.Sum256(fmt.Append(applied, program, inputs, slices.Sorted(slices.Values(j.Models)), j.NoBacktest))
	return fmt.Sprintf("%x", sum[:8]), err
}
