package build

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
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
	var applied []byte
	if j.HazardModel != "" {
		if applied, err = os.ReadFile(j.HazardModel); err != nil {
			return "", err
		}
	}
	program, err := programDigest()
	sum := sha256.Sum256(fmt.Append(applied, program, inputs, slices.Sorted(slices.Values(j.Models)), j.NoBacktest))
	return fmt.Sprintf("%x", sum[:8]), err
}
