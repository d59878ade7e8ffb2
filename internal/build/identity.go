package build

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/regionfile"
)

// identity holds hashes of all that a build, and each part of it that can be used again, depends on.
type identity struct {
	build, fit string
	// forecasts is by scenario. The trend has no name.
	forecasts map[string]string
}

// identifyParts sets the hashes that a build with nothing to do has no need of.
func (j *job) identifyParts() (err error) {
	j.id.forecasts = map[string]string{}
	for _, scenario := range append(slices.Collect(maps.Keys(j.spec.Scenarios)), "") {
		if j.id.forecasts[scenario], err = j.hash(j.spec.Under(scenario)); err != nil {
			return err
		}
	}
	j.id.fit, err = j.hash(j.spec.Past())
	return err
}

// hash covers the program, the region's settings and files, the options that alter a model's results, and any others given.
func (j *job) hash(spec *regionfile.Spec, others ...string) (string, error) {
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
	sum := sha256.Sum256(fmt.Append(applied, program, inputs, j.NoBacktest, slices.Sorted(slices.Values(others))))
	return fmt.Sprintf("%x", sum[:8]), err
}
