package models

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Parallel runs job(0) to job(n-1) on all cores, and returns the first error.
func Parallel(n int, job func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return job(i) })
	}
	return group.Wait()
}

// Each is Parallel for jobs that cannot fail.
func Each(n int, job func(i int)) {
	_ = Parallel(n, func(i int) error {
		job(i)
		return nil
	})
}
