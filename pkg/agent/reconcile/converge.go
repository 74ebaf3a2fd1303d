package reconcile

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/store"
)

// looksPerProbation is how often watch asks for the service's process.
const looksPerProbation = 30

var (
	errDamaged = errors.New("is missing or damaged")
	errEnded   = errors.New("the service did not stay up")
)

// keepGood makes the service run the last revision that stayed up. After a failed or interrupted upgrade, this is the rollback.
// It needs no network, and does nothing to a service that already runs that revision.
func (p *pass) keepGood(ctx context.Context) error {
	if p.state.Good == nil || ctx.Err() != nil {
		return nil
	}
	restarted, err := p.converge(*p.state.Good)
	if err != nil || !restarted {
		return err
	}
	return p.watch(ctx)
}

// converge restarts the service unless its process was started with this revision and with the current kubeconfig. The kubeconfig
// counts because the process reads its CAs only at its start.
func (p *pass) converge(revision store.Revision) (restarted bool, err error) {
	service := p.services.manager(p.config, revision)
	status, err := p.services.Query(service.Name)
	if err != nil {
		return false, err
	}
	kubeconfig, err := p.store.Read(store.Kubeconfig)
	if err != nil {
		return false, err
	}
	fingerprint := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(kubeconfig, "%q", service.Command)))
	if status.Running() && slices.Equal(status.Command, service.Command) && p.state.Started == fingerprint {
		return false, nil
	}
	if !p.store.Intact(revision.Executable) {
		return false, fmt.Errorf("%s %w", p.store.Locate(revision.Executable), errDamaged)
	}

	p.log.Info("Starting the service", "image", revision.Record.Image, "args", revision.Record.Args)
	p.state.Started = ""
	if err := p.save(); err != nil {
		return false, err
	}
	if err := p.services.Restart(service); err != nil {
		return false, fmt.Errorf("%w; see %s", err, p.store.Log(ManagerService))
	}
	p.state.Started = fingerprint
	return true, p.save()
}

// watch succeeds if the same process of the service runs for the whole probation. Another process ID means that Windows has
// restarted the service.
func (p *pass) watch(ctx context.Context) error {
	var first uint32
	for range looksPerProbation {
		status, err := p.services.Query(ManagerService)
		if err != nil {
			return err
		}
		if first == 0 {
			first = status.PID
		}
		if !status.Running() || status.PID != first {
			return fmt.Errorf("%w for %s; see %s", errEnded, p.config.Probation.Duration, p.store.Log(ManagerService))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(p.config.Probation.Duration / (looksPerProbation - 1)):
		}
	}
	return nil
}
