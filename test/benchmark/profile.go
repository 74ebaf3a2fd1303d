package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/google/pprof/profile"
	"golang.org/x/sync/errgroup"
)

const (
	// net/http/pprof must know a CPU profile's length beforehand, so a phase is covered by short ones in a row.
	cpuProfile = "profile?seconds=5"
	// The allocation profile is only as recent as the last collection.
	allocationProfile = "heap?gc=1"
)

// startProfiles returns the function that ends them and writes <prefix>-cpu.pprof and <prefix>-alloc.pprof.
func (c *controller) startProfiles(ctx context.Context, prefix string) (save func() error, err error) {
	before, err := c.fetchProfile(ctx, allocationProfile)
	if err != nil {
		return nil, err
	}
	var (
		cpu   []*profile.Profile
		ended atomic.Bool
		group errgroup.Group
	)
	group.Go(func() error {
		for !ended.Load() {
			part, err := c.fetchProfile(ctx, cpuProfile)
			if err != nil {
				return err
			}
			cpu = append(cpu, part)
		}
		return nil
	})

	return func() error {
		ended.Store(true)
		if err := group.Wait(); err != nil {
			return err
		}
		after, err := c.fetchProfile(ctx, allocationProfile)
		if err != nil {
			return err
		}
		before.Scale(-1)
		after.DefaultSampleType = "alloc_space"
		return errors.Join(saveSum(prefix+"-cpu.pprof", cpu...), saveSum(prefix+"-alloc.pprof", after, before))
	}, nil
}

func (c *controller) fetchProfile(ctx context.Context, name string) (*profile.Profile, error) {
	content, err := c.get(ctx, "/debug/pprof/"+name)
	if err != nil {
		return nil, fmt.Errorf("PROFILE needs net/http/pprof on the metrics address: %w", err)
	}
	return profile.ParseData(content)
}

func saveSum(path string, profiles ...*profile.Profile) error {
	sum, err := profile.Merge(profiles)
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(sum.Write(file), file.Close())
}
