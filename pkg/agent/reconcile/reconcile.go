// Package reconcile brings the host into the state that the shoot wants.
//
// A pass keeps nothing in memory for the next one. It saves what it must remember before it acts, and checks the rest
// against the host, so the agent may be killed at any point.
package reconcile

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	extension "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/cluster"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/store"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
)

// maxProblem limits how many characters of an error, which may quote a proxy's error page, reach the Node.
const maxProblem = 1000

// fairWait is how long the service may take to initialize its Node. It normally needs less than a minute.
const fairWait = 5 * time.Minute

type pass struct {
	host     host.Host
	store    store.Store
	services Services
	log      *slog.Logger
	config   store.Config
	state    store.State
	kubelet  cluster.Kubelet
	// cluster is nil if the kubelet's kubeconfig cannot be used.
	cluster *cluster.Cluster
	// uninitialized says that the Node had its taint when the credentials were refreshed.
	uninitialized bool
}

// Once makes one pass, and returns what keeps the host from the wanted state.
func Once(ctx context.Context, h host.Host, config store.Config, log *slog.Logger) error {
	p := &pass{host: h, store: store.New(h), services: NewServices(h), log: log, config: config}
	err := p.store.Prepare()
	if err != nil {
		return err
	}
	if p.state, err = p.store.State(); err != nil {
		return err
	}

	problem := p.connect()
	if problem == nil {
		defer p.cluster.Close()
		problem = p.follow(ctx)
	} else {
		problem = errors.Join(problem, p.keepGood(ctx))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return errors.Join(problem, p.conclude(ctx, problem))
}

func (p *pass) connect() (err error) {
	if p.kubelet, err = cluster.LoadKubelet(p.config.Kubeconfig); err != nil {
		return err
	}
	serviceKubeconfig, err := p.store.Read(store.Kubeconfig)
	if err != nil {
		return err
	}
	p.cluster, err = cluster.Connect(p.kubelet, p.config.Node, serviceKubeconfig)
	return err
}

func (p *pass) follow(ctx context.Context) error {
	record, err := p.cluster.Record(ctx)
	if err != nil {
		return errors.Join(err, p.carryOn(ctx))
	}
	p.state.Wanted = record
	if record.Mode == agentapi.ModeOff {
		return p.turnOff()
	}

	if _, err := p.services.Query(ManagerService); err != nil {
		return err
	}
	if err := p.refreshCredentials(ctx); err != nil {
		// Do not try a new executable, because without credentials it would fail whether or not it is good.
		return errors.Join(err, p.keepGood(ctx))
	}
	return errors.Join(p.rollOut(ctx, record), p.checkTaint())
}

// checkTaint returns an error if the service runs but has not removed the Node's taint in time.
func (p *pass) checkTaint() error {
	switch now := p.host.Now().UTC(); {
	case !p.uninitialized || p.state.Good == nil:
		p.state.TaintedSince = time.Time{}
	case p.state.TaintedSince.IsZero() || now.Before(p.state.TaintedSince):
		p.state.TaintedSince = now
	case now.Sub(p.state.TaintedSince) >= fairWait:
		return fmt.Errorf("the service has not removed the Node's taint %s within %.0f minutes; it needs the instance metadata service, "+
			"and a Node that is named after its VM; see %s", agentapi.UninitializedTaint, fairWait.Minutes(), p.store.Log(ManagerService))
	}
	return nil
}

// carryOn keeps the service running when the record cannot be read. It still renews the token, because a record in a newer format
// would otherwise stop the service within hours.
func (p *pass) carryOn(ctx context.Context) error {
	if p.state.Good == nil {
		return nil
	}
	if err := p.refreshCredentials(ctx); err != nil {
		p.log.Debug("Cannot refresh the credentials either", "error", err)
	}
	return p.keepGood(ctx)
}

// turnOff removes the service. It clears the state first, so that a later pass which cannot read the record does not start the
// service again.
func (p *pass) turnOff() error {
	if p.state.Good != nil {
		p.log.Info("The shoot has left Service mode; removing the service")
	}
	p.state = store.State{Wanted: p.state.Wanted}
	if err := p.save(); err != nil {
		return err
	}
	if err := p.services.Remove(ManagerService); err != nil && !errors.As(err, &ForeignError{}) {
		return err
	}
	return p.store.Remove(store.Token, store.Kubeconfig)
}

// conclude saves the outcome for `status`, reports it on the Node, and deletes unused files.
func (p *pass) conclude(ctx context.Context, problem error) error {
	p.state.Checked, p.state.Problem = p.host.Now().UTC(), ""
	if problem != nil {
		p.state.Problem = fmt.Sprintf("%.*s", maxProblem, problem)
	}
	if p.cluster != nil {
		if err := p.cluster.Report(ctx, p.report()); err != nil && problem == nil {
			p.log.Warn("Cannot report on the Node", "error", err)
		}
	}
	if err := p.prune(); err != nil {
		p.log.Warn("Cannot delete unused files", "error", err)
	}
	return p.save()
}

func (p *pass) report() *agentapi.Report {
	if p.state.Wanted.Mode == agentapi.ModeOff && p.state.Problem == "" {
		return nil
	}
	report := &agentapi.Report{AgentVersion: extension.Version(), TokenExpires: p.state.Token.Expires, Problem: p.state.Problem}
	if p.state.Good != nil {
		report.Image = p.state.Good.Record.Image
	}
	if report.Supplied = p.dependsOnSupplied(); !report.Supplied {
		report.FailedImage = p.state.FailedImage
	}
	return report
}

// dependsOnSupplied reports whether the host relies on an administrator's executable. It does so until it has downloaded one by
// itself.
func (p *pass) dependsOnSupplied() bool {
	supplied, good := p.config.Supplied, p.state.Good
	return supplied != nil && (supplied.Image == p.state.Wanted.Image || good == nil || good.Executable == supplied.Executable)
}

func (p *pass) prune() error {
	keep := []string{p.store.Locate(p.config.Agent)}
	if p.config.Supplied != nil {
		keep = append(keep, p.store.Locate(p.config.Supplied.Executable))
	}
	if p.state.Good != nil {
		keep = append(keep, p.store.Locate(p.state.Good.Executable))
	}
	for _, name := range []string{AgentService, ManagerService} {
		status, err := p.host.Query(name)
		if err != nil {
			return err
		}
		keep = append(keep, status.Command...)
	}
	return p.store.Prune(keep)
}

// due reports whether a wait is over. A wait that has more than longest left was set while the clock was ahead, and is over too.
func (p *pass) due(end time.Time, longest time.Duration) bool {
	left := end.Sub(p.host.Now())
	return left <= 0 || left > longest
}

func (p *pass) save() error {
	return p.store.SaveState(p.state)
}
