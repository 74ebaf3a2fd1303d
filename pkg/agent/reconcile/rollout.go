package reconcile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/image"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/store"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers"
)

const (
	downloadTimeout = 20 * time.Minute

	// shortPause follows a failed attempt that did not interrupt a working service.
	shortPause = time.Minute
	// longPause follows a rollback, since each new attempt interrupts a working service.
	longPause = 15 * time.Minute
	// maxDoublings limits the pauses to 32 minutes and 8 hours.
	maxDoublings = 5
)

// rollOut makes the service run what the record names, or else the last revision that stayed up.
func (p *pass) rollOut(ctx context.Context, record agentapi.Record) error {
	if p.state.Setback != nil && !store.SameService(p.state.Setback.Record, record) {
		p.state.Setback = nil
	}
	if p.state.FailedImage != record.Image {
		p.state.FailedImage = ""
	}
	if p.reached(record) {
		// A lost or damaged executable is fetched again below.
		if err := p.keepGood(ctx); !errors.Is(err, errDamaged) {
			p.state.Setback, p.state.FailedImage = nil, ""
			if errors.Is(err, errEnded) && p.shootAnswers(ctx) {
				p.state.FailedImage = record.Image
			}
			return err
		}
	}

	if p.state.Setback == nil || p.due(p.state.Setback.RetryAt, longPause<<maxDoublings) {
		pause, err := p.attempt(ctx, record)
		if err == nil || ctx.Err() != nil {
			return err
		}
		if err := p.setBack(record, err, pause); err != nil {
			return err
		}
	}
	setback := fmt.Errorf("%s; next attempt at %s", p.state.Setback.Reason, p.state.Setback.RetryAt.Format(time.RFC3339))
	return errors.Join(setback, p.keepGood(ctx))
}

func (p *pass) reached(record agentapi.Record) bool {
	if p.state.Good == nil || !store.SameService(p.state.Good.Record, record) {
		return false
	}
	supplied, ok := p.supplied(record)
	return !ok || supplied == p.state.Good.Executable || !p.store.Intact(supplied)
}

// attempt tries the record once. With an error it returns how long to pause before the next attempt.
func (p *pass) attempt(ctx context.Context, record agentapi.Record) (time.Duration, error) {
	executable, err := p.obtain(ctx, record)
	if err != nil {
		p.blame(record)
		return shortPause, err
	}

	candidate := store.Revision{Record: record, Executable: executable}
	if _, err = p.converge(candidate); err == nil {
		err = p.watch(ctx)
	}
	if err != nil {
		err = fmt.Errorf("trying %s: %w", record.Image, err)
		if !p.shootAnswers(ctx) {
			return shortPause, err
		}
		p.blame(record)
		if p.state.Good == nil {
			return shortPause, err
		}
		return longPause, err
	}

	p.log.Info("The service stayed up", "image", record.Image, "sha256", executable.SHA256)
	p.state.Good, p.state.Setback, p.state.FailedImage = &candidate, nil, ""
	return 0, p.save()
}

// shootAnswers reports whether the API server can be reached. The cloud-node-manager also exits during an outage, and that must
// not be blamed on the executable.
func (p *pass) shootAnswers(ctx context.Context) bool {
	_, err := p.cluster.Record(ctx)
	return err == nil
}

// blame records the record's image as failed, unless that image has already run and only the arguments or the path are new.
func (p *pass) blame(record agentapi.Record) {
	if p.state.Good == nil || p.state.Good.Record.Image != record.Image {
		p.state.FailedImage = record.Image
	}
}

func (p *pass) setBack(record agentapi.Record, reason error, pause time.Duration) error {
	earlier := 0
	if p.state.Setback != nil {
		earlier = p.state.Setback.Attempts
	}
	p.state.Setback = &store.Setback{
		Record:   record,
		Reason:   fmt.Sprintf("%.*s", maxProblem, reason),
		Attempts: earlier + 1,
		RetryAt:  p.host.Now().UTC().Add(pause << min(earlier, maxDoublings)),
	}
	return p.save()
}

// obtain returns the record's executable, and downloads it unless the host has it.
func (p *pass) obtain(ctx context.Context, record agentapi.Record) (store.Executable, error) {
	if supplied, ok := p.supplied(record); ok && p.store.Intact(supplied) {
		return supplied, nil
	}
	if good := p.state.Good; good != nil && store.SameFile(good.Record, record) && p.store.Intact(good.Executable) {
		return good.Executable, nil
	}

	p.log.Info("Downloading", "image", p.config.Registry.Locate(record.Image))
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request := image.Request{
		Image: record.Image, File: record.Executable,
		Build: p.host.Build(), Architecture: runtime.GOARCH, MaxSize: layers.MaxFileSize,
	}
	executable, err := p.store.Add(ManagerService, func(w io.Writer) error {
		return image.Extract(ctx, p.config.Registry, request, w)
	})
	if err != nil && p.config.Supplied != nil {
		err = fmt.Errorf("%w; run `cloud-node-agent install` again with the --executable of that image", err)
	}
	return executable, err
}

func (p *pass) supplied(record agentapi.Record) (store.Executable, bool) {
	if p.config.Supplied == nil || p.config.Supplied.Image != record.Image {
		return store.Executable{}, false
	}
	return p.config.Supplied.Executable, true
}
