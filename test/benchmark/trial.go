package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

const (
	mebibyte = 1 << 20
	// quietPeriod without a request about a shoot ends a phase, so that what a controller does after its success counts too.
	quietPeriod = 2 * time.Second
)

// trial measures one contender on a seed of its own.
type trial struct {
	settings
	contender contender
	sandbox   *sandbox.Sandbox

	seed       *sandbox.Seed
	proxy      *sandbox.Proxy
	fixtures   []*sandbox.Fixture
	controller *controller
	// overwriteFile and approved are what the operator gives the extension at its next start.
	overwriteFile, approved string
}

func (t *trial) say(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%s: %s\n", t.contender.name, fmt.Sprintf(format, args...))
}

func (t *trial) run(ctx context.Context) (measured result, err error) {
	measured = result{contender: t.contender, Shoots: t.shoots}
	if err := t.setUp(ctx); err != nil {
		return measured, err
	}
	if measured.Create, err = t.measure(ctx, "create", t.create); err != nil {
		return measured, err
	}
	if t.reuseKeys {
		if err := checkKeysWereReused(measured.Create.writes); err != nil {
			return measured, err
		}
	}
	if measured.NoChange, err = t.measure(ctx, "noChange", t.reconcileAndSettle); err != nil {
		return measured, err
	}
	total, err := t.controller.usage(ctx)
	if err != nil {
		return measured, err
	}
	measured.PeakRSSMiB = round(total.peakRSSBytes / mebibyte)

	t.say("phase restart")
	if err := t.restart(ctx); err != nil {
		return measured, err
	}
	if total, err = t.controller.usage(ctx); err != nil {
		return measured, err
	}
	measured.RestartPeakRSSMiB = round(total.peakRSSBytes / mebibyte)

	if t.contender.name == extension.name {
		measured.Rollout, err = t.rollOut(ctx)
	}
	return measured, err
}

// restart replaces the process, and waits until the new one has found all shoots and has reconciled one.
func (t *trial) restart(ctx context.Context) (err error) {
	t.controller.Stop()
	t.proxy.Reset()
	if t.controller, err = t.contender.start(ctx, t); err != nil {
		return err
	}
	if err := t.controller.waitUntilWatching(ctx, t.proxy); err != nil {
		return err
	}
	if _, err := t.fixtures[0].ControlPlane().Reconcile(ctx); err != nil {
		return err
	}
	return t.waitUntilQuiet(ctx)
}

func (t *trial) setUp(ctx context.Context) (err error) {
	t.say("starting a seed")
	var options sandbox.SeedOptions
	if t.plainLists {
		options.Flags = []string{"--feature-gates=WatchList=false"}
	}
	if t.seed, err = t.sandbox.StartSeed(ctx, options); err != nil {
		return err
	}
	if t.proxy, err = t.seed.StartProxy(); err != nil {
		return err
	}
	if err := t.seed.Client.Create(ctx, provenVerdicts().ConfigMap(sandbox.ExtensionNamespace)); err != nil {
		return err
	}
	t.fixtures = newFixtures(t.seed, t.shoots)
	if t.unrelatedSecrets > 0 {
		t.say("writing %d unrelated Secrets", t.unrelatedSecrets)
		if err := t.writeUnrelatedSecrets(ctx); err != nil {
			return err
		}
	}
	if t.controller, err = t.contender.start(ctx, t); err != nil {
		return err
	}
	return t.controller.waitUntilWatching(ctx, t.proxy)
}

// create writes the inputs while the controller is measured, since caching them is part of what a new shoot costs.
func (t *trial) create(ctx context.Context) (outcome, error) {
	t.say("writing the inputs of %d shoots", t.shoots)
	if err := t.forEachShoot(ctx, func(ctx context.Context, f *sandbox.Fixture) error { return f.Sync(ctx) }); err != nil {
		return outcome{}, err
	}
	if t.reuseKeys {
		t.say("writing their certificates")
		if err := t.writeCertificates(ctx); err != nil {
			return outcome{}, err
		}
	}
	created, err := t.reconcileAll(ctx)
	if err != nil {
		return outcome{}, err
	}
	t.say("waiting for the seed's resource manager")
	if err := t.waitForResourceManager(ctx); err != nil {
		return outcome{}, err
	}
	return created, t.waitUntilQuiet(ctx)
}

func (t *trial) reconcileAndSettle(ctx context.Context) (outcome, error) {
	reconciled, err := t.reconcileAll(ctx)
	if err != nil {
		return outcome{}, err
	}
	return reconciled, t.waitUntilQuiet(ctx)
}

func (t *trial) measure(ctx context.Context, name string, work func(context.Context) (outcome, error)) (phase, error) {
	t.say("phase %s", name)
	saveProfiles := func() error { return nil }
	if t.profile {
		var err error
		if saveProfiles, err = t.controller.startProfiles(ctx, t.path(t.contender, "-"+name)); err != nil {
			return phase{}, err
		}
	}
	t.proxy.Reset()
	before, err := t.controller.usage(ctx)
	if err != nil {
		return phase{}, err
	}

	done, err := work(ctx)
	if err != nil {
		return phase{}, err
	}

	after, err := t.controller.usage(ctx)
	writes, shoots := t.proxy.Writes(), float64(done.visits)
	return phase{
		Seconds:          round(done.duration.Seconds()),
		CPUMsPerShoot:    round((after.cpu - before.cpu).Seconds() * 1000 / shoots),
		RequestsPerShoot: round(float64(len(t.proxy.Requests())) / shoots),
		WritesPerShoot:   round(float64(len(writes)) / shoots),
		AllocMiBPerShoot: round((after.allocatedBytes - before.allocatedBytes) / mebibyte / shoots),
		ShootsWithError:  done.shootsWithError,
		writes:           writes,
	}, errors.Join(err, saveProfiles())
}

func aboutShoots(requests []sandbox.Request) []sandbox.Request {
	return slices.DeleteFunc(requests, func(r sandbox.Request) bool { return !strings.HasPrefix(r.Namespace, "shoot--") })
}

func (t *trial) waitUntilQuiet(ctx context.Context) error {
	return t.controller.WaitFor(ctx, func(context.Context) error {
		before := len(aboutShoots(t.proxy.Requests()))
		time.Sleep(quietPeriod)
		if requests := aboutShoots(t.proxy.Requests()); len(requests) > before {
			return fmt.Errorf("it is still busy: %s", requests[len(requests)-1])
		}
		return nil
	})
}

// provenVerdicts are those of a seed at rest. Its shoots watch no image, so they send no request between two reconciles.
func provenVerdicts() *rollout.Verdicts {
	verdicts := rollout.New(rollout.Policy{})
	verdicts.Trials = map[rollout.Slot]map[string]rollout.Trial{}
	for _, minor := range release.Minors() {
		for _, name := range images.Names() {
			slot := rollout.SlotOf(name, minor, false)
			if image := rollout.BuiltIn(slot); image.Reference != "" {
				verdicts.Trials[slot] = map[string]rollout.Trial{image.Reference: {Proven: true, Offered: true, Executable: image.Executable}}
			}
		}
	}
	return verdicts
}
